import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { type Drill, needsRepair, parseDrill, type Surroundings, TIERS } from '#engine/drills/drill.ts';
import { generateDrill, generatedId } from '#engine/drills/generator.ts';
import { nearest } from '#engine/errors.ts';
import { unknownName } from '#engine/fleets/flaws.ts';
import { type Fleet, parseFleet } from '#engine/fleets/fleet.ts';
import type { Split } from '#shared/evaluation.ts';
import { DRILL_FILE_BYTES } from '#shared/limits.ts';
import { UsageError, UserError } from './errors.ts';
import { isFolder, readText } from './files.ts';
import { RESOURCES } from './places.ts';

const LEVELS = [1, 2, 3, 4, 5];
export const YAML = /\.ya?ml$/i;
/** Notepad may add `.txt` to a name, and Explorer then hides it. */
const MAYBE_YAML = /\.ya?ml(\.txt)?$/i;

export interface Shelf {
  /** The guided drill first, then by level. */
  drills: Drill[];
  /** What is wrong with each file that is not among them, by its path. */
  broken: Map<string, string>;
}

/** The drills and fleets that come with Brownout, and those of the data folder. */
export class Library {
  readonly #folders: readonly string[];
  readonly #fleets = new Map<string, Fleet>();
  readonly #builtIns = new Map<string, Drill>();
  #builtInFiles: ReadonlyMap<string, string> | undefined;
  #shelf: Shelf | undefined;
  #stamp = '';

  /** Each folder may hold `drills` and `fleets`. */
  constructor(...folders: string[]) {
    this.#folders = folders.length > 0 ? folders : [RESOURCES];
  }

  get shelf(): Shelf {
    this.#shelf ??= this.#readShelf();
    return this.#shelf;
  }

  /** The ids of generated drills, such as `generated_shop_3`, with what each stands for. */
  get recipes(): Map<string, { fleet: string; level: number }> {
    const repairs = this.shelf.drills.filter((drill) => !drill.guided && needsRepair(drill));
    const from = ({ fleet, level: least }: Drill): [string, { fleet: string; level: number }][] =>
      LEVELS.filter((level) => level >= least).map((level) => [generatedId(fleet, level), { fleet, level }]);
    return new Map(repairs.flatMap(from));
  }

  /** Only a generated drill depends on the seed and the split. */
  drill(id: string, seed = 1, split?: Split): Drill {
    const builtIn = this.#builtIn(id);
    if (builtIn) return builtIn;
    const { drills, broken } = this.shelf;
    const drill = drills.find((candidate) => candidate.id === id);
    if (drill) return drill;
    const recipe = this.recipes.get(id);
    if (recipe) return generateDrill(drills, { fleet: this.fleet(recipe.fleet), level: recipe.level, seed, split });
    for (const [path, problem] of broken) if (stemOf(path) === id) throw new UserError(problem);
    const ids = [...drills.map((candidate) => candidate.id), ...this.recipes.keys(), ...TIERS];
    throw new UsageError(`There is no drill "${id}". The nearest are: ${nearest(id, ids).join(', ')}.`);
  }

  /** For the command line, where a name that looks like a path is the user's own file. */
  drillOrFile(name: string, seed?: number, split?: Split): Drill {
    return isPath(name) ? readDrill(name, { fleet: (fleet) => this.fleet(fleet) }) : this.drill(name, seed, split);
  }

