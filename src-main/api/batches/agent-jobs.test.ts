import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { RESOURCES } from '../places.ts';
import { Client, DRILL } from '../testing/client.ts';

const SHIPPED = join(RESOURCES, 'policies/ppo.json');
const EVALUATION = { agents: ['idle'], drills: DRILL, firstSeed: 1, seeds: 1 };
const TRAINING = { algorithm: 'a2c', drills: DRILL, minutes: 0.001, seed: 1 };

function policyFile(client, name) {
  mkdirSync(join(client.folder, 'policies'), { recursive: true });
  return join(client.folder, 'policies', `${name}.json`);
}

function ended(client, kind) {
  return vi.waitUntil(
    async () => {
      const job = await client.call(`${kind}.get`, {});
      return job.state !== 'running' && job;
    },
    { timeout: 60_000 },
  );
}

test('an agent whose policy is outdated says so, and cannot be evaluated', async () => {
  const client = new Client();
  const old = { ...JSON.parse(readFileSync(SHIPPED, 'utf8')), version: 'old' };
  writeFileSync(policyFile(client, 'ppo'), JSON.stringify(old));
  const agents = await client.call('agents.list', {});
  expect(agents.find(({ name }) => name === 'ppo').problem).toMatch(/ppo.json is outdated/);
  expect(agents.find(({ name }) => name === 'a2c').problem).toBeNull();
  await expect(client.call('evaluation.start', { ...EVALUATION, agents: ['ppo'] })).rejects.toThrow(/is outdated/);
});

test('the window cannot name a file, an unknown agent or an unknown drill', async () => {
  const client = new Client();
  const drills = join(client.folder, 'drill.yaml');
  const refusals = [
    ['evaluation.start', { ...EVALUATION, drills }, /Only the command line takes a file/],
    ['training.start', { ...TRAINING, drills }, /Only the command line takes a file/],
    ['evaluation.start', { ...EVALUATION, drills: 'shopp' }, /There is no drill "shopp"/],
    ['evaluation.start', { ...EVALUATION, agents: ['ppo:../mine'] }, /There is no agent/],
    ['evaluation.start', { ...EVALUATION, firstSeed: 2 ** 32 - 1, seeds: 2 }, /No seed is larger/],
    ['training.start', { ...TRAINING, name: '../mine' }, /cannot name a policy/],
    ['policies.delete', { name: '../mine' }, /You have no policy/],
  ];
  for (const [method, request, message] of refusals)
    await expect(client.call(method, request)).rejects.toThrow(message);
  expect(client.pushes).toEqual([]);
});

test('one evaluation runs at a time, and a cancelled one makes room', async () => {
  const client = new Client();
  await client.call('evaluation.start', { ...EVALUATION, seeds: 1000 });
  await expect(client.call('evaluation.start', EVALUATION)).rejects.toThrow(/already running/);
  await client.call('evaluation.cancel', {});
  expect(client.pushes.at(-1)).toMatchObject({ kind: 'evaluation', job: { state: 'cancelled' } });
  await client.call('evaluation.start', EVALUATION);
  expect(await ended(client, 'evaluation')).toMatchObject({ state: 'done', progress: { done: 1, total: 1 } });
});

test('a deleted policy leaves the leaderboard, but not while it is being evaluated', async () => {
  const client = new Client();
  copyFileSync(SHIPPED, policyFile(client, 'mine'));
  await client.call('evaluation.start', { ...EVALUATION, agents: ['ppo:mine', 'idle'] });
  await expect(client.call('policies.delete', { name: 'mine' })).rejects.toThrow(/being evaluated/);
  await ended(client, 'evaluation');
  expect(await client.call('agents.leaderboard', {})).toHaveLength(2);
  await client.call('policies.delete', { name: 'mine' });
  expect(await client.call('agents.leaderboard', {})).toMatchObject([{ agent: 'idle', drills: 1 }]);
});

test('a policy whose name was taken while it trained is saved under a free one', async () => {
  const client = new Client();
  await client.call('training.start', { ...TRAINING, name: 'mine' });
  writeFileSync(policyFile(client, 'mine'), 'theirs');
  expect(await ended(client, 'training')).toMatchObject({ state: 'done', value: { agent: 'a2c:a2c-1' } });
  expect(readdirSync(join(client.folder, 'policies')).sort()).toEqual(['a2c-1.json', 'mine.json']);
  expect(readFileSync(policyFile(client, 'mine'), 'utf8')).toBe('theirs');
});
