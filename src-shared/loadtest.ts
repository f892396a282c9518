import { z } from 'zod';
import type { Job } from './jobs.ts';
import { LOAD_TEST_SLOTS } from './limits.ts';

// Other people's scripts read this JSON, so its names must stay as they are.

export interface Profile {
  name: string;
  cadence_secs: number;
  max_tokens: number;
  tool_overhead_tokens: number;
  enable_thinking: boolean;
  user_prompt: string;
}

export interface LoadTurn {
  agent: string;
  turn_index: number;
  started_at: number;
  duration_secs: number;
  prompt_tokens: number;
  completion_tokens: number;
  finish_reason: string;
  /** 0 where no reply came. */
  http_status: number;
  error: string | null;
}

interface Counts {
  turns_total: number;
  turns_ok: number;
  turns_err: number;
}

interface Rates {
  tokens_per_turn_mean: number;
  turn_duration_p50: number;
  turn_duration_p95: number;
  tps_per_call_mean: number;
  throughput_tps_window: number;
}

/** A slot with no good turn has errors in place of rates. */
export type SlotSummary = Counts & { profile: Profile; tokens_total: number } & (Rates | { errors: string[] });

export interface LoadSummary extends Counts {
  started_at: number;
  completed_at: number;
  duration_secs: number;
  n_agents: number;
  per_agent: Record<string, SlotSummary>;
  aggregate_tokens: number;
  aggregate_tps_window: number;
  raw_turns: LoadTurn[];
  config_label: string;
}

export interface LoadOrder {
  /** Such as `TL,Dev` or `2xResearch,1xDev`. */
  slots: string;
  baseUrl: string;
  model: string;
  /** In seconds. */
  duration: number;
  configLabel: string;
  /** What the role OnCall plays. */
  drill: string;
}

export const DRILL_ROLE = 'OnCall';
export const USUAL_LOAD_DRILL = 'cascading_db_failure';

const profile = (
  name: string,
  cadence: number,
  limit: number,
  overhead: number,
  thinks: boolean,
  ask: string,
): Profile => ({
  name,
  cadence_secs: cadence,
  max_tokens: limit,
  tool_overhead_tokens: overhead,
  enable_thinking: thinks,
  user_prompt: ask,
});

export const PROFILES: readonly Profile[] = [
  profile('TL', 120, 1500, 400, true, 'Review the design of this code in a few paragraphs, and name its main risks.'),
  profile(
    'Dev',
    0,
    8000,
    15_000,
    true,
    'Implement a cache with expiry for this module, with its error handling and tests.',
  ),
  profile('QA', 60, 2500, 5000, true, 'A test of this code fails now and then. Find the cause, and propose a fix.'),
  profile(
    'Research',
    0,
    5000,
    8000,
    true,
    'Write a synthesis of these sources: where they agree, and where they differ.',
  ),
  profile('ToolStorm', 0, 500, 800, false, 'Acknowledge this result in one sentence.'),
  profile(DRILL_ROLE, 0, 4096, 0, true, "The llm agent's prompts, step by step through a drill."),
];

/** A load test from the window. It names no server, since it runs against the endpoint that is set. */
export const LoadPlan = z.object({
  slots: z
    .array(z.object({ role: z.enum(PROFILES.map(({ name }) => name)), count: z.int().min(1) }))
    .min(1, 'Give at least one role a slot.')
    .refine(
      (slots) => slots.reduce((sum, { count }) => sum + count, 0) <= LOAD_TEST_SLOTS,
      `The limit is ${LOAD_TEST_SLOTS} slots.`,
    ),
  /** In seconds. */
  duration: z.int().min(1).max(86_400),
});
export type LoadPlan = z.infer<typeof LoadPlan>;

/** A test that is cancelled still has a result, for the time so far. */
export interface LoadResult {
  summary: Omit<LoadSummary, 'raw_turns'>;
  cutShort: boolean;
}

export type LoadJob = Job<
  LoadPlan & { endpoint: string; model: string },
  { seconds: number; ok: number; failed: number; lastError: string | null },
  LoadResult
>;
