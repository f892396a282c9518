import type { EpisodeEvent, EventOf } from '#shared/events.ts';
import { isActivity, LONGEST_PAUSE_MS } from '#shared/pace.ts';

/** A moment in a replay: how many events have been shown, and the time on the clock. */
export interface Position {
  count: number;
  at: number;
}

function after(events: EpisodeEvent[], count: number): Position {
  return { count, at: events.slice(0, count).reduce((latest, { at }) => Math.max(latest, at), 0) };
}

export function positionAtTime(events: EpisodeEvent[], at: number): Position {
  const next = events.findIndex((event) => event.at > at);
  return { count: next === -1 ? events.length : next, at };
}

/**
 * Where stepping stops: just before each thing that the player did, when all that the last one caused is on the
 * screen; just after each save, which may close its editor at once; and at the end.
 */
export function stopsOf(events: EpisodeEvent[]): Position[] {
  const stops: Position[] = [];
  let at = 0;
  for (const [index, event] of events.entries()) {
    at = Math.max(at, event.at);
    if (event.type !== 'input') continue;
    const { input } = event;
    if (input.kind !== 'wait' && input.kind !== 'resize') stops.push({ count: index, at });
    if (input.kind === 'edit' && input.text !== undefined) stops.push({ count: index + 1, at });
  }
  return [...stops, { count: events.length, at }];
}

/** The screen as the player first saw it, before they did anything. Fitting the terminal is not their doing. */
export function openingPosition(events: EpisodeEvent[]): Position {
  const first = events.findIndex((event) => event.type === 'input' && event.input.kind !== 'resize');
  return after(events, first === -1 ? events.length : first);
}

/** The first stop at which a step has finished, unless another step has ended by then too, as those of a pasted block do. */
export function positionOfStep(events: EpisodeEvent[], step: number): Position {
  const index = events.findIndex((event) => event.type === 'step' && event.step === step);
  const stop = stopsOf(events).find(({ count }) => count > index) ?? openingPosition(events);
  return index === -1 || stepAt(events, stop.count)?.step === step ? stop : after(events, index + 1);
}

/** The time on the clock once the pause that follows `position` has been cut short. */
export function pastIdleTime(events: EpisodeEvent[], { count, at }: Position): number {
  const next = events.find((event, index) => index >= count && isActivity(event));
  return Math.max(at, (next?.at ?? at) - LONGEST_PAUSE_MS);
}

/** The step that is under way after `count` events, or else the last one that has finished. */
export function stepAt(events: EpisodeEvent[], count: number): EventOf<'step'> | undefined {
  const latest = events.findLast((event, index) => index < count && (event.type === 'step' || isTypedLine(event)));
  if (latest?.type === 'step') return latest;
  if (latest?.type !== 'input' || latest.input.kind !== 'line') return undefined;
  const { terminal } = latest.input;
  return events.find(
    (event, index): event is EventOf<'step'> => index >= count && event.type === 'step' && event.terminal === terminal,
  );
}

function isTypedLine(event: EpisodeEvent): boolean {
  return event.type === 'input' && event.input.kind === 'line' && event.input.text.trim() !== '';
}
