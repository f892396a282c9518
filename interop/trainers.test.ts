import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it, vi } from 'vitest';
import { preparePython } from '../scripts/setup/python.js';
import { Workspace } from '../src-main/api/workspace.ts';
import { pythonWith } from './python.ts';

vi.setConfig({ testTimeout: 1_800_000 });
beforeAll(() => preparePython('trainers'), 1_800_000);

async function trainers() {
  const python = await pythonWith('trainers');
  await python.installBrownout();
  const json = async (program, ...args) => JSON.parse((await python.run(program, args)).stdout);
  async function lastLineOf(script) {
    const { stdout } = await python.run('python', ['-m', script]);
    const line = stdout.trim().split('\n').at(-1);
    console.log(script, line);
    return JSON.parse(line);
  }
  function stored() {
    const workspace = new Workspace(python.home);
    const { episodes } = workspace.history.list({ limit: 100 });
    workspace.close();
    return episodes;
  }
  return { ...python, json, lastLineOf, stored };
}

it("Stable-Baselines3's PPO learns on BrownoutDiscrete-v0", async () => {
  const { before, after } = await (await trainers()).lastLineOf('train_ppo');
  expect(after).toBeGreaterThan(before + 0.2);
});

it('TRL takes a GRPO step, whose episodes are in the history', async () => {
  const { lastLineOf, stored } = await trainers();
  const { steps, toolCalls, weightsMoved } = await lastLineOf('train_grpo');
  expect({ steps, weightsMoved }).toEqual({ steps: 1, weightsMoved: true });
  expect(toolCalls).toBeGreaterThan(0);
  expect(stored().filter(({ score }) => score !== null).length).toBeGreaterThan(1);
});

it('two Ray workers give the same scores as one process, in one history', async () => {
  const { json, stored } = await trainers();
  const order = ['--agent=ppo', '--drills=disk_space_crisis,warmup_db_lock,fd_limit', '--seeds=1-3', '--json'];
  const spread = await json('brownout-ray', ...order, '--workers=2');
  expect(
    stored()
      .map(({ id }) => id)
      .sort(),
  ).toEqual(spread.results.map(({ episode }) => episode).sort());
  const alone = await json('node', join(import.meta.dirname, '../bin/brownout.js'), 'eval', ...order, '--threads=1');
  const scores = ({ results }) => results.map(({ drill, seed, score }) => `${drill} ${seed} ${score}`).sort();
  expect(scores(spread)).toEqual(scores(alone));
  expect(spread.episodes).toBe(9);
});

it('a rollout on Ray survives a lost worker', async () => {
  const { json, stored, home } = await trainers();
  const order = ['--policy=dying_policy:act', '--drills=warmup_process_crash', '--seeds=1-2', '--workers=2', '--json'];
  expect(await json('brownout-ray', ...order)).toMatchObject({ episodes: 2, solved: 2 });
  expect(existsSync(join(home, 'died'))).toBe(true);
  expect(stored()).toHaveLength(2);
});
