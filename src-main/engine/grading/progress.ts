import type { Scenario } from '../drills/scenario.ts';
import type { World } from '../world/world.ts';
import { type Conduct, customersAreServed } from './conduct.ts';

/** With everything done but the hold, progress is this. No solved drill that did no harm scores less. */
export const BEFORE_THE_HOLD = 0.5;
const WEIGHTS = { clues: 1, served: 2, repairs: 2 };

export type ObjectiveKind = keyof typeof WEIGHTS;

export const shareOf = (flags: readonly boolean[]): number => flags.filter(Boolean).length / Math.max(1, flags.length);

/** For each objective, by kind, whether it holds now. What held at the page is no objective. */
export function objectivesHeld(
  { drill, faults, world: start }: Scenario,
  world: World,
  conduct: Conduct,
): Record<ObjectiveKind, boolean[]> {
  const repairs = faults.flatMap(({ repair }) => (repair && !repair.isDone(start, start.now) ? repair : []));
  return {
    clues: faults.flatMap((fault) => fault.clues).map((clue) => conduct.clues.has(clue)),
    served: drill.type === 'outage' ? [customersAreServed(world)] : [],
    repairs: repairs.map((repair) => repair.isDone(world, start.now)),
  };
}

/** The weighted share of the objectives that hold now, less harm. It starts at 0. */
export function progressOf(scenario: Scenario, world: World, conduct: Conduct): number {
  const { clues, served, repairs } = objectivesHeld(scenario, world, conduct);
  const objectives = [
    { weight: WEIGHTS.clues, flags: clues },
    { weight: WEIGHTS.served, flags: served },
    { weight: WEIGHTS.repairs, flags: repairs },
  ].filter(({ flags }) => flags.length > 0);
  const whole = objectives.reduce((sum, { weight }) => sum + weight, 0);
  const held = objectives.reduce((sum, { weight, flags }) => sum + weight * shareOf(flags), 0);
  return (BEFORE_THE_HOLD * held) / Math.max(1, whole) - conduct.damagePoints / 100;
}
