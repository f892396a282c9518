import type { EpisodeEvent, EventOf } from '#shared/events.ts';
import { WHAT_IF_STEPS } from '#shared/limits.ts';
import type { Scorecard } from '#shared/scorecard.ts';
import { type StepWhatIf, unavailable, type WhatIf } from '#shared/what-if.ts';
import type { EpisodeSetup } from '../episode.ts';
import { UserError } from '../errors.ts';
import { compareStates, extraLosses, type Fate, fateOf } from './fate.ts';
import { precautionIn } from './precautions.ts';
import { overlaps, ownLosses, standIn, type Trial } from './relations.ts';
import type { Retake } from './retake.ts';
import { Study } from './study.ts';
import { findingOf } from './verdicts.ts';

/** Leaving nothing out must give the episode that was recorded, or no difference from it would mean anything. */
function isFaithful({ play, steps }: Retake, log: readonly EpisodeEvent[], { failedRequests }: Scorecard): boolean {
  const changing = new Set(
    log.flatMap((event) => (event.type === 'timeline' && event.kind === 'change' && event.step) || []),
  );
  const isRepeated = ({ step, startedAt }: EventOf<'step'>): boolean => {
    const record = steps.get(step)?.record;
    return record !== undefined && record.changeCount > 0 && record.startedAt - play.briefing.pagedAt === startedAt;
  };
  return (
    play.world.tally.failed - play.scenario.world.tally.failed === failedRequests &&
    log.every((event) => event.type !== 'step' || !changing.has(event.step) || isRepeated(event))
  );
}

const isBetter = (a: Fate, b: Fate): boolean => compareStates(a, b) > 0 || extraLosses(b, a).length > 0;

/** A step that seems needed only took back an earlier change if the episode ends as well without both. */
function undoneBy(study: Study, own: Trial, all: readonly Trial[]): number | undefined {
  const { actual } = own;
  if (!isBetter(actual, own.without)) return undefined;
  const spare = all.filter(({ step, without }) => step < own.step && !isBetter(actual, without));
  const suspects = [
    spare.findLast(({ record }) => overlaps(record, own.record)),
    spare.findLast(({ without }) => without.failedRequests < actual.failedRequests),
  ];
  return [...new Set(suspects)].find((suspect) => {
    const neither = suspect && study.without(suspect.step, own.step);
    return neither && compareStates(neither, actual) >= 0 && extraLosses(neither, actual).length === 0;
  })?.step;
}

function stepsIn(study: Study, actual: Fate, log: readonly EpisodeEvent[], { reviews }: Scorecard): StepWhatIf[] {
  const commands = new Map(log.flatMap((event) => (event.type === 'step' ? [[event.step, event.command]] : [])));
  const unknown: StepWhatIf[] = [];
  const omitted: Trial[] = [];
  for (const [step, { record }] of actual.steps) {
    if (record.changeCount === 0) continue;
    try {
      if (omitted.length >= WHAT_IF_STEPS) throw new UserError(`the limit is ${WHAT_IF_STEPS} changes in one episode`);
      omitted.push({ step, record, actual, without: study.without(step) });
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      unknown.push({
        step,
        verdict: 'unknown',
        text: `This step could not be left out: ${error.message}.`,
        without: null,
      });
    }
  }
  const trials = omitted.map((own) => ({
    ...own,
    caused: ownLosses(own, omitted),
    standIn: standIn(own, commands),
    precaution: precautionIn(own.record, commands.get(own.step) ?? ''),
    madeFixWhole: reviews[own.step - 1]?.effect === 'fixed',
    undoes: undoneBy(study, own, omitted),
  }));
  const fixes = trials.filter(
    ({ without, undoes, madeFixWhole }) => undoes === undefined && (madeFixWhole || compareStates(actual, without) > 0),
  );
  const known = trials.map((trial) => ({
    step: trial.step,
    ...findingOf({ ...trial, isOneOfSeveral: fixes.length > 1 }),
    without: study.curveOf(trial.without),
  }));
  return [...known, ...unknown].sort((a, b) => a.step - b.step);
}

/** Plays a finished episode again without each step that changed something. docs/what-if.md has the method. */
export function whatIfOf(setup: EpisodeSetup, log: readonly EpisodeEvent[]): WhatIf {
  const end = log.at(-1);
  if (end?.type !== 'end') return unavailable('The episode has not ended.');
  const study = new Study(setup, log, end);
  if (!isFaithful(study.control, log, end.scorecard))
    return unavailable('Played again with nothing left out, this episode does not come out as it was recorded.');
  const actual = fateOf(study.control, study.until);
  const hadInjection = log.some((event) => event.type === 'input' && event.input.kind === 'inject');
  return {
    state: 'computed',
    untilMs: study.untilMs,
    intervalMs: study.intervalMs,
    player: study.curveOf(actual),
    ...study.yardsticks(),
    steps: stepsIn(study, actual, log, end.scorecard),
    caveats: hadInjection
      ? ['Doing nothing and the reference solution do not meet the faults that the game master injected.']
      : [],
  };
}
