import type { EpisodeSummary } from '#shared/api.ts';
import { Origin } from '#shared/origin.ts';
import type { Filing } from './bundles/packed-episode.ts';
import type { EpisodeRow } from './queries.ts';

export const SURPRISE_TITLE = 'Surprise drill';

export function summarise(row: EpisodeRow, hasLivingWriter: boolean): EpisodeSummary {
  const hidden = row.surprise === 1 && row.outcome === null;
  return {
    id: row.id,
    drill: hidden ? null : row.drill,
    title: hidden ? SURPRISE_TITLE : row.title,
    seed: row.seed,
    mode: row.mode,
    player: row.player,
    attended: row.attended === 1,
    startedAt: row.started_at,
    state: stateOf(row, hasLivingWriter),
    outcome: row.outcome,
    solved: row.outcome === 'solved',
    score: row.score,
    steps: row.steps,
    helpedSteps: row.helped_steps ?? 0,
    simulatedMs: row.simulated_ms,
    mark: row.mark,
    profile: row.profile,
    imported: row.imported === 1,
    verification: row.verification,
    ...Origin.parse(JSON.parse(row.origin)),
  };
}

export function filingOf({ drill, title, fleet, level, faults, diverged_at: divergedAt }: EpisodeRow): Filing {
  return { drill, title, fleet, level, faults: faults.split(' ').filter(Boolean), divergedAt };
}

function stateOf(row: EpisodeRow, hasLivingWriter: boolean): EpisodeSummary['state'] {
  if (row.outcome !== null) return 'ended';
  if (hasLivingWriter) return 'live';
  // No one can take up where a script or an agent was cut off, and an imported episode is someone else's to finish.
  return row.diverged_at === null && row.attended === 1 && row.imported === 0 ? 'interrupted' : 'replay-only';
}

export function whyNotResumable(summary: EpisodeSummary, divergedAt: number | null): string {
  if (summary.state === 'ended') return 'This episode has ended. It can be replayed, but not resumed.';
  if (summary.state === 'live')
    return 'This episode is being played in another window or terminal. Leave it there first.';
  if (summary.imported) return 'This episode was imported. It can be replayed or forked, but not resumed.';
  if (divergedAt !== null) return divergence(divergedAt);
  return 'A script or an agent was playing this episode. It can be replayed, but not resumed.';
}

export function divergence(step: number): string {
  return `This episode now simulates differently from step ${step} on. It can be replayed, but not resumed.`;
}
