import type { Scenario } from '../drills/scenario.ts';
import { MINUTE } from '../text/time.ts';
import type { World } from '../world/world.ts';
import { handsOff, runFor } from './hands-off.ts';
import type { Failures } from './parts.ts';

/** The two ends of the scale are the same for every run that starts from one world. */
const idleFailures = new WeakMap<World, number>();
const referenceFailures = new WeakMap<World, number>();

/** A run that ended early goes on without its player, so that leaving never saves a request. */
function runOut({ world: start, drill }: Scenario, world: World): World {
  const machine = handsOff(world);
  runFor(machine, Math.max(0, start.now + drill.minutes * MINUTE - world.now));
  return machine.world;
}

const failuresIn = (scenario: Scenario, world: World): number => world.tally.failed - scenario.world.tally.failed;

/** The world at the end of the drill's time, if nobody answers the page. */
export function leftAlone(scenario: Scenario): World {
  const world = runOut(scenario, scenario.world);
  idleFailures.set(scenario.world, failuresIn(scenario, world));
  return world;
}

/** The requests that fail in the drill's time: for the player, for the reference solution, and with nothing done. */
export function compareFailures(scenario: Scenario, world: World, playReference: () => World): Failures {
  const player = failuresIn(scenario, runOut(scenario, world));
  const failuresAfter = (other: World): number =>
    other === world ? player : failuresIn(scenario, runOut(scenario, other));
  const reference = referenceFailures.get(scenario.world) ?? failuresAfter(playReference());
  referenceFailures.set(scenario.world, reference);
  const idle = idleFailures.get(scenario.world) ?? failuresIn(scenario, leftAlone(scenario));
  return { idle, reference, player, minutes: scenario.drill.minutes };
}
