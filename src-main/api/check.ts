import { checkDrill } from '#engine/drills/check.ts';
import type { Drill } from '#engine/drills/drill.ts';
import { UsageError, UserError } from './errors.ts';
import type { Library } from './library.ts';

export interface DrillReport {
  /** The drill's id, or the path of a file that holds no valid drill. */
  drill: string;
  passed: boolean;
  /** Why the drill could not be checked at all. */
  error: string | null;
  checks: { seed: number; claim: string; passed: boolean; detail: string }[];
}

/** Proves the named drills and files sound, or the whole library. A misspelt name is refused before any work. */
export function* checkDrills(library: Library, names: string[], seeds: number[]): Generator<DrillReport> {
  const { drills, broken } = library.shelf;
  const subjects = names.length > 0 ? names.map((name) => open(library, name)) : drills;
  if (names.length === 0) for (const [path, problem] of broken) yield unchecked(path, problem);
  for (const subject of subjects) yield 'checks' in subject ? subject : check(library, subject, seeds);
}

function unchecked(drill: string, error: string): DrillReport {
  return { drill, passed: false, error, checks: [] };
}

function open(library: Library, name: string): Drill | DrillReport {
  try {
    return library.drillOrFile(name);
  } catch (error) {
    if (error instanceof UsageError || !(error instanceof UserError)) throw error;
    return unchecked(name, error.message);
  }
}

function check(library: Library, drill: Drill, seeds: number[]): DrillReport {
  try {
    const fleet = library.fleet(drill.fleet);
    const checks = seeds.flatMap((seed) => checkDrill(drill, fleet, seed).map((result) => ({ seed, ...result })));
    return { drill: drill.id, passed: checks.every((result) => result.passed), error: null, checks };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return unchecked(drill.id, error.message);
  }
}
