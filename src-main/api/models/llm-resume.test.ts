import { expect, it } from 'vitest';
import { stepsOf } from '#shared/events.ts';
import { settingsFrom } from '../../inference/environment.ts';
import { mockEndpoint, runs } from '../../inference/testing/mock-endpoint.ts';
import { Client, DRILL } from '../testing/client.ts';

const HANGS = () => {};
const PATIENTLY = { timeout: 60_000 };

function connect({ address }, folder?) {
  const client = new Client(folder);
  client.workspace.inference.source = () => settingsFrom({ API_BASE_URL: address, MODEL_NAME: 'usual' });
  return client;
}

const play = (client) => client.call('episode.direct', { id: client.id, order: 'play', speed: 16 });

it('resumes a watched model at the call that was interrupted, and asks no earlier turn again', async () => {
  const mock = await mockEndpoint(runs('hostname'), runs('uptime'), HANGS, runs('incident resolve'));
  const left = connect(mock);
  const order = { drill: DRILL, mode: 'practice', seed: 7, lineup: { solo: 'llm' } };
  left.id = (await left.call('episode.start', order)).summary.id;
  await play(left);
  await expect.poll(() => mock.requests.length, PATIENTLY).toBe(3);
  await left.api.close();

  const again = connect(mock, left.folder);
  const { crew, summary } = await again.resume(left.id);
  expect([crew.status, summary.steps, mock.requests.length]).toEqual(['paused', 2, 3]);
  await play(again);
  await expect.poll(() => again.events.some(({ type }) => type === 'end'), PATIENTLY).toBe(true);

  expect(mock.requests).toHaveLength(4);
  expect(mock.requests[3].body).toEqual(mock.requests[2].body);
  const { events } = await again.call('history.get', { id: again.id });
  expect(stepsOf(events).map(({ command }) => command)).toEqual(['hostname', 'uptime', 'incident resolve']);
  const { tokens } = JSON.parse((await again.call('history.export', { id: again.id, format: 'json' })).text);
  expect(tokens).toMatchObject({ promptTokens: 300, completionTokens: 60 });
});
