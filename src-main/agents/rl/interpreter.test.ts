import { expect, it } from 'vitest';
import { buildScenario } from '#engine/drills/scenario.ts';
import { drillNamed, start } from '#engine/testing/drills.ts';
import { fleetNamed } from '#engine/testing/sandbox.ts';
import { Dice } from '#engine/world/chance.ts';
import { SeatView } from '../seat-view.ts';
import { blanksOf } from './blanks.ts';
import { CATALOGUE, RESOLVE } from './catalogue.ts';
import { DrillTask } from './environment.ts';
import { MOST_STEPS } from './features.ts';
import { Interpreter } from './interpreter.ts';
import { Knowledge } from './knowledge.ts';
import { playThrough, sumOf } from './learning/task.ts';

function taskOf(id: string) {
  const drill = drillNamed(id);
  const task = new DrillTask(buildScenario(drill, fleetNamed(drill.fleet), 1));
  const find = (words: string) => task.situation.allowed.find((action) => CATALOGUE[action].command.includes(words));
  const take = (...steps: string[]) => {
    for (const words of steps) task.take(find(words) ?? expect.unreachable(`"${words}" is masked`));
  };
  return { task, take, offers: (words: string) => find(words) !== undefined };
}

function firstObservation(id: string) {
  const { episode, log } = start(id);
  const view = new SeatView(episode.briefing, 'solo');
  view.see(log());
  return view.observe();
}

it.each([
  ['cron_job_failure', ['no such', 'find', 'install']],
  ['nginx_misconfiguration', ['proxy_pass', 'ss -ltnp', 'reload nginx']],
  ['log_analysis', ["' 500 '", '{firstError}']],
  ['full_incident', ['start', 'du -ah {', 'truncate', 'ps aux', 'kill', 'no such', 'find', 'install', 'restart']],
  ['warmup_db_lock', ['error.log', 'fuser', '{lockHolder}', 'sleep']],
  ['warmup_queue_overflow', ['queue pause', 'queue drain', 'queue resume']],
  ['partition_basic', ['ip route', '{lostNetwork}', '{homeNetwork}']],
])('has the moves that solve %s', (id, steps) => {
  const { task, take } = taskOf(id);
  take(...steps, RESOLVE);
  expect(task.scorecard.outcome).toBe('solved');
});

it('offers the right and the wrong moves alike, once their blanks have been seen', () => {
  const { take, offers } = taskOf('permission_repair');
  const moves = ['chmod +x', 'chmod 777', 'bash {script}'];
  expect(moves.map(offers)).toEqual([false, false, false]);
  take('no such');
  expect(moves.map(offers)).toEqual([true, true, true]);
  expect(['restart {postgres}', RESOLVE].map(offers)).toEqual([true, true]);
});

it('repeats a look only after a change, and never says a thing twice', () => {
  const { take, offers } = taskOf('process_recovery');
  take('df -h', 'investigating');
  expect(['df -h', 'investigating'].map(offers)).toEqual([false, false]);
  take('systemctl start');
  expect(['df -h', 'investigating'].map(offers)).toEqual([true, false]);
});

it('pays rewards that add up to the score, and resolves at its last step', () => {
  const { task } = taskOf('process_recovery');
  const dice = new Dice(1, 'test');
  const moves = playThrough(task, ({ allowed }) => dice.pick(allowed.filter((a) => CATALOGUE[a].command !== RESOLVE)));
  expect(moves).toHaveLength(MOST_STEPS);
  expect(sumOf(moves.map(({ reward }) => reward))).toBeCloseTo(task.scorecard.score / 100, 9);
});

it('makes nothing of the title or the story', () => {
  const seen = firstObservation('memory_leak');
  const blind = { ...seen, news: [], briefing: { ...seen.briefing, title: '', story: '' } };
  expect(new Interpreter().situationOf(blind)).toEqual(new Interpreter().situationOf(seen));
});

it('has no template with an unknown blank, and none that asks for a hint', () => {
  const known = Object.keys(blanksOf(new Knowledge(firstObservation('memory_leak'))));
  expect(CATALOGUE.flatMap(({ needs }) => needs).filter((name) => !known.includes(name))).toEqual([]);
  expect(CATALOGUE.filter(({ command }) => /hint|giveup/.test(command))).toEqual([]);
});
