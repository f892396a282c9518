import { expect, it } from 'vitest';
import { promptOf } from '#shared/inference.ts';
import { resultOf } from '#shared/match-verdict.ts';
import {
  callDeltas,
  chunk,
  mockEndpoint,
  replies,
  runs,
  says,
  sends,
  streams,
} from '../../inference/testing/mock-endpoint.ts';
import { contestantNamed, playMatch } from '../playing/arena.ts';
import { exportEpisodes } from '../testing/exports.ts';
import { Rig } from '../testing/models.ts';

const RESOLVE = runs('incident resolve');

it('solves a drill, with every call traced as it was sent', async () => {
  const solution = (await new Rig(await mockEndpoint()).play({ agent: 'reference' })).steps.map(
    ({ command }) => command,
  );
  const mock = await mockEndpoint(...solution.map((command) => runs(command)), RESOLVE);
  const rig = new Rig(mock, { INFERENCE_TEMPERATURE: '0.1', INFERENCE_REASONING: 'low' });
  const { outcome, steps, trace, tokens } = await rig.play({ agent: 'llm:qwen3:8b' });
  expect(outcome).toBe('solved');
  expect(steps[0]).toMatchObject({ actor: 'llm:qwen3:8b', reasoning: 'To see.' });
  expect(mock.requests).toMatchObject(trace.calls.map((call) => ({ body: promptOf(trace, call) })));
  expect(mock.requests[0].body).toMatchObject({ model: 'qwen3:8b', temperature: 0.1, reasoning_effort: 'low' });
  expect(trace.calls).toMatchObject(
    steps.map(({ step }) => ({ step, options: { temperature: 0.1, reasoning: 'low' } })),
  );
  expect([trace.messages.length, trace.tools.length]).toEqual([2 * steps.length, 1]);
  expect(tokens).toEqual({ promptTokens: 100 * steps.length, completionTokens: 20 * steps.length, estimated: false });
});

it.each([
  ['A look.\n```bash\n$ df -h\n```\nThen more.', 'df -h'],
  ['```sh\ncat <<END\na\nEND\n```', 'cat <<END\na\nEND'],
  ['Perhaps ```rm```.</think>\n```\nuptime\n```', 'uptime'],
  ['<tool_call>{"name": "run", "arguments": {"command": "id"}}</tool_call>', 'id'],
  ['```json\n{"command": "id"}\n```', 'id'],
  ['```sh\necho \'{"command": "id"}\'\n```', 'echo \'{"command": "id"}\''],
])('reads plain text: %j', async (text, command) => {
  const mock = await mockEndpoint(says(text));
  const { steps } = await new Rig(mock, { INFERENCE_TOOLS: 'text' }).play({ maxSteps: 1 });
  expect(steps[0].command).toBe(command);
  expect(mock.requests[0].body).not.toHaveProperty('tools');
});

it.each([
  'registry.ollama.ai/library/gemma:2b does not support tools',
  'tool_choice="required" requires --tool-call-parser to be set',
])('turns to plain text after: %s', async (message) => {
  const mock = await mockEndpoint(sends(400, { error: { message } }), says('```\nid\n```'));
  const { steps, trace } = await new Rig(mock).play({ maxSteps: 2 });
  expect(steps).toHaveLength(2);
  expect(trace.calls.map(({ options }) => options.tools)).toEqual(['required', 'text', 'text']);
});

it('notices a server that silently cuts the prompt, and sends less', async () => {
  const mock = await mockEndpoint((response, request) => {
    const usage = { prompt_tokens: Math.min(4096, Math.ceil(sizeOf(request) / 3)), completion_tokens: 9 };
    streams(chunk({ content: '```\nseq 1500\n```' }, 'stop'), { usage })(response, request);
  });
  const sizeOf = ({ body }) => JSON.stringify(body.messages).length;
  await new Rig(mock).play({ maxSteps: 12 });
  expect(mock.requests.slice(-6).filter((request) => sizeOf(request) > 3 * 4096)).toEqual([]);
});