  /** The file of each fleet, by its name. Of two with one name, the first counts. */
  get fleetFiles(): Map<string, string> {
    const paths = [...new Set([RESOURCES, ...this.#folders])].flatMap((folder) => yamlFiles(join(folder, 'fleets')));
    return new Map(paths.map((path) => [stemOf(path), paths.find((first) => stemOf(first) === stemOf(path)) ?? path]));
  }

  fleet(name: string): Fleet {
    const known = this.#fleets.get(name);
    if (known) return known;
    const path = this.fleetFiles.get(name);
    if (!path) throw new UserError(this.#noFleet(name));
    const fleet = readFleet(path);
    this.#fleets.set(name, fleet);
    return fleet;
  }

  /** For a name that the user has just typed. In a file, an unknown one is that file's fault. */
  refuseIfNoFleet(name: string): void {
    if (!this.fleetFiles.has(name)) throw new UsageError(this.#noFleet(name));
  }

  /** Forgets what it has read, if a user's file has come, gone or changed since. */
  refresh(): void {
    if (this.#stamp === this.#stampNow()) return;
    this.#shelf = undefined;
    this.#fleets.clear();
  }

  /** Brownout's own drills are named like their files and claim their ids first, so one is read without the shelf. */
  #builtIn(id: string): Drill | undefined {
    const known = this.#builtIns.get(id);
    if (known || this.#folders[0] !== RESOURCES) return known;
    this.#builtInFiles ??= new Map(yamlFiles(join(RESOURCES, 'drills'), true).map((path) => [stemOf(path), path]));
    const path = this.#builtInFiles.get(id);
    const drill = path === undefined ? undefined : readDrill(path);
    if (drill) this.#builtIns.set(id, drill);
    return drill;
  }

  #noFleet(name: string): string {
    return `There is no fleet "${name}". The nearest are: ${nearest(name, this.fleetFiles.keys()).join(', ')}.`;
  }

  #stampNow(): string {
    const paths = this.#folders
      .filter((folder) => folder !== RESOURCES)
      .flatMap((folder) => ['drills', 'fleets'].flatMap((kind) => yamlFiles(join(folder, kind), true, MAYBE_YAML)));
    const stats = paths.map((path) => statSync(path, { throwIfNoEntry: false }));
    return JSON.stringify([paths, stats.map((stat) => [stat?.size, stat?.mtimeMs])]);
  }

  #readShelf(): Shelf {
    this.#stamp = this.#stampNow();
    const drills: Drill[] = [];
    const broken = new Map<string, string>();
    const owners = new Map<string, string>();
    const readAll = (folder: string, recursive: boolean, read: (path: string) => void): void => {
      for (const path of yamlFiles(folder, recursive, MAYBE_YAML)) {
        try {
          if (!YAML.test(path)) throw new UserError(`${path}: take the .txt off its name.`);
          read(path);
        } catch (error) {
          if (!(error instanceof UserError)) throw error;
          broken.set(path, error.message);
        }
      }
    };
    const claim = (id: string): void => {
      if (owners.has(id)) throw new UserError(`${id} is taken by ${owners.get(id)}`);
      if (isGroupName(id)) throw new UserError(`${id} is taken: it stands for a group of drills`);
    };
    for (const folder of this.#folders) {
      // Brownout's own are proved by its tests, and to read their fleets would slow every start.
      const surroundings = folder === RESOURCES ? undefined : { claim, fleet: (name: string) => this.fleet(name) };
      if (surroundings) readAll(join(folder, 'fleets'), false, (path) => this.#readOwnFleet(path));
      readAll(join(folder, 'drills'), true, (path) => {
        const drill = (!surroundings && this.#builtIn(stemOf(path))) || readDrill(path, surroundings);
        claim(drill.id);
        owners.set(drill.id, path);
        drills.push(drill);
      });
    }
    drills.sort((a, b) => Number(b.guided) - Number(a.guided) || a.level - b.level);
    return { drills, broken };
  }

  #readOwnFleet(path: string): void {
    const first = this.fleetFiles.get(stemOf(path));
    if (first !== path) throw new UserError(`${path}: its name is taken by ${first}. Rename it.`);
    this.fleet(stemOf(path));
  }
}

export const isPath = (name: string): boolean => YAML.test(name) || basename(name) !== name;

/** Where a drill is asked for, these names stand for several. */
export const isGroupName = (id: string): boolean =>
  ['all', 'auto', ...TIERS].includes(id) || /^generated(_|$)/.test(id);

export function stemOf(path: string): string {
  return basename(path).replace(YAML, '');
}

/** Hidden files are editors' and file managers' own. */
export function yamlFiles(folder: string, recursive = false, pattern = YAML): string[] {
  if (!isFolder(folder)) return [];
  const names = readdirSync(folder, { recursive, encoding: 'utf8' });
  const wanted = names.filter((name) => pattern.test(name) && !/(^|[\\/])\./.test(name));
  return wanted.sort().map((name) => join(folder, name));
}

function readDrill(path: string, surroundings?: Surroundings): Drill {
  return parseDrill(readText(path, DRILL_FILE_BYTES), path, surroundings);
}

/** Its images are looked for beside it, and then among Brownout's own. */
export function readFleet(path: string): Fleet {
  const pathOf = (fileName: string): string => {
    if (!fileName.startsWith('images/')) return path;
    const places = [join(dirname(path), fileName), join(RESOURCES, 'fleets', fileName)];
    const found = places.find((place) => existsSync(place));
    if (found) return found;
    const known = places.flatMap((place) => yamlFiles(dirname(place))).map(stemOf);
    throw new UserError(`${path}: ${unknownName('image', stemOf(fileName), known)}`);
  };
  return parseFleet(stemOf(path), (fileName) => readText(pathOf(fileName), DRILL_FILE_BYTES), pathOf);
}
