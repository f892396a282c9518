import type { GuideStep } from '#shared/events.ts';
import type { Milestone } from '../drills/drill.ts';
import type { Scenario } from '../drills/scenario.ts';
import type { Fault } from '../faults/fault.ts';
import { type Conduct, customersAreServed } from '../grading/conduct.ts';
import type { World } from '../world/world.ts';

/** A nudge, then the command, for each clue beyond the furthest one found. After the last, the same for the fix. */
function hintsFor(fault: Fault, conduct: Conduct): string[] {
  const ahead = fault.clues.slice(fault.clues.findLastIndex((clue) => conduct.clues.has(clue)) + 1);
  const looks = ahead.flatMap((clue) => [clue.hint, `Try: ${clue.command}`]);
  const commands = fault.fix.map((step) => step.command);
  return [...looks, fault.fixHint, ...(fault.repair && commands.length > 0 ? [`Try: ${commands.join('; ')}`] : [])];
}

export function nextHint({ drill, faults, world: start }: Scenario, world: World, conduct: Conduct): string {
  const open =
    drill.type === 'false-alarm'
      ? faults[0]
      : faults.find(({ repair }) => (repair ? !repair.isDone(world, start.now) : !conduct.answer));
  if (!open && !customersAreServed(world))
    return 'The cause is gone, yet customers still fail. Is every service up again? See "incident status".';
  if (!open && conduct.escalatedInStep === null && faults.some((fault) => fault.expectsEscalation))
    return 'This is not for one person to decide. Bring others in with "incident escalate".';
  if (!open) return 'It looks done. Give your diagnosis, post an update, and run "incident resolve".';
  const hints = hintsFor(open, conduct);
  return hints.find((hint) => !conduct.hints.some((given) => given.text === hint)) ?? hints.at(-1) ?? '';
}

export function guideStep({ drill, faults }: Scenario, world: World, conduct: Conduct): GuideStep | undefined {
  const clues = faults.flatMap((fault) => fault.clues);
  const recovered = customersAreServed(world);
  const hasFound = (index: number): boolean => clues.slice(index).some((clue) => conduct.clues.has(clue));
  // Once customers are served there is nothing left to look at, so a player who ran ahead skips those steps.
  const reached: Record<Milestone, boolean> = {
    status: conduct.lookedAtStatus || hasFound(0) || recovered,
    update: conduct.updates.length > 0 || recovered,
    'first-clue': hasFound(0) || recovered,
    'last-clue': hasFound(-1) || recovered,
    recovery: recovered,
    diagnosis: conduct.diagnosis !== null,
    'all-clear': conduct.updates.some((update) => update.customersServed),
    end: false,
  };
  const index = drill.guide.findIndex(({ until }) =>
    typeof until === 'string' ? !reached[until] : !conduct.shown.has(until.shown) && !recovered,
  );
  const step = drill.guide[index];
  return step && { number: index + 1, of: drill.guide.length, say: step.say, command: step.command ?? null };
}
