import { expect, test, vi } from 'vitest';
import { stepsOf } from '#shared/events.ts';
import { verifyStored } from '../classroom/verify.ts';
import { Client, DRILL } from '../testing/client.ts';
import { logUpTo } from './fork-point.ts';
import { runEpisode } from './run.ts';

const commandsOf = async (client: Client, id: string) =>
  stepsOf((await client.call('history.get', { id })).events).map(({ command }) => command);

async function fork(client: Client, id: string, step: number, lineup?: { solo: string }) {
  const record = await client.call('episode.fork', { id, step, lineup });
  client.id = record.summary.id;
  return record;
}

test('a fork has the world of that step, resumes, and counts towards no best score', async () => {
  const client = new Client();
  const parent = (await client.start()).summary.id;
  for (const line of ['echo a >> ~/x', 'echo a >> ~/x', 'rm ~/x']) await client.run(line);
  await client.call('episode.leave', { id: parent });

  const { summary } = await fork(client, parent, 1);
  expect(summary).toMatchObject({ fork: { parent, step: 1 }, steps: 1, state: 'live' });
  expect(await client.run('cat ~/x')).toBe('a\n');
  await client.call('episode.leave', { id: summary.id });
  await client.resume(summary.id);
  await client.run('incident giveup');

  expect(await commandsOf(client, summary.id)).toEqual(['echo a >> ~/x', 'cat ~/x', 'incident giveup']);
  expect(await commandsOf(client, parent)).toHaveLength(3);
  expect(client.workspace.history.progress().get(DRILL)).toMatchObject({ attempts: 1, bestScore: null });
  await expect(fork(client, summary.id, 3)).rejects.toThrow('up to step 2');
  expect(verifyStored(client.workspace, summary.id).verification).toBe('genuine');
  const { records } = await client.call('history.compare', { ids: [parent, summary.id] });
  expect(records.map((record) => record.summary.id)).toEqual([parent, summary.id]);
});

test('a person takes over from an agent, and hands a fork of that to another', async () => {
  const client = new Client();
  const { id } = await runEpisode(client.workspace, {
    drill: 'first_page',
    seed: 1,
    root: false,
    player: { agent: 'heuristic' },
  });
  const taken = await fork(client, id, 1);
  expect(await client.run('[ -t 1 ] && echo a terminal')).toBe('a terminal\n');
  await client.call('episode.leave', { id: taken.summary.id });

  const handed = (await fork(client, taken.summary.id, 2, { solo: 'reference' })).summary.id;
  await client.call('episode.direct', { id: handed, speed: 16 });
  await vi.waitFor(() => expect(client.events.at(-1)?.type).toBe('end'), { timeout: 60_000 });
  const { summary, events } = await client.call('history.get', { id: handed });
  expect(summary.outcome).toBe('solved');
  expect(verifyStored(client.workspace, handed).verification).toBe('genuine');
  const later = (await client.start()).summary.id;
  const sibling = (await fork(client, id, 0)).summary.id;
  const { episodes } = await client.call('history.list', { source: 'single', byFamily: true, limit: 9 });
  expect(episodes.map((episode) => episode.id)).toEqual([later, id, taken.summary.id, handed, sibling]);
  expect(stepsOf(events)[2]).toMatchObject({ actor: 'reference', command: expect.stringContaining('investigating') });
});

test('an exam cannot be forked for its solution before it has ended', async () => {
  const client = new Client();
  const { id } = (await client.start('exam')).summary;
  await expect(fork(client, id, 0)).rejects.toThrow('only once it has ended');
  await client.run('incident giveup');
  expect((await fork(client, id, 0)).summary.mode).toBe('exam');
});

test('a parent that simulates differently says at which step, and leaves no fork', async () => {
  const client = new Client();
  const { id } = (await client.start()).summary;
  for (const line of ['true', 'echo real', 'true']) await client.run(line);
  const { history } = client.workspace;
  const stored = history.get(id);
  for (const event of stored.record.events) if (event.type === 'output' && event.step === 2) event.text = 'fake\n';
  vi.spyOn(history, 'get').mockReturnValueOnce(stored);
  await expect(fork(client, id, 3)).rejects.toThrow('differently from step 2');
  expect(history.list({ limit: 9 }).total).toBe(1);
});

test('a step that runs on in another terminal does not bring later steps into the fork', async () => {
  const client = new Client();
  const { id } = (await client.start()).summary;
  await client.call('episode.input', { id, input: { kind: 'open', terminal: 2, columns: 80, rows: 24 } });
  await client.call('episode.input', { id, input: { kind: 'line', terminal: 2, text: 'read answer' } });
  await vi.waitFor(() => expect(client.events.filter((event) => event.type === 'prompt').length).toBeGreaterThan(1));
  await client.run('echo later');
  await client.run('incident giveup');
  const { events } = await client.call('history.get', { id });
  const typed = logUpTo(events, 1).flatMap((event) =>
    event.type === 'input' && event.input.kind === 'line' ? event.input.text : [],
  );
  expect(typed).toEqual(['read answer']);
});
