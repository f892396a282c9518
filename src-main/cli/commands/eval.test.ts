import { expect, test, vi } from 'vitest';
import { isHeldOut } from '#engine/drills/split.ts';
import { drillNamed } from '#engine/testing/drills.ts';
import { Brownout } from '../testing/brownout.ts';

const DRILLS = ['--drills', 'process_recovery,nginx_misconfiguration'];
const keys = (report) => report.results.map(({ drill, seed, repeat }) => `${drill} ${seed} ${repeat}`);

test('compares two agents on the same episodes, and ranks them', async () => {
  const brownout = new Brownout();
  const report = await brownout.json(['eval', '--agent', 'reference', '--agent', 'idle', ...DRILLS, '--seeds', '1-2']);
  expect(report).toMatchObject({
    episodes: 4,
    solved: 4,
    unscored: 0,
    meanScore: 100,
    comparison: { pairs: 4, wins: 4 },
  });

  // A run under other limits is no part of the ranking.
  const cut = await brownout.json(['eval', '--agent', 'reference', ...DRILLS, '--seeds', '1', '--max-steps', '1']);
  expect(cut).toMatchObject({ solved: 0, meanSteps: 1 });
  expect(await brownout.json(['leaderboard'])).toMatchObject([
    { agent: 'reference', episodes: 4, solveRate: 1 },
    { agent: 'idle', episodes: 4, solveRate: 0 },
  ]);
});

test('shards share the episodes out, with none left and none twice', async () => {
  const brownout = new Brownout();
  const shard = (part: string) =>
    brownout.json(['eval', '--agent', 'idle', ...DRILLS, '--seeds', '1-2', '--repeats', '2', '--shard', part]);
  const played = [...keys(await shard('1/3')), ...keys(await shard('2/3')), ...keys(await shard('3/3'))];
  expect([played.length, new Set(played).size]).toEqual([8, 8]);
});

test('holds whole kinds of fault out of the train split', async () => {
  const brownout = new Brownout();
  const kindsIn = async (split: string) => {
    const { results } = await brownout.json([
      'eval',
      '--agent',
      'idle',
      '--drills',
      'single-host',
      '--seeds',
      '1',
      '--split',
      split,
    ]);
    return results.map(({ drill }) => drillNamed(drill).faults.some(({ kind }) => isHeldOut(kind)));
  };
  expect(new Set(await kindsIn('train'))).toEqual(new Set([false]));
  expect(new Set(await kindsIn('test'))).toEqual(new Set([true]));
});

test('goes on after an interruption without playing anything again', async () => {
  const brownout = new Brownout();
  const command = ['eval', '--agent', 'reference', ...DRILLS, '--seeds', '1-25', '--threads', '1'];
  const running = brownout.start(command);
  await vi.waitFor(async () => expect(await brownout.json(['leaderboard'])).toHaveLength(1), { timeout: 60_000 });
  running.child.kill('SIGINT');
  expect([await running.status, running.stderr]).toEqual([1, expect.stringContaining('The same command goes on')]);

  const report = await brownout.json(command);
  expect(report).toMatchObject({ episodes: 50, solved: 50 });
  expect(report.resumed).toBeGreaterThan(0);
  // At most the one that was under way had been started before.
  expect((await brownout.json(['history', '--limit', '100'])).length).toBeLessThanOrEqual(51);
});

test.each([
  [['--agent', 'refrence'], 'The nearest are: reference'],
  [['--agent', 'idle', '--drills', 'nowhere'], 'There is no drill "nowhere"'],
  [['--agent', 'idle', '--shard', '3/2'], 'There is no shard 3 of 2'],
  [['--agent', 'idle', '--seeds', '1-9000', '--repeats', '999'], 'the limit is 1000000'],
])('refuses %j before it plays anything', async (args, message) => {
  const brownout = new Brownout();
  expect(await brownout.run(['eval', ...args])).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  expect(await brownout.json(['history'])).toEqual([]);
});
