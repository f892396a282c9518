import { existsSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { checkDrill, checkFleet, checkInDepth } from '#engine/drills/check.ts';
import type { Finding } from '#engine/drills/findings.ts';
import { DRILL_FILE_BYTES } from '#shared/limits.ts';
import { OPEN_IN_THE_APP } from '../classroom/assignments-file.ts';
import { UsageError, UserError } from '../errors.ts';
import { isFolder, readText } from '../files.ts';
import { isPath, type Library, readFleet, stemOf, yamlFiles } from '../library.ts';
import { groupNamed } from './selection.ts';

export interface DrillReport {
  /** The drill's id, or the path of a fleet or of a file that holds no valid drill. */
  drill: string;
  passed: boolean;
  /** Why it could not be checked at all. */
  error: string | null;
  checks: (Finding & { seed: number })[];
}

/** The drills to check for these names: with none, the whole library. A misspelt name is refused before any work. */
export function subjectsOf(library: Library, names: readonly string[]): string[] {
  const { drills, broken } = library.shelf;
  if (names.length === 0) return [...broken.keys(), ...drills.map((drill) => drill.id)];
  return names.flatMap((name) => {
    const named = groupNamed(library, name) ?? library.fleetFiles.get(name);
    if (named) return named;
    if (isPath(name) && isFolder(name)) return filesIn(name);
    if (isPath(name) && !existsSync(name)) throw new UsageError(`There is no file ${name}.`);
    const isKnown =
      isPath(name) || library.recipes.has(name) || [...broken.keys()].some((path) => stemOf(path) === name);
    if (!isKnown) library.drill(name);
    return name;
  });
}

function filesIn(folder: string): string[] {
  const paths = yamlFiles(folder, true).filter((path) => !['images', 'assignments'].includes(basename(dirname(path))));
  if (paths.length === 0) throw new UsageError(`There is no YAML file in ${folder}.`);
  return paths;
}

/** Proves one drill or fleet sound on each of the seeds, and a drill that passes on the first in depth too. */
export function checkSubject(library: Library, name: string, seeds: readonly number[]): DrillReport {
  let id = name;
  const findingsOn = (seed: number): Finding[] => {
    const shelved = library.shelf.broken.get(name);
    if (shelved) throw new UserError(shelved);
    const text = isPath(name) ? readText(name, DRILL_FILE_BYTES) : '';
    if (/^["']?hosts["']?:/m.test(text)) return checkFleet(readFleet(name), seed);
    if (/^["']?drills["']?:/m.test(text)) throw new UserError(OPEN_IN_THE_APP);
    const drill = library.drillOrFile(name, seed);
    id = drill.id;
    const fleet = library.fleet(drill.fleet);
    const findings = checkDrill(drill, fleet, seed);
    const goesOn = seed === seeds[0] && findings.every(({ passed }) => passed);
    return goesOn ? [...findings, ...checkInDepth(drill, fleet, seed)] : findings;
  };
  try {
    const checks: DrillReport['checks'] = [];
    for (const seed of seeds) {
      const findings = findingsOn(seed);
      checks.push(...findings.map((result) => ({ seed, ...result })));
      // What cannot even be set up is told at once.
      if (findings.every(({ passed }) => !passed)) break;
    }
    return { drill: id, passed: checks.every((result) => result.passed), error: null, checks };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { drill: id, passed: false, error: error.message, checks: [] };
  }
}
