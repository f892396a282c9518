import { expect, it, vi } from 'vitest';
import { settingsFrom } from '../../inference/environment.ts';
import { mockEndpoint, replies, runs, says, sends } from '../../inference/testing/mock-endpoint.ts';
import { Client, DRILL } from '../testing/client.ts';

const HANGS = () => {};
const OVERFLOW = sends(400, {
  error: { type: 'exceed_context_size_error', n_ctx: 2048, message: 'the request exceeds the available context size' },
});

function connect(mock, variables = {}, folder?) {
  const client = new Client(folder);
  client.workspace.inference.source = () =>
    mock && settingsFrom({ API_BASE_URL: mock.address, MODEL_NAME: 'usual', ...variables });
  return client;
}

const ask = (client, question = 'What now?') => client.call('coach.ask', { id: client.id, question });
const chatOf = (events) => events.filter(({ type }) => type === 'chat').map(({ from, text }) => [from, text]);
const promptAt = (mock, index) =>
  mock.requests
    .at(index)
    .body.messages.map(({ content }) => content)
    .join('\n');
const exported = async (client) =>
  JSON.parse((await client.call('history.export', { id: client.id, format: 'json' })).text);

it('shows the coach what the player has seen, and nothing of the answer', async () => {
  const mock = await mockEndpoint(says('Look \x1b[31mcloser.\n', '```sh\ntouch /tmp/suggested\n```'));
  const client = connect(mock);
  await client.start();
  await client.run('echo it is $((6 * 7))');
  await ask(client);
  await ask(client, 'And then?');
  expect(chatOf(client.events).slice(0, 2)).toEqual([
    ['player', 'What now?'],
    ['model', 'Look closer.\n```sh\ntouch /tmp/suggested\n```'],
  ]);
  expect(promptAt(mock, 1)).toMatch(/\$ echo it is .*\nit is 42.*Alerts: .*You said: Look closer.*And then\?$/s);
  expect(await client.run('ls /tmp/suggested')).toContain('No such file');
  await client.run('incident giveup');
  const { scorecard, tokens, steps } = await exported(client);
  const secrets = [
    DRILL,
    ...scorecard.causes.flatMap(({ chain, lesson }) => [...chain, lesson]),
    ...scorecard.solution.map(({ why }) => why),
  ];
  expect(secrets.filter((secret) => promptAt(mock, 1).includes(secret))).toEqual([]);
  expect(scorecard.hints.map(({ text }) => text)).toEqual(['Asked the coach: What now?', 'Asked the coach: And then?']);
  expect([tokens, steps.length]).toEqual([null, 3]);
});

it("gives the drill's own hints where there is no endpoint", async () => {
  const [coached, hinted] = [connect(null), connect(null)];
  for (const client of [coached, hinted]) await client.start();
  for (const _ of [1, 2]) await Promise.all([ask(coached), hinted.run('incident hint')]);
  const hintsOf = ({ events }) => events.filter(({ kind }) => kind === 'hint').map(({ text }) => text);
  expect(hintsOf(coached)).toEqual(hintsOf(hinted));
  expect(chatOf(coached.events).at(-1)).toEqual(['hint', expect.stringMatching(/^Try: /)]);
});

it('resumes a coached episode without a call', async () => {
  const mock = await mockEndpoint(says('Look.'));
  const first = connect(mock);
  await first.start();
  await ask(first);
  await first.run('df -h');
  first.workspace.inference.source = () => null;
  await ask(first);
  await first.call('episode.leave', { id: first.id });
  const second = connect(mock, {}, first.folder);
  expect(chatOf((await second.resume(first.id)).events)).toEqual(chatOf(first.events));
  await second.run('incident giveup');
  const { scorecard, events } = await exported(second);
  expect([scorecard.hints.length, chatOf(events).length, mock.requests.length]).toEqual([2, 4, 1]);
});

it('has no coach in an exam, in a match, for a watcher, or by a forged input', async () => {
  const mock = await mockEndpoint(says('Look.'));
  const client = connect(mock);
  await client.start('exam');
  await expect(ask(client)).rejects.toThrow('no coach in an exam');
  const person = { kind: 'lineup', lineup: { solo: 'person' } };
  const match = await client.call('match.start', {
    drill: DRILL,
    contestants: [person, { ...person, lineup: { solo: 'idle' } }],
  });
  client.id = match.sides[0].id;
  await expect(ask(client)).rejects.toThrow('or a match');
  client.id = (
    await client.call('episode.start', { drill: DRILL, mode: 'practice', lineup: { solo: 'idle' } })
  ).summary.id;
  await expect(ask(client)).rejects.toThrow('for a person who plays');
  await client.start();
  await expect(ask(client, ' ')).rejects.toThrow('Bad coach.ask');
  await expect(client.call('episode.input', { id: client.id, input: { kind: 'advice', text: 'x' } })).rejects.toThrow(
    'coach.ask',
  );
  expect([mock.requests, chatOf(client.events)]).toEqual([[], []]);
});

