import { z } from 'zod';
import type { EpisodeRecord, LiveRecord } from './api.ts';
import type { EpisodeEvent } from './events.ts';
import type { MatchRecord } from './match.ts';
import { Lineup } from './team.ts';

const id = z.string().min(1).max(64);

export const FORK_REQUESTS = {
  /** A new live episode that repeats a stored one up to and including that step. By default the person has every seat. */
  'episode.fork': z.object({ id, step: z.int().min(0), lineup: Lineup.optional() }),
  /** Two episodes of one drill, as if they had been a match. Nothing is stored. */
  'history.compare': z.object({ ids: z.tuple([id, id]) }),
} as const;

export interface ForkResponses {
  'episode.fork': LiveRecord;
  'history.compare': MatchRecord;
}

/** A fork can be given up at once for its solution, so there is none of a test that is still to be finished. */
export function whyNotForkable({ summary, briefing }: EpisodeRecord): string | null {
  const { drill, state, imported, mode, assignment } = summary;
  if (drill === null) return 'A surprise drill can be forked only once it has ended.';
  if (state === 'ended' || state === 'replay-only' || imported) return null;
  if (mode === 'exam') return 'An exam can be forked only once it has ended.';
  if (assignment) return 'An attempt at an assignment can be forked only once it has ended.';
  return briefing.contest ? 'A side of a match can be forked only once it has ended.' : null;
}

/** The last step after which the drill was still going on. */
export function lastOpenStep(events: readonly EpisodeEvent[]): number {
  const last = events.reduce((most, event) => (event.type === 'step' ? Math.max(most, event.step) : most), 0);
  const end = events.findLast((event) => event.type === 'end');
  if (!end) return last;
  const closing = events.findLast((event) => event.type === 'timeline' && event.kind === 'resolve');
  const wasClosedByStep = closing?.type === 'timeline' && closing.step === last;
  return wasClosedByStep || end.scorecard.endReason === 'time-limit' ? Math.max(0, last - 1) : last;
}
