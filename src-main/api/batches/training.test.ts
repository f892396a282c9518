import { readFileSync, writeFileSync } from 'node:fs';
import { expect, it, onTestFinished, vi } from 'vitest';
import { temporaryFolder } from '../../history/testing/samples.ts';
import { runEpisode } from '../playing/run.ts';
import { Workspace } from '../workspace.ts';
import { Training } from './training.ts';
import { listPolicies } from './training-policies.ts';

const BRIEF = { algorithm: 'a2c', drills: ['process_recovery'], seeds: [1, 2, 3], until: { steps: 120 }, workers: 1 };

function workspaceFor() {
  const workspace = new Workspace(temporaryFolder());
  onTestFinished(() => workspace.close());
  const play = (agent: string, drill = 'process_recovery') =>
    runEpisode(workspace, { drill, seed: 77, root: false, player: { agent } });
  return { workspace, play };
}

const fileOf = ({ path }) => JSON.parse(readFileSync(path, 'utf8'));

it('learns the same on any number of threads, stores no episode, and saves what can then be played', async () => {
  const { workspace, play } = workspaceFor();
  const points = [];
  const one = new Training(workspace, BRIEF, (point) => points.push(point));
  const two = new Training(workspace, { ...BRIEF, workers: 2 });
  expect(await Promise.all([one.ended, two.ended])).toEqual(['finished', 'finished']);
  const [mine, other] = [one.save('mine'), two.save()];
  expect(points.at(-1)).toMatchObject({ done: 1, episodes: 4 * points.length });
  expect(mine.training.command).toBe('brownout train a2c --drills process_recovery --seeds 1-3 --seed 1 --steps 120');
  expect(fileOf(other).weights).toBe(fileOf(mine).weights);
  expect(listPolicies(workspace).filter(({ isShipped }) => !isShipped)).toMatchObject([
    { agent: 'a2c:a2c-1' },
    { agent: 'a2c:mine' },
  ]);
  expect(workspace.history.attempts('a2c')).toEqual([]);
  for (const name of ['mine', 'ppo', '../up']) expect(() => two.save(name)).toThrow(`"${name}"`);
  expect((await play('a2c:mine')).steps[0].reasoning).toMatch(/\(probability 0\.\d\d, the best of \d+ actions\)\.$/);
});

it('leaves no thread and no policy when it is cancelled', async () => {
  const threads = [];
  const note = (thread) => threads.push(thread);
  process.on('worker', note);
  onTestFinished(() => void process.off('worker', note));
  const training = new Training(workspaceFor().workspace, { ...BRIEF, until: { minutes: 5 }, workers: 2 });
  await vi.waitFor(() => expect(training.curve).not.toEqual([]), { timeout: 100_000 });
  await training.cancel();
  expect(await training.ended).toBe('cancelled');
  expect(new Set(threads.map(({ threadId }) => threadId))).toEqual(new Set([-1]));
  expect(() => training.save()).toThrow('has not finished');
});

it('names a policy that is missing, corrupt, outdated or of another algorithm, and plays no other', async () => {
  const { workspace, play } = workspaceFor();
  const training = new Training(workspace, { ...BRIEF, until: { steps: 1 } });
  await training.ended;
  const saved = training.save('mine');
  const good = fileOf(saved);
  await expect(play('a2c:absent')).rejects.toThrow('There is no policy "absent"');
  await expect(play('ppo:mine')).rejects.toThrow('call it a2c:mine');
  for (const [text, problem] of [
    ['{"algorithm"', 'mine.json is corrupt'],
    [JSON.stringify({ ...good, weights: good.weights.slice(16) }), 'mine.json is corrupt'],
    [JSON.stringify({ ...good, version: 'older' }), 'mine.json is outdated'],
  ]) {
    writeFileSync(saved.path, text);
    await expect(play('a2c:mine')).rejects.toThrow(problem);
    expect(listPolicies(workspace).at(-1).problem).toContain(problem);
  }
});

it('refuses an unknown drill before it starts', () => {
  expect(() => new Training(workspaceFor().workspace, { ...BRIEF, drills: ['nope'] })).toThrow('no drill "nope"');
});
