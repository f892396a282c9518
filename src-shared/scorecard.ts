import { z } from 'zod';

export const Outcome = z.enum(['solved', 'mitigated', 'unsolved', 'unscored']);
export type Outcome = z.infer<typeof Outcome>;

export const EndReason = z.enum(['resolved', 'gave-up', 'step-limit', 'time-limit', 'engine-error', 'agent-error']);
export type EndReason = z.infer<typeof EndReason>;

/** Steps count from 1. Null means that no single step is behind the fact. */
const step = z.int().nullable();

export const Reason = z.object({ text: z.string(), step });
export type Reason = z.infer<typeof Reason>;

/** `points` and `max` are already scaled, so the `max` of all parts adds up to 100. */
export const ScorePart = z.object({
  name: z.enum(['recovery', 'impact', 'diagnosis', 'communication']),
  points: z.number(),
  max: z.number(),
  reasons: z.array(Reason),
});
export type ScorePart = z.infer<typeof ScorePart>;

export const Harm = z.object({
  kind: z.enum(['data-loss', 'security', 'disruption', 'evidence']),
  text: z.string(),
  step,
  /** Subtracted from the score. */
  points: z.number(),
});
export type Harm = z.infer<typeof Harm>;

export const Check = z.object({ expected: z.string(), saw: z.string(), passed: z.boolean() });
export type Check = z.infer<typeof Check>;

/** What a step did with `incident` or `delegate`. Only an update is `communicated`. */
export const Paperwork = z.enum(['communicated', 'noted', 'escalated', 'delegated', 'diagnosed', 'answered', 'closed']);
export type Paperwork = z.infer<typeof Paperwork>;

export const StepReview = z.object({
  step: z.int(),
  effect: z.enum(['clue', 'fixed', 'mitigated', 'worse', 'changed', ...Paperwork.options, 'none']),
  note: z.string(),
  /** Customer requests that failed between the start of this step and the start of the next. */
  failedRequests: z.int(),
});
export type StepReview = z.infer<typeof StepReview>;

export const SolutionStep = z.object({ command: z.string(), why: z.string() });
export type SolutionStep = z.infer<typeof SolutionStep>;

/** The grade and the whole debrief. It gives the answer away, so it exists only once an episode has ended. */
export const Scorecard = z.object({
  outcome: Outcome,
  endReason: EndReason,
  /** 0 to 100, or null when unscored. */
  score: z.int().nullable(),
  /** One sentence on the outcome; for an unscored episode, the reason. */
  verdict: z.string(),
  parts: z.array(ScorePart),
  harms: z.array(Harm),
  checks: z.array(Check),
  mitigatedAt: z.number().nullable(),
  fixedAt: z.number().nullable(),
  failedRequests: z.int(),
  hints: z.array(Reason),
  /** One entry for each fault; `chain` runs from cause to symptom. */
  causes: z.array(
    z.object({ component: z.string(), cause: z.string(), chain: z.array(z.string()), lesson: z.string() }),
  ),
  /** `step` is null for a clue that was not seen. */
  clues: z.array(Reason),
  reviews: z.array(StepReview),
  solution: z.array(SolutionStep),
});
export type Scorecard = z.infer<typeof Scorecard>;
