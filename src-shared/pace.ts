import type { EpisodeEvent } from './events.ts';

export const REPLAY_SPEEDS = [0.5, 1, 2, 4, 8, 16, 32];
/** With idle time skipped, no pause in a replay is longer than this, in simulated time. */
export const LONGEST_PAUSE_MS = 2000;

/** False for the mere passing of time. */
export function isActivity(event: EpisodeEvent): boolean {
  if (event.type === 'input') return event.input.kind !== 'wait' && event.input.kind !== 'resize';
  return event.type !== 'frame';
}

export function fasterThan(speed: number): number {
  return REPLAY_SPEEDS.find((each) => each > speed) ?? speed;
}

export function slowerThan(speed: number): number {
  return REPLAY_SPEEDS.findLast((each) => each < speed) ?? speed;
}
