import type { EpisodeRecord, EpisodeSummary } from '#shared/api.ts';
import { type Delegation, delegationsOf } from '#shared/delegations.ts';
import { type Step, scorecardIn, stepsOf } from '#shared/events.ts';
import { isByPlayer, type Trace, type Usage, usageOf } from '#shared/inference.ts';
import type { Scorecard } from '#shared/scorecard.ts';
import type { WhatIf } from '#shared/what-if.ts';
import type { StoredEpisode, StoredSetup } from '../stored-episode.ts';

/** What was done in an episode and how it was graded. */
export interface Transcript extends Omit<EpisodeSummary, 'steps'> {
  steps: Step[];
  /** Empty but for a team. */
  delegations: Delegation[];
  scorecard: Scorecard | null;
  /** Null where no language model played. */
  tokens: Usage | null;
}

/** The JSON export: a transcript, the whole log, and what it takes to simulate it again. */
export interface EpisodeDocument extends Transcript, Omit<EpisodeRecord, 'summary'> {
  format: 'brownout-episode';
  version: 1;
  /** Null until the episode has ended, because the drill's text gives the answer away. */
  setup: StoredSetup | null;
  trace: Trace;
  whatIf: WhatIf;
}

/** The JSON export without the log, which is most of its size. */
export interface CompactDocument extends Transcript, Pick<EpisodeRecord, 'postmortem' | 'annotations'> {
  format: 'brownout-transcript';
  version: 1;
  whatIf: WhatIf;
}

export function transcriptOf({ record: { summary, events }, trace: { calls } }: StoredEpisode): Transcript {
  const scorecard = scorecardIn(events) ?? null;
  const played = calls.filter(isByPlayer);
  const tokens = played.length > 0 ? usageOf(played) : null;
  return { ...summary, steps: stepsOf(events), delegations: delegationsOf(events), scorecard, tokens };
}

export function compactDocumentOf(episode: StoredEpisode, whatIf: WhatIf): CompactDocument {
  const { postmortem, annotations } = episode.record;
  return { format: 'brownout-transcript', version: 1, ...transcriptOf(episode), whatIf, postmortem, annotations };
}

export function documentOf(episode: StoredEpisode, whatIf: WhatIf): EpisodeDocument {
  const { record, setup, trace } = episode;
  const { summary, briefing, lineup, postmortem, annotations, events } = record;
  return {
    format: 'brownout-episode',
    version: 1,
    ...transcriptOf(episode),
    whatIf,
    briefing,
    lineup,
    postmortem,
    annotations,
    setup: summary.state === 'ended' ? setup : null,
    events,
    trace,
  };
}
