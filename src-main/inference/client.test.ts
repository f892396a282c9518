import { expect, it, onTestFinished, vi } from 'vitest';
import { ModelOptions } from '#shared/inference.ts';
import { Client } from './client.ts';
import { ProcessLimiter } from './limiter.ts';
import { testEndpoint } from './probe.ts';
import { Endpoint } from './settings.ts';
import { FakeClock } from './testing/fake-clock.ts';
import {
  chunk,
  LOADING,
  mockEndpoint,
  replies,
  runs,
  says,
  sendEvents,
  sends,
  streams,
} from './testing/mock-endpoint.ts';

const TOOL = { type: 'function', function: { name: 'run', description: '', parameters: {} } };
const CALL = { id: 'c1', type: 'function', function: { name: 'run', arguments: '{}' } };

function connect({ address }, fields = {}) {
  const plumbing = { clock: new FakeClock(), limiter: new ProcessLimiter() };
  const endpoint = Endpoint.parse({ address, ...fields });
  const client = new Client({ endpoint, fallback: null }, plumbing);
  const told = [];
  const ask = async ({ options = {}, tell = (each) => told.push(each), signal = undefined, ...rest } = {}) => {
    const question = { model: 'm', messages: [{ role: 'user', content: 'Hi' }], tools: [], ...rest };
    return (await client.complete({ ...question, options: ModelOptions.parse(options) }, { tell, signal })).call;
  };
  const heard = (kind) => told.flatMap((each) => (each.kind === kind ? each.text : [])).join('');
  return { ask, heard, clock: plumbing.clock, test: (model) => testEndpoint(endpoint, model, plumbing) };
}

it.each([
  ['reasoning', replies([{ reasoning: 'Hm' }, { reasoning: 'm.' }, { content: 'a < b' }])],
  ['reasoning_content', replies([{ reasoning_content: 'Hmm.' }, { content: 'a <' }, { content: ' b' }])],
  ['tags in pieces', says('<thi', 'nk>Hmm.</', 'think>a <', ' b')],
  ['no stream', sends(200, { choices: [{ message: { content: 'a < b', reasoning: 'Hmm.' } }] })],
])('streams text and reasoning apart: %s', async (_, answer) => {
  const { ask, heard } = connect(await mockEndpoint(answer));
  expect((await ask()).reply).toMatchObject({ text: 'a < b', reasoning: 'Hmm.', finishReason: 'stop' });
  expect([heard('text'), heard('reasoning')]).toEqual(['a < b', 'Hmm.']);
});

it('honours Retry-After in seconds and as a date, and gives up on one beyond its patience', async () => {
  const limited = (after) => sends(429, { error: { message: 'Slow down' } }, { 'retry-after': after });
  const mock = await mockEndpoint(limited('90'), limited('Thu, 01 Jan 2026 00:01:37 GMT'), says('Hi'), limited('9000'));
  const { ask, clock } = connect(mock);
  expect((await ask()).retries.map(({ waitedMs }) => waitedMs)).toEqual([90_000, 7000]);
  expect((await ask()).error.kind).toBe('rate-limit');
  expect(clock.sleeps).toEqual([90_000, 7000]);
});

it('gives up on a stream that stalls, and keeps nothing of it', async () => {
  const mock = await mockEndpoint((response) => sendEvents(response, [chunk({ content: 'Stuck' })]), says('Whole'));
  const { ask, clock } = connect(mock);
  const call = await ask({ tell: ({ text }) => text === 'Stuck' && clock.ringAlarms() });
  expect(call).toMatchObject({ reply: { text: 'Whole' }, retries: [{ kind: 'silent' }] });
});

it('cancels in a stream, in a wait and in the queue, and frees the slot', async () => {
  const mock = await mockEndpoint(LOADING, (response) => sendEvents(response, [chunk({ content: 'And' })]), says('Hi'));
  const { ask } = connect(mock, { concurrency: 1 });
  const [waiting, streaming, queued] = [1, 2, 3].map(() => new AbortController());
  const first = await ask({ signal: waiting.signal, tell: ({ kind }) => kind === 'waiting' && waiting.abort() });
  const second = ask({ signal: streaming.signal });
  await vi.waitFor(() => expect(mock.requests).toHaveLength(2), { timeout: 60_000 });
  setImmediate(() => queued.abort());
  const third = await ask({ signal: queued.signal });
  streaming.abort();
  expect([first, await second, third].map(({ error }) => error.kind)).toEqual(Array(3).fill('cancelled'));
  expect([(await ask()).reply.text, mock.requests.length]).toEqual(['Hi', 3]);
});