it("seats a team, each with its own model, role and context, and tells nobody the drill's id", async () => {
  const mock = await mockEndpoint(
    runs('echo private'),
    runs('delegate netops Check the links'),
    runs('delegate orchestrator All up'),
    RESOLVE,
  );
  const rig = new Rig(mock, { NETOPS_MODEL: 'net', SPLIT_BRAIN_MODEL: 'big' });
  const { trace } = await rig.play({ agent: 'team:llm,llm,heuristic', drill: 'cascading_deadlock' });
  expect(trace.calls.map(({ step, role, model }) => [step, role, model])).toEqual([
    [1, 'orchestrator', 'big'],
    [2, 'orchestrator', 'big'],
    [3, 'netops', 'net'],
    [4, 'orchestrator', 'big'],
  ]);
  const [, , ofNetops, last] = mock.requests.map(({ body }) => JSON.stringify(body.messages));
  expect(ofNetops).toContain('You are netops, the network engineer');
  expect(ofNetops.match(/Check the links|private/g)).toEqual(['Check the links']);
  expect(last).toContain('Message from netops: All up');
  expect(JSON.stringify(mock.requests)).not.toContain('cascading_deadlock');
});

it('loses a match by giving no action', async () => {
  const { workspace } = new Rig(await mockEndpoint(says('No idea.')));
  const sides = ['llm:mute', 'reference'].map((name) => contestantNamed(workspace, name));
  const { summary } = await playMatch(workspace, workspace.library.drill('process_recovery', 1), 1, sides);
  expect(resultOf(summary)).toMatchObject({ result: 'win', winner: 1 });
});

it('keeps escapes and markup from a model as text', async () => {
  const given = JSON.stringify({ reason: '\x1b[2J<img src=x> **Now**', command: 'id' });
  const rig = new Rig(await mockEndpoint(replies(callDeltas(given)), says('<script>\x9b2J')));
  const { id, steps } = await rig.play();
  expect(steps[0].reasoning).toBe('<img src=x> **Now**');
  expect(exportEpisodes(rig.workspace, [id], 'md')).not.toMatch(/[\x1b\x9b]|(?<!\\)<(img|script)/);
  expect(exportEpisodes(rig.workspace, [id], 'json')).not.toMatch(/[\x1b\x9b]/);
});

it('never has more calls open than the limit, with ten episodes at once', async () => {
  const waiting = [];
  let isHolding = true;
  const mock = await mockEndpoint((...all) => (isHolding ? waiting.push(all) : runs('id')(...all)));
  const rig = new Rig(mock, { INFERENCE_CONCURRENCY: '3' });
  const episodes = Promise.all(Array.from({ length: 10 }, () => rig.play({ maxSteps: 2 })));
  await expect.poll(() => waiting.length, { timeout: 60_000 }).toBe(3);
  isHolding = false;
  for (const all of waiting) runs('id')(...all);
  await episodes;
  expect([mock.peak, mock.requests.length]).toEqual([3, 20]);
});

it('traces a call that is cancelled, and runs nothing', async () => {
  const stop = new AbortController();
  const episode = await new Rig(await mockEndpoint(() => stop.abort())).play({ signal: stop.signal });
  expect(episode).toMatchObject({ steps: [], scorecard: null, trace: { calls: [{ error: { kind: 'cancelled' } }] } });
});

it('refuses to play with no endpoint or no model, and stores nothing', async () => {
  const rig = new Rig(await mockEndpoint(), { MODEL_NAME: '' });
  await expect(rig.play()).rejects.toThrow('No model is chosen');
  rig.workspace.inference.source = () => null;
  await expect(rig.play()).rejects.toThrow('No LLM endpoint is set');
  expect(rig.workspace.history.list({ limit: 1 }).total).toBe(0);
});
