import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { linesOf, resultOf } from '#shared/match-verdict.ts';
import { enlist } from '../testing/agents.ts';
import { Client, DRILL } from '../testing/client.ts';

beforeEach(() => void vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] }));
afterEach(() => void vi.useRealTimers());

const pass = (ms = 600_000) => vi.advanceTimersByTimeAsync(ms);
const solo = (name) => ({ kind: 'lineup', lineup: { solo: name } });
const start = (client, a, b, rest = { seed: 7 }) =>
  client.call('match.start', { drill: DRILL, contestants: [a, b], ...rest });

async function play(client, a, b, rest) {
  const { id } = await start(client, a, b, rest);
  await pass();
  return client.call('match.get', { id });
}

it('plays both sides at once in separate worlds, and compares them line by line', async () => {
  const client = new Client();
  const { id } = await start(client, { kind: 'script', text: 'touch mine\nls' }, solo('reference'));
  await pass(2000);
  expect((await client.call('match.get', { id })).summary.sides.map(({ steps }) => steps)).toEqual([1, 1]);
  await pass();
  const match = await client.call('match.get', { id });
  expect(resultOf(match.summary)).toMatchObject({ result: 'win', winner: 1 });
  expect(linesOf(match)).toContainEqual({ label: 'Outcome', values: ['Unsolved', 'Solved'], better: 1 });
  expect(linesOf(match).find(({ label }) => label === 'Steps').better).toBe(null);
  expect(match.records.map(({ events }) => events.findLast(({ type }) => type === 'progress')?.share)).toEqual([
    undefined,
    1,
  ]);
  expect(await client.call('match.list', { limit: 5 })).toEqual([match.summary]);
});

it('gives a person one resolve, lets them come back later, and leaves their progress alone', async () => {
  const client = new Client();
  const { summary } = await play(client, solo('person'), solo('reference'));
  expect(resultOf(summary).result).toBe('unfinished');
  await client.api.close();
  const again = new Client(client.folder);
  await again.resume(summary.sides[0].id);
  await again.send('incident resolve');
  await pass();
  expect(resultOf((await again.call('match.get', { id: summary.id })).summary).winner).toBe(1);
  expect((await again.call('drills.list', {})).drills.find(({ id }) => id === DRILL).attempts).toBe(0);
});

it('keeps a person from playing for the other side', async () => {
  const client = new Client();
  client.id = (await start(client, solo('person'), solo('reference'))).sides[1].id;
  await expect(client.send('incident giveup')).rejects.toThrow('An agent has');
  await expect(client.call('episode.direct', { id: client.id, order: 'take' })).rejects.toThrow('not in a match');
});

it('lets the other side finish after a crash, and scores neither', async () => {
  enlist('fragile', () => ({ act: () => Promise.reject(new Error('out of memory')) }));
  const match = await play(new Client(), solo('fragile'), solo('reference'));
  expect(match.summary.sides.map(({ outcome }) => outcome)).toEqual(['unscored', 'solved']);
  expect(resultOf(match.summary)).toEqual({ result: 'unscored', winner: null, text: 'No result: fragile broke down.' });
  expect(linesOf(match).filter(({ better }) => better !== null)).toEqual([]);
});

it('tells two of one name apart, and scores no match that was left early', async () => {
  const client = new Client();
  const { id, sides } = await start(client, solo('reference'), solo('reference'));
  await client.call('episode.leave', { id: sides[1].id });
  await pass();
  expect(resultOf((await client.call('match.get', { id })).summary).text).toContain(
    'before reference (B) had finished',
  );
});

it('takes a stored episode with its seed, and no episode of another', async () => {
  const client = new Client();
  const [, earlier] = (await play(client, solo('idle'), solo('reference'))).summary.sides;
  const stored = { kind: 'episode', id: earlier.id };
  expect(await client.call('match.rivals', { drill: DRILL })).toContainEqual(earlier);
  const match = await play(client, stored, solo('reference'), {});
  expect([match.stored, resultOf(match.summary).result]).toEqual([[true, false], 'tie']);
  await expect(start(client, solo('idle'), stored, { seed: 8 })).rejects.toThrow(`not of ${DRILL} with seed 8`);
  await client.call('history.delete', { ids: [earlier.id] });
  expect(await client.call('match.list', { limit: 5 })).toEqual([]);
});

it('stores nothing if either side cannot be had', async () => {
  const client = new Client();
  await expect(start(client, solo('reference'), solo('hal'))).rejects.toThrow('There is no agent "hal"');
  expect((await client.call('history.list', { limit: 5 })).total).toBe(0);
});
