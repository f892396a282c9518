import { TOLERATED_ERRORS } from '../../grading/conduct.ts';
import { handsOff, runFor } from '../../grading/hands-off.ts';
import { MINUTE, SECOND } from '../../text/time.ts';
import { Dice } from '../../world/chance.ts';
import type { World } from '../../world/world.ts';
import { Stage } from '../stage.ts';

/** Long enough for a table of connections to fill. */
const FILLING_MS = 6 * MINUTE;

/** A copy of the world, in which to try what the next reboot or failure would do to a fix. */
export const rehearsal = (world: World): Stage => new Stage(handsOff(world), new Dice(world.seed, 'rehearsal'));

/** Whether customers are still served once the host has only those kernel settings that it would load at boot. */
export function servesWithBootSettings(stage: Stage): boolean {
  stage.host.sysctl.clear();
  stage.sh('sysctl -q --system; true');
  stage.pass(FILLING_MS);
  return runFor(stage.machine, 10 * SECOND) <= TOLERATED_ERRORS;
}

/** Whether a rehearsal's customers are served, once it has had a moment to settle. */
export function goesOnServing({ machine }: Stage): boolean {
  runFor(machine, 10 * SECOND);
  return runFor(machine, 10 * SECOND) <= TOLERATED_ERRORS;
}
