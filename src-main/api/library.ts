import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { type Drill, parseDrill } from '#engine/drills/drill.ts';
import { nearest } from '#engine/errors.ts';
import { type Fleet, parseFleet } from '#engine/fleets/fleet.ts';
import { DRILL_FILE_BYTES } from '#shared/limits.ts';
import { UsageError, UserError } from './errors.ts';
import { readText } from './files.ts';

/** This file is two folders deep both as a source and in the build. */
const RESOURCES = join(import.meta.dirname, '../../resources');
const YAML = /\.ya?ml$/i;

export interface Shelf {
  /** The guided drill first, then by level. */
  drills: Drill[];
  /** What is wrong with each file that is not among them, by its path. */
  broken: Map<string, string>;
}

/** The drills and fleets that come with Brownout, read once. */
export class Library {
  readonly #folder: string;
  readonly #fleets = new Map<string, Fleet>();
  #shelf: Shelf | undefined;

  constructor(folder: string = RESOURCES) {
    this.#folder = folder;
  }

  get shelf(): Shelf {
    this.#shelf ??= readShelf(join(this.#folder, 'drills'));
    return this.#shelf;
  }

  drill(id: string): Drill {
    const { drills, broken } = this.shelf;
    const drill = drills.find((candidate) => candidate.id === id);
    if (drill) return drill;
    for (const [path, problem] of broken) if (stemOf(path) === id) throw new UserError(problem);
    const ids = drills.map((candidate) => candidate.id);
    throw new UsageError(`There is no drill "${id}". The nearest are: ${nearest(id, ids).join(', ')}.`);
  }

  /** For the command line, where a name that looks like a path is the user's own file. */
  drillOrFile(name: string): Drill {
    return YAML.test(name) || basename(name) !== name ? readDrill(name) : this.drill(name);
  }

  fleet(name: string): Fleet {
    const fleet = this.#fleets.get(name) ?? readFleet(join(this.#folder, 'fleets'), name);
    this.#fleets.set(name, fleet);
    return fleet;
  }
}

function stemOf(path: string): string {
  return basename(path).replace(YAML, '');
}

function yamlFiles(folder: string, recursive = false): string[] {
  const names = readdirSync(folder, { recursive, encoding: 'utf8' }).filter((name) => YAML.test(name));
  return names.sort().map((name) => join(folder, name));
}

function readDrill(path: string): Drill {
  return parseDrill(readText(path, DRILL_FILE_BYTES), path);
}

function readShelf(folder: string): Shelf {
  const drills: Drill[] = [];
  const broken = new Map<string, string>();
  for (const path of yamlFiles(folder, true)) {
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

function readFleet(folder: string, name: string): Fleet {
  const known = yamlFiles(folder).map(stemOf);
  if (!known.includes(name)) throw new UserError(`There is no fleet "${name}". The fleets are: ${known.join(', ')}.`);
  return parseFleet(name, (fileName) => readText(join(folder, fileName), DRILL_FILE_BYTES));
}