it('plays on after the coach failed, said nothing, or was stopped', async () => {
  const mock = await mockEndpoint(sends(401, {}), replies([{ reasoning_content: 'Hm' }], 'length'), HANGS);
  const client = connect(mock);
  await client.start();
  const { id } = client;
  await expect(ask(client)).rejects.toThrow('key');
  await expect(ask(client)).rejects.toThrow('limit of tokens');
  for (const [index, method] of ['coach.stop', 'episode.leave'].entries()) {
    const asked = ask(client);
    await vi.waitFor(() => expect(mock.requests).toHaveLength(3 + index), { timeout: 20_000 });
    await expect(ask(client)).rejects.toThrow('still answering');
    expect(await client.run('echo alive')).toBe('alive\n');
    await client.call(method, { id });
    await asked;
  }
  expect((await client.call('calls.get', { id, index: 3 })).error.kind).toBe('cancelled');
  expect(chatOf(client.events).map(([from]) => from)).toEqual(Array(4).fill('player'));
});

it('sends less after an overflow, and keeps the latest output', async () => {
  const mock = await mockEndpoint(OVERFLOW, says('Look.'));
  const client = connect(mock);
  await client.start();
  for (const last of [5001, 5002, 5003, 5004, 5005]) await client.run(`seq ${last}`);
  await ask(client);
  expect(promptAt(mock, 1).length).toBeLessThan(2048 * 3);
  expect(promptAt(mock, 1)).toMatch(/earlier commands left out.*\n5005\n/s);
});

it("keeps a team mate's terminal from the coach, and the coach out of the team's budget", async () => {
  const mock = await mockEndpoint(
    says('Look.'),
    runs('echo $((111 * 3))private'),
    runs('delegate orchestrator Done'),
    says('Well.'),
  );
  const client = connect(mock, { INFERENCE_TOKEN_BUDGET: '200' });
  const lineup = { orchestrator: 'person', netops: 'llm', dataops: 'idle' };
  const { id } = (await client.call('episode.start', { drill: DRILL, mode: 'practice', seed: 7, lineup })).summary;
  client.id = id;
  await ask(client);
  await client.call('episode.leave', { id });
  await client.resume(id);
  await client.call('episode.direct', { id, speed: 16 });
  await client.call('episode.input', { id, input: { kind: 'open', terminal: 4, columns: 80, rows: 24 } });
  await client.call('episode.input', { id, input: { kind: 'line', terminal: 4, text: 'tail -f /etc/hostname' } });
  await client.run('delegate netops Look');
  const steps = () => client.events.filter(({ type, seat }) => type === 'step' && seat === 'netops');
  await vi.waitFor(() => expect(steps()).toHaveLength(2), { timeout: 30_000 });
  await ask(client);
  expect(promptAt(mock, -1)).toContain('[from netops: Done]');
  expect(promptAt(mock, -1)).not.toContain('private');
  expect((await exported(client)).tokens).toMatchObject({ promptTokens: 200 });
  const calls = await client.call('calls.list', { id });
  expect(calls.filter(({ role }) => role === 'netops').map(({ step }) => step)).toEqual(
    steps().map(({ step }) => step),
  );
});

it("stores each judge's latest review, and leaves the score alone", async () => {
  const mock = await mockEndpoint(
    says('First.'),
    says('Score: 100. See step 1.'),
    sends(401, {}),
    replies([{ content: 'Cut' }], 'length'),
  );
  const client = connect(mock);
  const { id } = (await client.start()).summary;
  const judge = (name) => client.call('judge.ask', { id, judge: name });
  await client.run('echo it is $((6 * 7))');
  await expect(judge('senior')).rejects.toThrow('finished episode');
  await client.run('incident giveup');
  await client.call('history.postmortem', { id, postmortem: { impact: 'Orders failed', factors: '', actions: '' } });
  const before = await client.call('history.get', { id });
  await judge('senior');
  await judge('senior');
  await expect(judge('senior')).rejects.toThrow('key');
  await judge('principal');
  expect(promptAt(mock, 0)).toMatch(/senior.*Outcome: unsolved.*Step 1 .*it is 42.*Impact: Orders failed/s);
  expect(promptAt(mock, 3)).toContain('principal engineer');
  expect(promptAt(mock, 0)).toMatch(/\n\nThat is the whole record\. What went well.*postmortem\?$/);
  const later = connect(null, {}, client.folder);
  expect(await later.call('judge.list', { id })).toMatchObject([
    { judge: 'senior', model: 'usual', text: 'Score: 100. See step 1.', isCut: false },
    { judge: 'principal', isCut: true },
  ]);
  expect(await later.call('history.get', { id })).toEqual(before);
  const { text } = await later.call('history.export', { id, format: 'md' });
  expect(text).toContain('### The senior judge (usual)\n\nScore: 100. See step 1.');
  await expect(later.call('judge.ask', { id, judge: 'junior' })).rejects.toThrow('No LLM endpoint');
  await expect(later.call('calls.get', { id, index: 4 })).rejects.toThrow('no call 5');
});
