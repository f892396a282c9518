import { expect, it } from 'vitest';
import { parseSlots } from '../../inference/loadtest/slots.ts';
import { LOADING, mockEndpoint, sends } from '../../inference/testing/mock-endpoint.ts';
import { Rig } from '../testing/models.ts';
import { loadTest } from './loadtest.ts';

const DONE = sends(200, { choices: [{ finish_reason: 'stop' }], usage: { prompt_tokens: 7, completion_tokens: 60 } });

/** Each request takes the next of `seconds`, or the last. */
async function measure(slots, duration, seconds, answer = DONE) {
  const mock = await mockEndpoint((...all) => {
    rig.clock.elapsed += 1000 * seconds[Math.min(mock.requests.length, seconds.length) - 1];
    answer(...all);
  });
  const rig = new Rig(await mockEndpoint(), { HF_TOKEN: 'for-another-server' });
  const order = { slots, duration, baseUrl: mock.address, model: 'any', configLabel: 'np2', drill: 'process_recovery' };
  const summary = await loadTest(rig.workspace, order);
  const starts = summary.raw_turns.map((turn) => turn.started_at - summary.started_at);
  return { summary, starts, requests: mock.requests, bodies: mock.requests.map(({ body }) => body) };
}

it('gives each slot a label of its own', () => {
  const labels = (text) => parseSlots(text).map(({ label }) => label);
  expect(labels('2xResearch,1xDev')).toEqual(['Research-1', 'Research-2', 'Dev']);
  expect(labels('Dev, QA,Dev')).toEqual(['Dev-1', 'QA', 'Dev-2']);
  expect(() => labels('Boss')).toThrow('TL, Dev, QA, Research, ToolStorm, OnCall');
  expect(() => labels('0xDev')).toThrow('at least one');
  expect(() => labels('99999999999xDev')).toThrow('limit');
});

it('keeps the cadence from the start of a request, lets the last one finish, and sums up', async () => {
  const { summary, starts, requests } = await measure('QA', 150, [10, 70, 30]);
  expect(starts).toEqual([0, 60, 130]);
  expect(summary).toEqual({
    started_at: summary.completed_at - 160,
    completed_at: expect.any(Number),
    duration_secs: 150,
    n_agents: 1,
    per_agent: {
      QA: {
        profile: {
          name: 'QA',
          cadence_secs: 60,
          max_tokens: 2500,
          tool_overhead_tokens: 5000,
          enable_thinking: true,
          user_prompt: expect.any(String),
        },
        turns_total: 3,
        turns_ok: 3,
        turns_err: 0,
        tokens_total: 180,
        tokens_per_turn_mean: 60,
        turn_duration_p50: 30,
        turn_duration_p95: expect.closeTo(66),
        tps_per_call_mean: expect.closeTo((6 + 6 / 7 + 2) / 3),
        throughput_tps_window: 1.2,
      },
    },
    aggregate_tokens: 180,
    aggregate_tps_window: 1.2,
    turns_total: 3,
    turns_ok: 3,
    turns_err: 0,
    raw_turns: [10, 70, 30].map((seconds, index) => ({
      agent: 'QA',
      turn_index: index,
      started_at: expect.any(Number),
      duration_secs: seconds,
      prompt_tokens: 7,
      completion_tokens: 60,
      finish_reason: 'stop',
      http_status: 200,
      error: null,
    })),
    config_label: 'np2',
  });
  expect(requests[0].headers).not.toHaveProperty('authorization');
});

it('sends other text from each slot on each turn', async () => {
  const { bodies } = await measure('2xToolStorm', 6, [1]);
  expect(bodies[0]).toMatchObject({ max_tokens: 500, chat_template_kwargs: { enable_thinking: false } });
  expect(bodies[0].messages[0].content.length).toBeGreaterThan(3200);
  expect(new Set(bodies.map(({ messages }) => messages[0].content.slice(0, 24))).size).toBe(bodies.length);
});

it('records failures, and leaves a failing server time', async () => {
  const { summary, starts } = await measure('Dev', 40, [0], LOADING);
  expect(starts).toEqual([0, 1, 3, 7, 15, 30]);
  expect(summary.raw_turns[0]).toMatchObject({ finish_reason: 'error', http_status: 503 });
  expect(Object.keys(summary.per_agent.Dev).join(' ')).toBe(
    'profile turns_total turns_ok turns_err tokens_total errors',
  );
  expect(summary.per_agent.Dev.errors).toEqual(Array(3).fill(expect.stringContaining('Loading model')));
  const dropped = await measure('Dev', 1, [0], (response) => response.destroy());
  expect(dropped.summary.raw_turns).toMatchObject([{ http_status: 0, finish_reason: 'error' }]);
});

it("sends a drill's growing prompts, and then begins another episode", async () => {
  const { bodies } = await measure('OnCall', 25, [1]);
  expect(bodies.slice(0, 3).map(({ messages }) => messages.length)).toEqual([2, 4, 6]);
  expect(bodies[0].tools[0].function.name).toBe('run');
  expect(new Set(bodies.map(({ messages }) => messages[0].content)).size).toBeGreaterThan(1);
});
