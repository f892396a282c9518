import { beforeAll, expect, it } from 'vitest';
import { testEndpoints } from '../src-main/api/models/inference.ts';
import { loadTest } from '../src-main/api/models/loadtest.ts';
import { Client } from '../src-main/api/testing/client.ts';
import { Rig } from '../src-main/api/testing/models.ts';
import { REAL_CLOCK } from '../src-main/inference/clock.ts';
import { CONTEXT_TOKENS, KEY, type LlamaServer, startLlamaServer } from './llama-server.ts';

let server: LlamaServer;

beforeAll(async () => {
  server = await startLlamaServer();
  return server.stop;
});

function connect(variables = {}) {
  const rig = new Rig(server, { HF_TOKEN: KEY, MODEL_NAME: 'tiny', ...variables });
  rig.workspace.inference.clock = REAL_CLOCK;
  return rig;
}

it('passes the test of an endpoint, but not with a wrong key', async () => {
  const [report] = await testEndpoints(connect().workspace);
  expect(report).toMatchObject({ ok: true, models: [{ id: 'tiny', contextTokens: CONTEXT_TOKENS }] });
  expect(report.checks.filter(({ passed }) => !passed)).toEqual([]);
  const [refused] = await testEndpoints(connect({ HF_TOKEN: 'wrong' }).workspace);
  expect(refused.checks.at(-1).detail).toContain('wants a valid key');
});

it.each(['chat', 'responses'])('plays an episode through the %s API', async (api) => {
  const rig = connect({ INFERENCE_API: api });
  const { scorecard, steps, trace, tokens } = await rig.play({ maxSteps: 3 });
  expect([scorecard.endReason, steps.length], scorecard.verdict).toEqual(['step-limit', 3]);
  expect(trace.calls.at(-1)).toMatchObject({ api, step: 3, reply: { toolCalls: [{ function: { name: 'run' } }] } });
  expect(tokens.estimated).toBe(false);
  const streamed = rig.activity.flatMap(({ progress }) => (progress.kind === 'reasoning' ? progress.text : []));
  expect(streamed.join('')).toMatch(/^[A-Z]+$/);
  expect(streamed.join('')).toBe(trace.calls.map(({ reply }) => reply?.reasoning).join(''));
});

it('learns the size of the window from an overflow, and plays on', async () => {
  const { scorecard, trace } = await connect({ INFERENCE_REASONING: 'none' }).play({ maxSteps: 16 });
  expect(scorecard.endReason, scorecard.verdict).toBe('step-limit');
  expect(trace.calls.at(-1)).toMatchObject({ options: { contextTokens: CONTEXT_TOKENS }, reply: { reasoning: '' } });
});

it("scores gibberish as the model's failure", async () => {
  const { outcome, scorecard } = await connect({ INFERENCE_TOOLS: 'text' }).play();
  expect([outcome, scorecard.verdict]).toEqual(['unsolved', expect.stringContaining('no usable action')]);
});

it("takes a team's step", async () => {
  const { steps, trace } = await connect().play({ agent: 'team:llm,llm,llm', drill: 'partition_basic', maxSteps: 1 });
  expect([steps[0].seat, trace.calls[0].role]).toEqual(['orchestrator', 'orchestrator']);
});

it('answers as the coach, and then as a judge', async () => {
  const client = new Client();
  client.workspace.inference.source = connect({ INFERENCE_REASONING: 'none' }).workspace.inference.source;
  const { id } = (await client.start()).summary;
  await client.run('df -h');
  await client.call('coach.ask', { id, question: 'What now?' });
  const { reply } = await client.call('calls.get', { id, index: (await client.call('calls.list', { id })).length - 1 });
  expect(reply.usage.estimated).toBe(false);
  expect(client.events.findLast(({ type }) => type === 'chat')).toMatchObject({
    from: 'model',
    text: reply.text.trim(),
  });
  await client.run('incident giveup');
  await client.call('judge.ask', { id, judge: 'senior' });
  expect(await client.call('judge.list', { id })).toMatchObject([{ judge: 'senior', model: 'tiny' }]);
});

it('carries a load test', async () => {
  const order = { slots: 'TL,ToolStorm,OnCall', duration: 2, configLabel: '', drill: 'process_recovery' };
  const { raw_turns, per_agent } = await loadTest(connect().workspace, {
    ...order,
    baseUrl: server.address,
    model: 'any',
  });
  const firsts = raw_turns.filter((turn) => turn.turn_index === 0);
  expect(firsts).toMatchObject(Array(3).fill({ http_status: 200, error: null }));
  expect(per_agent.TL.tokens_total).toBeGreaterThan(0);
});
