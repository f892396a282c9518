import { setImmediate } from 'node:timers/promises';
import type { Episode } from '#engine/episode.ts';
import type { EpisodeEvent, EventOf } from '#shared/events.ts';
import { UserError } from '../errors.ts';
import { Comparison } from './comparison.ts';

const BURST_MS = 15;
/** A changed engine may never print what the log holds next, and a log may claim any slice for an input. */
export const MOST_SILENT_SLICES = 100_000;

/**
 * Feeds a log's inputs to a new episode, until it stands where the log ends.
 * Gives null if all outputs and steps came out the same, and otherwise the step at which they first did not.
 */
export async function catchUp(
  episode: Episode,
  log: readonly EpisodeEvent[],
  comparison: Comparison = new Comparison(log),
): Promise<number | null> {
  let burstEnds = 0;
  for (const _ of rerun(episode, log, comparison)) {
    if (performance.now() < burstEnds) continue;
    await setImmediate();
    burstEnds = performance.now() + BURST_MS;
  }
  return comparison.matches && !episode.scorecard ? null : comparison.step;
}

/** Yields after each slice and input, and returns early at a difference. */
export function* rerun(episode: Episode, log: readonly EpisodeEvent[], comparison: Comparison): Generator<void> {
  for (const event of log) {
    if (event.type !== 'input') continue;
    while (episode.slices < event.slice) {
      if (!advance(episode) || !comparison.accepts(episode.drain())) return;
      yield;
    }
    if (episode.slices > event.slice || !feed(episode, event) || !comparison.accepts(episode.drain())) return;
    yield;
  }
  const lastSlice = episode.slices + MOST_SILENT_SLICES;
  while (comparison.accepts(episode.drain()) && !comparison.hasSeenAsMany && episode.slices < lastSlice) {
    const { kind } = episode.activity;
    if ((kind !== 'working' && kind !== 'sleeping') || !advance(episode)) return;
    yield;
  }
}

function advance(episode: Episode): boolean {
  const before = episode.slices;
  if (!episode.scorecard) episode.advance();
  return episode.slices > before;
}

/** False if the episode refuses the input. */
export function feed(episode: Episode, { input, actor }: EventOf<'input'>): boolean {
  try {
    episode.feed(input, actor);
    return true;
  } catch (error) {
    if (error instanceof UserError) return false;
    throw error;
  }
}
