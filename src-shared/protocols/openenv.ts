// OpenEnv's envelopes, with CloudSRE's observation and state inside them.
import { z } from 'zod';
import { Seed } from '../drill.ts';
import { COMMAND_LINE_BYTES, OUTSIDE_STEPS, PERSON_NAME_CHARS, STEP_OUTPUT_BYTES } from '../limits.ts';
import { EndReason, Outcome } from '../scorecard.ts';

export const EpisodeId = z.string().min(1).max(255);

/** Other keys are ignored, and null stands for a key that is left out. */
export const Reset = z.object({
  task_id: z.string().max(200).nullish().describe('A tier, "auto", or the id of a drill'),
  seed: Seed.nullish(),
  episode_id: EpisodeId.nullish(),
  reward: z.enum(['shaped', 'final']).nullish(),
  max_steps: z.int().min(1).max(OUTSIDE_STEPS).nullish(),
  max_output: z.int().min(1).max(STEP_OUTPUT_BYTES).nullish().describe('Characters of output for each step'),
  auto_resolve: z.boolean().nullish().describe('If false, the client ends the drill with "incident resolve"'),
  player: z.string().trim().min(1).max(PERSON_NAME_CHARS).nullish().describe('What the history calls the client'),
});
export type Reset = z.infer<typeof Reset>;

export const Action = z.strictObject({
  command: z.string().max(COMMAND_LINE_BYTES).describe('A shell command line'),
  metadata: z.record(z.string(), z.unknown()).nullish(),
});
export type Action = z.infer<typeof Action>;

export const StepRequest = z.object({
  action: Action,
  episode_id: EpisodeId.nullish(),
  timeout_s: z.number().positive().nullish(),
  request_id: z.string().max(255).nullish(),
});

const Health = z.object({
  status: z.enum(['healthy', 'degraded', 'unhealthy', 'crashed']),
  degraded: z.boolean(),
  error: z.string().nullable(),
  error_rate: z.number(),
  latency_p95_ms: z.number(),
  requests_total: z.number(),
  cpu_percent: z.number(),
  memory_mb: z.number(),
});
export type Health = z.infer<typeof Health>;

export const PHASES = ['triage', 'investigation', 'mitigation', 'fix', 'verification'] as const;
const Phase = z.enum(PHASES);
export type Phase = z.infer<typeof Phase>;

export const Observation = z.object({
  alert: z.string(),
  scenario_id: z.string(),
  task_id: z.string(),
  command_output: z.string(),
  service_health: z.record(z.string(), Health),
  step_number: z.int(),
  max_steps: z.int(),
  phase: Phase,
  history: z.array(z.string()),
  feedback: z.string(),
  cascade_triggered: z.boolean(),
  cascade_alert: z.string(),
  metadata: z.object({
    episode_id: z.string(),
    recorded_as: z.string().describe('Its id in the history'),
    text: z.string().describe('The step as the llm agent would be shown it'),
    exit_code: z.int(),
    system_prompt: z.string().optional().describe('Only after a reset'),
    result: z
      .object({
        drill: z.string(),
        seed: z.int(),
        outcome: Outcome,
        score: z.int().nullable(),
        end_reason: EndReason,
        truncated: z.boolean(),
      })
      .optional()
      .describe('Only at the end'),
  }),
});
export type Observation = z.infer<typeof Observation>;

export const Result = z.object({ observation: Observation, reward: z.number(), done: z.boolean() });
export type Result = z.infer<typeof Result>;

export const State = z.object({
  episode_id: z.string().nullable(),
  step_count: z.int(),
  scenario_id: z.string(),
  task_id: z.string(),
  difficulty: z.number(),
  root_cause_service: z.string(),
  root_cause_description: z.string(),
  correct_fix: z.string(),
  is_resolved: z.boolean(),
  cumulative_reward: z.number(),
  steps_taken: z.int(),
  cascade_triggered: z.boolean(),
  cascade_resolved: z.boolean(),
  primary_fix_applied: z.boolean(),
  judge_persona: z.string(),
  tier: z.int(),
  curriculum_stats: z.record(z.string(), z.unknown()),
  current_phase: Phase,
  phases_visited: z.array(Phase),
  investigated_services: z.array(z.string()),
  fixes_attempted: z.array(z.string()),
});
export type State = z.infer<typeof State>;

export const Message = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('reset'), data: Reset.nullish() }),
  z.strictObject({ type: z.literal('step'), data: Action }),
  z.strictObject({ type: z.literal('state') }),
  z.strictObject({ type: z.literal('close') }),
  z.strictObject({ type: z.literal('mcp'), data: z.record(z.string(), z.unknown()) }),
]);
export type Message = z.infer<typeof Message>;
