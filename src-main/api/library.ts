import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { type Drill, needsRepair, parseDrill } from '#engine/drills/drill.ts';
import { generateDrill, generatedId } from '#engine/drills/generator.ts';
import { nearest } from '#engine/errors.ts';
import { type Fleet, parseFleet } from '#engine/fleets/fleet.ts';
import type { Split } from '#shared/evaluation.ts';
import { DRILL_FILE_BYTES } from '#shared/limits.ts';
import { UsageError, UserError } from './errors.ts';
import { readText } from './files.ts';

/** This file is two folders deep both as a source and in the build. */
export const RESOURCES = join(import.meta.dirname, '../../resources');
const LEVELS = [1, 2, 3, 4, 5];
const YAML = /\.ya?ml$/i;

export interface Shelf {
  /** The guided drill first, then by level. */
  drills: Drill[];
  /** What is wrong with each file that is not among them, by its path. */
  broken: Map<string, string>;
}

/** The drills and fleets that come with Brownout, and those of the data folder, read once. */
export class Library {
  readonly #folders: readonly string[];
  readonly #fleets = new Map<string, Fleet>();
  #shelf: Shelf | undefined;

  /** Each folder may hold `drills` and `fleets`. */
  constructor(...folders: string[]) {
    this.#folders = folders.length > 0 ? folders : [RESOURCES];
  }

  get shelf(): Shelf {
    this.#shelf ??= readShelf(this.#folders.flatMap((folder) => yamlFiles(join(folder, 'drills'), true)));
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
    const { drills, broken } = this.shelf;
    const drill = drills.find((candidate) => candidate.id === id);
    if (drill) return drill;
    const recipe = this.recipes.get(id);
    if (recipe) return generateDrill(drills, { fleet: this.fleet(recipe.fleet), level: recipe.level, seed, split });
    for (const [path, problem] of broken) if (stemOf(path) === id) throw new UserError(problem);
    const ids = [...drills.map((candidate) => candidate.id), ...this.recipes.keys()];
    throw new UsageError(`There is no drill "${id}". The nearest are: ${nearest(id, ids).join(', ')}.`);
  }

  /** For the command line, where a name that looks like a path is the user's own file. */
  drillOrFile(name: string, seed?: number, split?: Split): Drill {
    return isPath(name) ? readDrill(name) : this.drill(name, seed, split);
  }

  fleet(name: string): Fleet {
    const known = this.#fleets.get(name);
    if (known) return known;
    const paths = this.#folders.flatMap((folder) => yamlFiles(join(folder, 'fleets')));
    const path = paths.find((each) => stemOf(each) === name);
    if (!path) throw new UserError(`There is no fleet "${name}". The fleets are: ${paths.map(stemOf).join(', ')}.`);
    const fleet = readFleet(path);
    this.#fleets.set(name, fleet);
    return fleet;
  }
}

export const isPath = (name: string): boolean => YAML.test(name) || basename(name) !== name;

export function stemOf(path: string): string {
  return basename(path).replace(YAML, '');
}

function yamlFiles(folder: string, recursive = false): string[] {
  if (!existsSync(folder)) return [];
  const names = readdirSync(folder, { recursive, encoding: 'utf8' }).filter((name) => YAML.test(name));
  return names.sort().map((name) => join(folder, name));
}

function readDrill(path: string): Drill {
  return parseDrill(readText(path, DRILL_FILE_BYTES), path);
}

function readShelf(paths: readonly string[]): Shelf {
  const drills: Drill[] = [];
  const broken = new Map<string, string>();
  for (const path of paths) {
    try {
      const drill = readDrill(path);
      if (drills.some(({ id }) => id === drill.id)) throw new UserError(`${path}: the id ${drill.id} is taken.`);
      drills.push(drill);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      broken.set(path, error.message);
    }
  }
  drills.sort((a, b) => Number(b.guided) - Number(a.guided) || a.level - b.level);
  return { drills, broken };
}

/** Its images are looked for beside it, and then among Brownout's own. */
export function readFleet(path: string): Fleet {
  return parseFleet(stemOf(path), (fileName) => {
    const beside = join(dirname(path), fileName);
    const image = existsSync(beside) ? beside : join(RESOURCES, 'fleets', fileName);
    return readText(fileName.startsWith('images/') ? image : path, DRILL_FILE_BYTES);
  });
}
