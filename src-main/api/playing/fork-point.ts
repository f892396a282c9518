import type { EpisodeEvent, EventOf } from '#shared/events.ts';

function begins(event: EpisodeEvent | undefined, { terminal, command }: EventOf<'step'>): boolean {
  if (event?.type !== 'input' || event.input.kind !== 'line' || event.input.terminal !== terminal) return false;
  return event.input.text.trim() !== '' && command.startsWith(event.input.text);
}

/** Where the line that began a finished step was typed. The same line may have begun earlier steps too. */
function whereTyped(log: readonly EpisodeEvent[], wanted: EventOf<'step'>): number {
  let index = -1;
  for (const [end, step] of log.entries()) {
    if (step.type !== 'step' || step.terminal !== wanted.terminal) continue;
    let typed = index + 1;
    while (typed < end && !begins(log[typed], step)) typed++;
    if (typed < end) index = typed;
    if (step === wanted) return typed < end ? typed : -1;
  }
  return -1;
}

/**
 * The part of a log that a fork repeats: all that came before the step after `step` was typed. That is not where
 * `step` ends, since it may run on in another terminal.
 */
export function logUpTo(log: readonly EpisodeEvent[], step: number): EpisodeEvent[] {
  const next = log.find((event) => event.type === 'step' && event.step === step + 1);
  const typed = next?.type === 'step' ? whereTyped(log, next) : -1;
  if (typed !== -1) return log.slice(0, typed);
  const ended = log.findIndex((event) => event.type === 'step' && event.step === step);
  const cut = log.findIndex((event, index) => index > ended && (event.type === 'input' || event.type === 'end'));
  return log.slice(0, cut === -1 ? log.length : cut);
}
