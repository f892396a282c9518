import type { LoadSummary, LoadTurn, Profile, SlotSummary } from '#shared/loadtest.ts';
import type { Slot } from './slots.ts';

const LISTED_ERRORS = 3;

const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);
const per = (amount: number, base: number): number => (base > 0 ? amount / base : 0);
const goodOf = (turns: readonly LoadTurn[]): LoadTurn[] => turns.filter((turn) => turn.error === null);
const tokensOf = (turns: readonly LoadTurn[]): number => sum(goodOf(turns).map((turn) => turn.completion_tokens));

function percentile(values: readonly number[], share: number): number {
  const sorted = values.toSorted((a, b) => a - b);
  const rank = (sorted.length - 1) * share;
  const [below = 0, above = below] = sorted.slice(Math.floor(rank));
  return below + (above - below) * (rank % 1);
}

function countsOf(turns: readonly LoadTurn[]): Pick<LoadSummary, 'turns_total' | 'turns_ok' | 'turns_err'> {
  const { length } = goodOf(turns);
  return { turns_total: turns.length, turns_ok: length, turns_err: turns.length - length };
}

function slotSummary(profile: Profile, turns: readonly LoadTurn[], seconds: number): SlotSummary {
  const good = goodOf(turns);
  const tokens = tokensOf(turns);
  const totals = { profile, ...countsOf(turns), tokens_total: tokens };
  if (good.length === 0)
    return { ...totals, errors: turns.slice(0, LISTED_ERRORS).flatMap(({ error }) => error ?? []) };
  const durations = good.map((turn) => turn.duration_secs);
  return {
    ...totals,
    tokens_per_turn_mean: tokens / good.length,
    turn_duration_p50: percentile(durations, 0.5),
    turn_duration_p95: percentile(durations, 0.95),
    tps_per_call_mean: sum(good.map((turn) => per(turn.completion_tokens, turn.duration_secs))) / good.length,
    throughput_tps_window: per(tokens, seconds),
  };
}

export function summarise(
  slots: readonly Slot[],
  turns: LoadTurn[],
  run: Pick<LoadSummary, 'started_at' | 'completed_at' | 'duration_secs' | 'config_label'>,
): LoadSummary {
  const bySlot = Map.groupBy(turns, (turn) => turn.agent);
  const each = slots.map(({ label, profile }) => [
    label,
    slotSummary(profile, bySlot.get(label) ?? [], run.duration_secs),
  ]);
  return {
    ...run,
    n_agents: slots.length,
    per_agent: Object.fromEntries(each),
    aggregate_tokens: tokensOf(turns),
    aggregate_tps_window: per(tokensOf(turns), run.duration_secs),
    ...countsOf(turns),
    raw_turns: turns,
  };
}
