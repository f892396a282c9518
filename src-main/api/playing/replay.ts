import type { EpisodeRecord } from '#shared/api.ts';
import type { Step } from '#shared/events.ts';
import { clockTime } from '#shared/time.ts';
import { type Transcript, transcriptOf } from '../../history/exports/transcript.ts';
import { findEpisode } from '../episodes.ts';
import { UsageError } from '../errors.ts';
import type { Workspace } from '../workspace.ts';

interface Replay {
  record: EpisodeRecord;
  transcript: Transcript;
  /** The step to begin with, unless it is to begin with the page. */
  first: Step | undefined;
}

/** A stored episode, to be shown from a step or from a time since the page. */
export function replayOf(
  workspace: Workspace,
  prefix: string,
  { step, from }: { step?: number; from?: number },
): Replay {
  const episode = workspace.history.get(findEpisode(workspace, prefix));
  const transcript = transcriptOf(episode);
  const { steps } = transcript;
  const last = steps.at(-1);
  let first: Step | undefined;
  if (step !== undefined) {
    first = steps.find((each) => each.step === step);
    if (!first)
      throw new UsageError(`There is no step ${step}: ${last ? `the last is ${last.step}` : 'no command was run'}.`);
  } else if (from) {
    first = steps.find(({ at }) => at >= from);
    const ending = last ? `the last ended at ${clockTime(last.at)}` : 'no command was run';
    if (!first) throw new UsageError(`No step is as late as ${clockTime(from)}: ${ending}.`);
  }
  return { record: episode.record, transcript, first };
}