it("sends nothing from OpenAI's variables to another server, and follows no redirect", async () => {
  vi.stubEnv('OPENAI_API_KEY', 'sk-ambient').stubEnv('OPENAI_CUSTOM_HEADERS', 'x-secret: ambient');
  vi.stubEnv('OPENAI_ORG_ID', 'ambient');
  onTestFinished(() => void vi.unstubAllEnvs());
  const elsewhere = await mockEndpoint(says('Hi'));
  const mock = await mockEndpoint(sends(307, {}, { location: elsewhere.address }));
  expect((await connect({ address: `${mock.address}?cid=1` }).ask()).error.status).toBe(307);
  expect(mock.requests[0].url).toBe('/v1/chat/completions?cid=1');
  expect(JSON.stringify(mock.requests[0].headers)).not.toMatch(/ambient|authorization/);
  expect(elsewhere.requests).toEqual([]);
});

it('renames the token limit for a model that asks for that', async () => {
  const message = "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.";
  const mock = await mockEndpoint(sends(400, { error: { message } }), says('Hi'));
  await connect(mock).ask({ options: { reasoning: 'none' } });
  const [first, second] = mock.requests.map(({ body }) => body);
  expect(first).toMatchObject({ max_tokens: 4096, chat_template_kwargs: { enable_thinking: false } });
  expect(second).toMatchObject({ max_completion_tokens: 4096, reasoning_effort: 'none' });
  expect(second).not.toHaveProperty('chat_template_kwargs');
});

it('turns to the Responses API for a model that asks for it, and stays there', async () => {
  const message = 'Function tools with reasoning_effort are not supported here. Please use /v1/responses instead.';
  const output = [{ type: 'function_call', call_id: 'c1', ...CALL.function }];
  const mock = await mockEndpoint(
    sends(400, { error: { message } }),
    streams(
      { type: 'response.reasoning_summary_text.delta', delta: 'Hmm.' },
      { type: 'response.output_text.delta', delta: 'Looking.' },
      { type: 'response.completed', response: { output, usage: { input_tokens: 7, output_tokens: 3 } } },
    ),
  );
  const { ask } = connect(mock);
  const messages = [
    { role: 'assistant', content: '', tool_calls: [CALL] },
    { role: 'tool', tool_call_id: 'c1', content: 'done' },
  ];
  expect(await ask({ messages, tools: [TOOL], options: { reasoning: 'low' } })).toMatchObject({
    api: 'responses',
    reply: { text: 'Looking.', reasoning: 'Hmm.', toolCalls: [CALL], usage: { promptTokens: 7, completionTokens: 3 } },
  });
  expect(mock.requests[1].body).toMatchObject({
    input: [output[0], { type: 'function_call_output', call_id: 'c1', output: 'done' }],
    tools: [{ type: 'function', name: 'run' }],
    reasoning: { effort: 'low' },
    store: false,
  });
  await ask();
  expect(mock.requests.map(({ url }) => url)).toEqual(['/v1/chat/completions', '/v1/responses', '/v1/responses']);
});

const LIST = sends(200, { data: [{ id: 'tiny', meta: { n_ctx: 4096 } }] });

it('tests an endpoint, and lists its models', async () => {
  const report = await connect(await mockEndpoint(LIST, says('Hi'), runs('ls'))).test(null);
  expect(report).toMatchObject({ ok: true, models: [{ id: 'tiny', contextTokens: 4096 }] });
  expect(report.checks.map(({ passed }) => passed)).toEqual([true, true, true]);
});

it.each([
  [[LIST, sends(401, { error: { message: 'Invalid API Key' } })], false, 'wants a valid key'],
  [[LIST, sends(404, { error: { message: 'model "m" not found' } })], false, 'does not know this model'],
  [[LOADING], false, 'Loading model'],
  [[sends(200, '<html><title>Sign in</title></html>')], false, 'a web page: Sign in'],
  [[LIST, says('Hi')], true, 'plain-text mode'],
])('says what is wrong with an endpoint: %#', async (answers, ok, detail) => {
  const { test, clock } = connect(await mockEndpoint(...answers));
  const report = await test('m');
  expect([report.ok, report.checks.at(-1).detail, clock.sleeps]).toEqual([ok, expect.stringContaining(detail), []]);
});
