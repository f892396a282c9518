import type { Prompt } from '#shared/inference.ts';
import type { LoadOrder, LoadSummary, LoadTurn } from '#shared/loadtest.ts';
import type { Clock } from '../clock.ts';
import { backoffMs } from '../retries.ts';
import { measure, type Target } from './request.ts';
import type { Slot } from './slots.ts';
import { summarise } from './summary.ts';

/** It never runs out. */
export type Prompts = Iterator<Prompt, never> | AsyncIterator<Prompt, never>;

export interface LoadTest extends Pick<LoadOrder, 'model' | 'duration' | 'configLabel'> {
  target: Target;
  slots: readonly (Slot & { prompts: Prompts })[];
}

export interface LoadWatch {
  onTurn?(turn: LoadTurn): void;
  /** Drops the requests in flight, and sums up the time so far. */
  signal?: AbortSignal;
}

function bodyOf(model: string, { profile }: Slot, { messages, tools }: Prompt): object {
  return {
    model,
    messages,
    max_tokens: profile.max_tokens,
    ...(tools.length > 0 && { tools, tool_choice: 'required' }),
    ...(!profile.enable_thinking && { chat_template_kwargs: { enable_thinking: false } }),
  };
}

export async function runLoadTest(
  test: LoadTest,
  clock: Clock,
  { onTurn, signal }: LoadWatch = {},
): Promise<LoadSummary> {
  const { target, model, duration, slots } = test;
  // A drill's prompts take a moment to make, which is not the server's time.
  const ready = await Promise.all(slots.map(async (slot) => ({ slot, first: (await slot.prompts.next()).value })));
  const began = clock.now();
  const deadline = began + duration * 1000;
  const turns: LoadTurn[] = [];

  async function keepBusy({ slot, first }: (typeof ready)[number]): Promise<void> {
    let failures = 0;
    for (let index = 0, prompt = first; clock.now() < deadline; index++) {
      const sentAt = clock.now();
      const answer = await measure(target, bodyOf(model, slot, prompt), clock, signal);
      if (signal?.aborted) return;
      const timing = { started_at: sentAt / 1000, duration_secs: (clock.now() - sentAt) / 1000 };
      const turn = { agent: slot.label, turn_index: index, ...timing, ...answer };
      turns.push(turn);
      onTurn?.(turn);
      failures = answer.error === null ? 0 : failures + 1;
      const dueAt = sentAt + Math.max(slot.profile.cadence_secs * 1000, failures > 0 ? backoffMs(failures - 1) : 0);
      if (dueAt >= deadline) return;
      prompt = (await slot.prompts.next()).value;
      if (dueAt > clock.now()) await clock.sleep(dueAt - clock.now(), signal).catch(() => {});
    }
  }

  await Promise.all(ready.map(keepBusy));
  const ended = clock.now();
  return summarise(slots, turns, {
    started_at: began / 1000,
    completed_at: ended / 1000,
    duration_secs: signal?.aborted ? Math.min(duration, (ended - began) / 1000) : duration,
    config_label: test.configLabel,
  });
}
