import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { Connection } from '#shared/endpoints.ts';
import { temporaryFolder } from '../../history/testing/samples.ts';
import { settingsFrom } from '../../inference/environment.ts';
import { mockEndpoint, runs, says, sends } from '../../inference/testing/mock-endpoint.ts';
import { Api } from '../api.ts';
import { Client } from '../testing/client.ts';

const KEY = 'first-secret-0123456789';
const SLOW = { timeout: 60_000, interval: 20 };
const LIST = sends(200, { data: [{ id: 'small', max_model_len: 8192 }, { id: 'large' }] });
const ANSWER = sends(200, {
  choices: [{ message: { content: 'Done.' }, finish_reason: 'stop' }],
  usage: { prompt_tokens: 100, completion_tokens: 20 },
});
const hangs = () => {};

function newKeyring() {
  const [secret, iv] = [randomBytes(32), randomBytes(16)];
  const through = (cipher, bytes) => Buffer.concat([cipher.update(bytes), cipher.final()]);
  return {
    seal: (text) => through(createCipheriv('aes-256-cbc', secret, iv), Buffer.from(text)),
    open: (sealed) => through(createDecipheriv('aes-256-cbc', secret, iv), sealed).toString(),
  };
}

/** One run of the app, with no environment but `variables`. */
function launch({ folder = temporaryFolder(), keyring = newKeyring(), variables = {} } = {}) {
  const client = new Client(folder, (workspace) => {
    workspace.inference.source = () => settingsFrom(variables);
    return new Api(workspace, keyring);
  });
  const trial = (draft, place = 'main') => ({
    place,
    draft: { model: 'small', ...draft },
    connection: Connection.parse({}),
  });
  return Object.assign(client, {
    keyring,
    save: (main, more = {}) => client.call('endpoints.save', { main: { model: 'small', ...main }, ...more }),
    list: (draft, place?) => client.call('endpoints.models', trial(draft, place)),
    test: (draft) => client.call('endpoints.test', trial(draft)),
    problem: async () => (await client.call('agents.list', {})).find(({ name }) => name === 'llm').problem,
    ended: (method) =>
      vi.waitFor(async () => {
        const job = await client.call(method, {});
        expect(job.state).not.toBe('running');
        return job;
      }, SLOW),
  });
}

const keysSeenBy = ({ requests }) => requests.map(({ headers }) => headers.authorization);

const filesWith = (folder, text) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && readFileSync(join(entry.parentPath, entry.name)).includes(text))
    .map(({ name }) => name);

describe('saving', () => {
  test('llm is ready once an endpoint is saved, and saving contacts nothing', async () => {
    const [app, mock] = [launch(), await mockEndpoint(LIST)];
    expect(await app.problem()).toBe('No LLM endpoint is set. Set one in Settings.');
    const { saved } = await app.save({ address: `${mock.address}/chat/completions` });
    expect(saved.main).toEqual({ address: mock.address, model: 'small', keyState: 'none' });
    expect(await app.problem()).toBeNull();
    expect((await app.call('endpoints.remove', {})).saved).toBeNull();
    expect(await app.problem()).toContain('No LLM endpoint');
    expect(mock.requests).toEqual([]);
  });

  test('the environment applies until one is saved, and is shown without its key', async () => {
    const { address } = await mockEndpoint(LIST);
    const app = launch({ variables: { API_BASE_URL: `${address}?key=${KEY}`, HF_TOKEN: KEY, MODEL_NAME: 'm' } });
    expect(await app.call('endpoints.get', {})).toEqual({
      saved: null,
      environment: { address, model: 'm' },
      hasKeyring: true,
    });
    expect(await app.problem()).toBeNull();
  });

  test('a wrong environment is explained, and does not spoil a saved endpoint', async () => {
    const { address } = await mockEndpoint(LIST);
    const app = launch({ variables: { API_BASE_URL: address, INFERENCE_CONCURRENCY: 'many' } });
    expect((await app.save({ address })).environment.problem).toContain('INFERENCE_CONCURRENCY is wrong');
    expect(await app.problem()).toBeNull();
  });

  test.each([
    [(address) => ({ address: address.replace('http', 'ftp') }), 'An endpoint is an address'],
    [() => ({ address: `sk-${KEY}` }), 'looks like a key'],
    [(address) => ({ address: `${address}?api_key=${KEY}` }), 'must hold no key'],
    [(address) => ({ address, key: `${KEY} more` }), 'no spaces'],
    [(address) => ({ address, key: KEY, model: null }), 'Choose a model'],
  ])('bad input %# is refused, and not repeated', async (draftAt, reason) => {
    const [app, { address }] = [launch(), await mockEndpoint(LIST)];
    const message = await app.save(draftAt(address)).catch((error) => error.message);
    expect(message).toContain(reason);
    expect(message).not.toContain(KEY);
    expect((await app.call('endpoints.get', {})).saved).toBeNull();
  });
});

