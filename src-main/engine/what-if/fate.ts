import type { Check } from '#shared/scorecard.ts';
import { type Damage, damageIn } from '../grading/damage.ts';
import { holds, runHold } from '../grading/hold.ts';
import { isMitigated } from '../grading/verdict.ts';
import type { Retake, RetakenStep } from './retake.ts';
import type { Traffic } from './traffic.ts';

/** How the system was left. Unlike an outcome, this does not depend on answers or on damage. */
const STANDINGS = ['failing', 'exposed', 'patched', 'sound'] as const;
type Standing = (typeof STANDINGS)[number];

/** What came of one retake. */
export interface Fate {
  standing: Standing;
  /** The first check of the hold that failed. */
  flaw: Check | undefined;
  /** How many of the faults' causes were gone. */
  repairs: number;
  failedRequests: number;
  damage: Damage[];
  traffic: Traffic;
  steps: ReadonlyMap<number, RetakenStep>;
  endedAt: number;
}

/** The requests are counted `until` that time of the world. */
export function fateOf({ play, traffic, steps }: Retake, until: number): Fate {
  const { scenario, world, observer } = play;
  const hold = runHold(scenario, world, observer.conduct.touchedServices);
  const goals = new Set(scenario.faults.map(({ repair }) => repair?.goal));
  const unsound = isMitigated(scenario, world) ? 'patched' : 'exposed';
  const served = holds(hold) ? 'sound' : unsound;
  return {
    standing: hold.served.passed ? served : 'failing',
    flaw: [hold.served, ...hold.lasting].find(({ passed }) => !passed),
    repairs: hold.lasting.filter(({ expected, passed }) => passed && goals.has(expected)).length,
    failedRequests: traffic.runOut(world, until).tally.failed - scenario.world.tally.failed,
    damage: damageIn(scenario, world),
    traffic,
    steps,
    endedAt: world.now,
  };
}

/** Above zero where `a` left the system in a better state than `b`. */
export const compareStates = (a: Fate, b: Fate): number =>
  STANDINGS.indexOf(a.standing) - STANDINGS.indexOf(b.standing) || a.repairs - b.repairs;

const LEAST_REQUESTS = 10;
const CHANCE_DEVIATIONS = 3;

/** How many more requests failed in `a` than in `b`, or 0 where that is within chance. */
export function extraFailures(a: Fate, b: Fate): number {
  const extra = a.failedRequests - b.failedRequests;
  // Runs that end together meet the very same customers.
  const chance = a.endedAt === b.endedAt ? 0 : CHANCE_DEVIATIONS * Math.sqrt(b.failedRequests);
  return Math.abs(extra) < Math.max(LEAST_REQUESTS, chance) ? 0 : extra;
}

/** "3 rows ..." and "1 row ..." are the same loss in two sizes. */
function sized({ text }: Damage): { what: string; size: number } {
  const [, digits, thing] = /^([\d,]+) (\w+?)s? /.exec(text) ?? [];
  return digits && thing ? { what: thing, size: Number(digits.replaceAll(',', '')) } : { what: text, size: 1 };
}

export interface Loss {
  damage: Damage;
  /** The same loss in the other run, where it was smaller. */
  lesser: Damage | undefined;
}

/** The damage of `a` that `b` did not have, or had less of. */
export function extraLosses(a: Fate, b: Fate): Loss[] {
  return a.damage.flatMap((damage) => {
    const { what, size } = sized(damage);
    const lesser = b.damage.find((other) => sized(other).what === what);
    return lesser && sized(lesser).size >= size ? [] : { damage, lesser };
  });
}
