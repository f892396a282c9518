import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { Brownout } from '../testing/brownout.ts';
import { curveText } from './train.ts';

const BRIEFLY = ['train', 'qlearning', '--drills', 'first_page', '--seeds', '1', '--workers', '1'];

it('trains a policy that `run` can then play', async () => {
  const brownout = new Brownout();
  const policy = await brownout.json([...BRIEFLY, '--steps', '20', '--name', 'mine']);
  expect(policy).toMatchObject({ agent: 'qlearning:mine', training: { seed: 1 } });
  const { steps } = await brownout.json(['run', 'first_page', '--agent', 'qlearning:mine']);
  expect(steps[0].actor).toBe('qlearning:mine');
});

it('does not rank a new policy on the results of an earlier one of its name, alone or in a team', async () => {
  const brownout = new Brownout();
  const train = () => brownout.json([...BRIEFLY, '--steps', '1', '--name', 'mine']);
  const evaluate = (...agents) =>
    brownout.json(['eval', ...agents.flatMap((agent) => ['--agent', agent]), '--drills', 'first_page', '--seeds', '1']);
  const { path } = await train();
  await evaluate('qlearning:mine', 'team:idle,qlearning:mine,idle');
  await evaluate('idle');
  rmSync(path);
  await train();
  expect(await brownout.json(['leaderboard'])).toMatchObject([{ agent: 'idle' }]);
});

it('shows a curve at a terminal, and saves nothing after Ctrl-C', async () => {
  const brownout = new Brownout();
  const running = brownout.startAtTerminal(BRIEFLY);
  await running.type('', /solved, score \d+, 4 episodes/);
  await running.type('\x03', 'Cancelled. Nothing was saved.');
  expect(await running.status).toBe(1);
  expect(readdirSync(join(brownout.folder, 'data/policies'))).toEqual([]);
});

it.each([[['sarsa']], [['ppo', '--steps', '5', '--minutes', '1']], [['ppo', '--name', 'a/b']]])(
  'refuses train %j',
  async (args) => expect((await new Brownout().run(['train', ...args])).status).toBe(2),
);

it('draws the part of the curve that is known', () => {
  const curve = [0, 1].map((solveRate) => ({ done: (solveRate + 1) / 4, solveRate, meanScore: 61.5, episodes: 8 }));
  expect(curveText(curve)).toBe(`${'▁'.repeat(7)}${'█'.repeat(7)}${'·'.repeat(14)} 100% solved, score 62, 8 episodes`);
});