describe('a key', () => {
  test('outlasts a restart and other changes, and is in no file or answer', async () => {
    const [first, mock] = [launch(), await mockEndpoint(LIST)];
    const { address } = mock;
    await first.save({ address, key: ` ${KEY}\n` });
    const second = launch(first);
    const view = await second.save({ address, model: 'large' });
    expect(view.saved.main.keyState).toBe('sealed');
    await second.list({ address });
    expect(keysSeenBy(mock)).toEqual([`Bearer ${KEY}`]);
    expect(JSON.stringify([view, await second.call('settings.get', {})])).not.toContain(KEY);
    expect(filesWith(first.folder, address)).not.toEqual([]);
    expect(filesWith(first.folder, KEY)).toEqual([]);
  });

  test.each([newKeyring(), null])('goes to no other address, and a new address drops it (%#)', async (keyring) => {
    const [app, own, other] = [launch({ keyring }), await mockEndpoint(LIST), await mockEndpoint(LIST)];
    await app.save({ address: own.address, key: KEY }, { fallback: { address: other.address, model: null } });
    await app.list({ address: other.address });
    await app.list({ address: other.address }, 'fallback');
    await app.save({ address: other.address });
    await app.list({ address: other.address });
    expect((await app.save({ address: own.address })).saved.main.keyState).toBe('none');
    await app.list({ address: own.address });
    expect([...keysSeenBy(other), ...keysSeenBy(own)]).toEqual([undefined, undefined, undefined, undefined]);
  });

  test('can be forgotten', async () => {
    const [app, { address }] = [launch(), await mockEndpoint(LIST)];
    await app.save({ address, key: KEY });
    expect((await app.save({ address, key: null })).saved.main.keyState).toBe('none');
  });

  test('with no keyring, lasts one run; then it is asked for, or comes from the environment', async () => {
    const [first, mock] = [launch({ keyring: null }), await mockEndpoint(LIST)];
    const { address } = mock;
    await first.save({ address, key: KEY });
    expect(await first.save({ address })).toMatchObject({
      hasKeyring: false,
      saved: { main: { keyState: 'this-run' } },
    });
    await first.list({ address });
    expect(filesWith(first.folder, KEY)).toEqual([]);
    expect(await launch(first).problem()).toContain('Enter it again in Settings');
    const third = launch({ ...first, variables: { OPENAI_BASE_URL: address, OPENAI_API_KEY: 'from-outside' } });
    expect(await third.problem()).toBeNull();
    await third.list({ address });
    expect(keysSeenBy(mock)).toEqual([`Bearer ${KEY}`, 'Bearer from-outside']);
  });

  test('that another keyring sealed is asked for again', async () => {
    const [first, { address }] = [launch(), await mockEndpoint(LIST)];
    await first.save({ address, key: KEY });
    expect((await launch({ folder: first.folder }).call('endpoints.get', {})).saved.main.keyState).toBe('lost');
  });
});

describe('trying an endpoint', () => {
  test('a test lists the models and says what is wrong, without the key', async () => {
    const { address } = await mockEndpoint(LIST, sends(401, { error: { message: `Incorrect key ${KEY}` } }));
    const report = await launch().test({ address, key: KEY });
    expect(report).toMatchObject({ ok: false, models: [{ id: 'small', contextTokens: 8192 }, { id: 'large' }] });
    expect(report.checks[1].detail).toContain('Incorrect key [key]');
  });

  test('a test that hangs can be cancelled', async () => {
    const [app, mock] = [launch(), await mockEndpoint(LIST, hangs)];
    const report = app.test({ address: mock.address });
    await vi.waitFor(() => expect(mock.requests).toHaveLength(2), SLOW);
    await app.call('endpoints.cancel', { place: 'main' });
    expect((await report).ok).toBe(false);
  });
});

test('an evaluation uses the saved endpoint, with its key, options and the model for each drill', async () => {
  const [app, mock] = [launch(), await mockEndpoint(runs('true'), says('No idea.'))];
  const more = { drillModels: { process_recovery: 'large' }, options: { temperature: 0.25 } };
  await app.save({ address: mock.address, key: KEY }, more);
  await app.call('evaluation.start', { agents: ['llm'], drills: 'process_recovery', firstSeed: 1, seeds: 1 });
  expect((await app.ended('evaluation.get')).state).toBe('done');
  expect(mock.requests[0]).toMatchObject({
    headers: { authorization: `Bearer ${KEY}` },
    body: { model: 'large', temperature: 0.25 },
  });
  expect(filesWith(app.folder, KEY)).toEqual([]);
}, 90_000);

describe('the load test', () => {
  const plan = { slots: [{ role: 'TL', count: 2 }], duration: 30 };

  test('needs an endpoint, and a slot', async () => {
    await expect(launch().call('loadtest.start', plan)).rejects.toThrow('No LLM endpoint is set');
    await expect(launch().call('loadtest.start', { ...plan, slots: [] })).rejects.toThrow('at least one role');
  });

  test('runs against the saved endpoint, and sums it up', async () => {
    const [app, mock] = [launch(), await mockEndpoint(ANSWER, sends(500, { error: { message: `No room ${KEY}` } }))];
    await app.save({ address: mock.address, key: KEY });
    await app.call('loadtest.start', plan);
    expect(await app.ended('loadtest.get')).toMatchObject({
      order: { endpoint: mock.address, model: 'small' },
      progress: { ok: 1, failed: 1, lastError: expect.stringContaining('No room [key]') },
      value: { cutShort: false, summary: { n_agents: 2, aggregate_tokens: 20 } },
    });
    expect(keysSeenBy(mock)).toEqual([`Bearer ${KEY}`, `Bearer ${KEY}`]);
  });

  test('runs once at a time, and when cancelled keeps what it has', async () => {
    const [app, mock] = [launch(), await mockEndpoint(ANSWER, hangs)];
    await app.save({ address: mock.address });
    await app.call('loadtest.start', plan);
    await expect(app.call('loadtest.start', plan)).rejects.toThrow('already running');
    await vi.waitFor(() => expect(app.pushes.at(-1).job.progress.ok).toBe(1), SLOW);
    await app.call('loadtest.cancel', {});
    expect(app.pushes.at(-1).job.value).toMatchObject({ cutShort: true, summary: { turns_total: 1 } });
  });
});
