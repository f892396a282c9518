import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Brownout } from '../testing/brownout.ts';

const ARENA = ['arena', 'process_recovery'];

test('an agent scores in the arena what it scores alone, and a stored episode sets the seed', async () => {
  const brownout = new Brownout();
  const alone = await brownout.json(['run', 'process_recovery', '--agent', 'heuristic', '--seed', '7']);
  const match = await brownout.json([...ARENA, 'heuristic', `episode:${alone.id.slice(0, 8)}`]);
  expect(match).toMatchObject({ seed: 7, result: 'tie', winner: null });
  expect(match.lines.filter(({ values: [a, b] }) => a !== b)).toEqual([]);
  expect(match.contestants[1]).toMatchObject({ side: 'B', episode: alone.id, score: alone.score });
});

test('a team beats a script', async () => {
  const { status, stdout } = await new Brownout().run([...ARENA, 'script:-', 'team'], 'uptime\n');
  expect(status).toBe(0);
  expect(stdout).toMatch(/Outcome +Unsolved +Solved \*.*team wins, \d+ to \d+\./s);
});

test('a contestant that cannot be had is named, and nothing is stored', async () => {
  const brownout = new Brownout();
  mkdirSync(join(brownout.folder, 'data/policies'), { recursive: true });
  writeFileSync(join(brownout.folder, 'data/policies/torn.json'), '{');
  for (const name of ['hal', 'ppo:torn', 'script:missing.sh', 'episode:ffff']) {
    const { status, stdout, stderr } = await brownout.run([...ARENA, 'reference', name]);
    expect([status > 0, stdout]).toEqual([true, '']);
    expect(stderr).toContain(name.split(':').at(-1));
  }
  expect(await brownout.json(['history'])).toEqual([]);
});
