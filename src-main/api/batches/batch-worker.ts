// What a thread of `runBatch` can be asked to do. Each thread has its own library and connection to the history.
import { workerData } from 'piscina';
import type { Plan, Result } from '#shared/evaluation.ts';
import type { WhatIf } from '#shared/what-if.ts';
import { inferenceOfThread } from '../../inference/threads.ts';
import { verifyInBatch } from '../classroom/verify.ts';
import { checkSubject, type DrillReport } from '../drills/check.ts';
import { UserError } from '../errors.ts';
import { castOfAgent } from '../playing/cast.ts';
import { playRecorded } from '../playing/run.ts';
import { whatIfFor } from '../playing/what-if.ts';
import { Workspace } from '../workspace.ts';

const workspace = new Workspace(workerData.dataFolder, inferenceOfThread(workerData.settings));

export type PlannedEpisode = Pick<Result, 'agent' | 'drill' | 'seed' | 'repeat'> &
  Pick<Plan, 'split' | 'maxSteps' | 'maxOutput'>;

/** An error loses its class on its way between threads. */
export type Answer<Value> = { value: Value } | { refusal: string };

async function answering<Value>(work: () => Value | Promise<Value>): Promise<Answer<Value>> {
  try {
    return { value: await work() };
  } catch (error) {
    if (error instanceof UserError) return { refusal: error.message };
    throw error;
  }
}

export const check = ({ subject, seeds }: { subject: string; seeds: number[] }): Promise<Answer<DrillReport>> =>
  answering(() => checkSubject(workspace.library, subject, seeds));

export const play = ({ agent, drill: name, seed, repeat, split, ...limits }: PlannedEpisode): Promise<Answer<Result>> =>
  answering(async () => {
    const drill = workspace.library.drillOrFile(name, seed, split);
    // Repeats differ only in the agent's own chance.
    const cast = castOfAgent(workspace, agent, seed + (repeat - 1) * 2 ** 20);
    const terms = { seed, mode: 'exam', root: false, keepsFrames: false, ...limits } as const;
    const { id, scorecard } = await playRecorded(workspace, drill, cast, terms);
    if (!scorecard) throw new Error('the episode did not end');
    const { outcome, score, reviews, harms, verdict } = scorecard;
    const harm = harms.reduce((sum, { points }) => sum + points, 0);
    const { fleet, level } = drill;
    const figures = { outcome, score, steps: reviews.length, harm, ...(outcome === 'unscored' && { excuse: verdict }) };
    return { agent, drill: name, seed, repeat, fleet, level, episode: id, ...figures };
  });

export const verify = (id: string): Promise<Answer<void>> => answering(() => verifyInBatch(workspace, id));

export const whatIf = (id: string): Promise<Answer<WhatIf>> => answering(() => whatIfFor(workspace, id));
