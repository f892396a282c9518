import { z } from 'zod';
import { Seed } from './drill.ts';
import { Split } from './evaluation.ts';
import type { Job } from './jobs.ts';
import { LONGEST_TRAINING_MINUTES } from './limits.ts';

export const AlgorithmName = z.enum(['qlearning', 'ppo', 'a2c']);
export type AlgorithmName = z.infer<typeof AlgorithmName>;

/** It names a file, and follows the colon in `ppo:NAME`. */
export const PolicyName = z.string().regex(/^\w[\w-]{0,63}$/, 'A name has up to 64 letters, digits, - and _');

export const USUAL_TRAINING = {
  drills: ['single-host'],
  /** Apart from those that `eval` and `check` play by default. */
  seeds: [1001, 1002, 1003, 1004, 1005],
  seed: 1,
  minutes: 5,
};

export const TrainingPlan = z.object({
  algorithm: AlgorithmName,
  /** Ids, fleets, `generated` or `all`. */
  drills: z.array(z.string()).min(1).default(USUAL_TRAINING.drills),
  split: Split.optional(),
  seeds: z.array(Seed).min(1).default(USUAL_TRAINING.seeds),
  /** For the learner's own chance. */
  seed: Seed.default(USUAL_TRAINING.seed),
  /** A run that is bounded by steps learns the same every time, with any number of workers. */
  until: z
    .union([
      z.object({ steps: z.int().min(1) }),
      z.object({ minutes: z.number().positive().max(LONGEST_TRAINING_MINUTES) }),
    ])
    .default({ minutes: USUAL_TRAINING.minutes }),
  /** By default, one for each core. No more are started than a round has episodes. */
  workers: z.int().min(1).optional(),
});
export type TrainingPlan = z.infer<typeof TrainingPlan>;

/** How training stands after a round. The rate and the score are of the latest episodes, in which it still explores. */
export const CurvePoint = z.object({
  /** From 0 to 1. */
  done: z.number(),
  episodes: z.int(),
  steps: z.int(),
  seconds: z.number(),
  solveRate: z.number(),
  meanScore: z.number(),
  /** What an episode earned in all. A policy's file need not have it. */
  meanReward: z.number().optional(),
});
export type CurvePoint = z.infer<typeof CurvePoint>;

/** What produced a policy. */
export const TrainingRecord = z.object({
  command: z.string(),
  seed: Seed,
  figures: CurvePoint.omit({ done: true }).extend({ cpuSeconds: z.number() }),
  curve: z.array(CurvePoint),
});
export type TrainingRecord = z.infer<typeof TrainingRecord>;

export type PolicySummary = { name: string; path: string; isShipped: boolean } & (
  | {
      algorithm: AlgorithmName;
      /** What `--agent` takes. */
      agent: string;
      training: TrainingRecord;
    }
  /** Why it cannot be used. */
  | { problem: string }
);

/** What the window may ask to have trained: on a drill's id or a group's name, and never on a file. */
export const TrainingOrder = z.object({
  algorithm: AlgorithmName,
  drills: z.string().min(1).max(200),
  minutes: z.number().positive().max(LONGEST_TRAINING_MINUTES),
  seed: Seed,
  /** By default a free one, such as `ppo-1`. */
  name: z.string().max(200).optional(),
});
export type TrainingOrder = z.infer<typeof TrainingOrder>;

/** Its progress is the curve so far, thinned out. It is done when the policy has been saved. */
export type TrainingJob = Job<TrainingOrder, CurvePoint[], PolicySummary>;
