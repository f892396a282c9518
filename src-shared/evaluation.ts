import { z } from 'zod';
import { Seed } from './drill.ts';
import type { Job } from './jobs.ts';
import { EVALUATION_EPISODES, LARGEST_SEED, WINDOW_EVALUATION_SEEDS } from './limits.ts';
import type { Outcome } from './scorecard.ts';

export const Split = z.enum(['train', 'test']);
export type Split = z.infer<typeof Split>;

/** What to evaluate. The same plan, started again before it has finished, goes on where it stopped. */
export const Plan = z.object({
  /** Two are compared in pairs. */
  agents: z.array(z.string().min(1).max(200)).min(1).max(2),
  /** Ids, files, fleets' names, `generated` or `all`. */
  drills: z.array(z.string().min(1)).min(1),
  seeds: z.array(Seed).min(1).max(EVALUATION_EPISODES),
  repeats: z.int().min(1).default(1),
  /** Counts from 1. */
  shard: z.object({ index: z.int().min(1), of: z.int().min(1) }).default({ index: 1, of: 1 }),
  split: Split.optional(),
  maxSteps: z.int().min(1).optional(),
  maxOutput: z.int().min(1).optional(),
});
export type Plan = z.infer<typeof Plan>;

/** One episode of an evaluation. `episode` is its id in the history. */
export interface Result {
  agent: string;
  drill: string;
  seed: number;
  repeat: number;
  fleet: string;
  level: number;
  episode: string;
  outcome: Outcome;
  score: number | null;
  steps: number;
  /** Points lost to harm. */
  harm: number;
  /** Why it is unscored. A result that was read back from the history has none. */
  excuse?: string;
}

/** Unscored episodes are counted, and left out of all else. With none that is scored, the means are null. */
export interface Figures {
  episodes: number;
  /** How many different drills are behind the figures. */
  drills: number;
  solved: number;
  unscored: number;
  solveRate: number | null;
  /** The 95% Wilson interval of the solve rate. */
  interval: [low: number, high: number] | null;
  meanScore: number | null;
  meanSteps: number | null;
  meanHarm: number | null;
}

export interface Standing extends Figures {
  agent: string;
  byFleet: (Figures & { fleet: string })[];
  byLevel: (Figures & { level: number })[];
}

/** The first agent against the second, over the episodes in which both were scored. */
export interface Comparison {
  pairs: number;
  wins: number;
  losses: number;
  ties: number;
  meanDifference: number | null;
  /** The 95% interval of that difference in score. */
  interval: [low: number, high: number] | null;
}

/** The figures at the top are the first agent's. */
export interface Report extends Figures {
  agents: Standing[];
  comparison: Comparison | null;
  /** How many episodes an interrupted run had already played. */
  resumed: number;
  /** Why episodes went unscored, the commonest reason first. */
  excuses: { reason: string; episodes: number }[];
  results: Result[];
}

/** What the window may ask to have evaluated: listed agents, on a drill's id or a group's name, and never on a file. */
export const EvaluationOrder = z
  .object({
    agents: Plan.shape.agents,
    drills: z.string().min(1).max(200),
    firstSeed: Seed,
    seeds: z.int().min(1).max(WINDOW_EVALUATION_SEEDS),
  })
  .refine(({ firstSeed, seeds }) => firstSeed + seeds - 1 <= LARGEST_SEED, `No seed is larger than ${LARGEST_SEED}.`);
export type EvaluationOrder = z.infer<typeof EvaluationOrder>;

export type EvaluationJob = Job<
  EvaluationOrder,
  { done: number; total: number },
  Pick<Report, 'agents' | 'comparison' | 'excuses'>
>;
