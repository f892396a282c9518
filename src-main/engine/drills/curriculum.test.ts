import { expect, it } from 'vitest';
import { drillNamed } from '../testing/drills.ts';
import { Dice } from '../world/chance.ts';
import { adversaryLevel, drawByNeed, levelOf, weakestKinds } from './curriculum.ts';

/** `+` is a solved run and `-` one that was not. */
const runs = (marks: string, fields = {}) =>
  [...marks].map((mark) => ({ drill: 'other', level: 1, faults: [], solved: mark === '+', ...fields }));

it.each([
  ['+++++++', 1],
  ['++++++--', 2],
  ['+++++---', 1],
  ['+++++---++', 2],
  ['++++++++----------------', 2],
])('after %s at level 1, the level is %i', (marks, level) => {
  expect(levelOf(runs(marks))).toBe(level);
});

it('lets someone who masters a higher level skip those below, and stops at 5', () => {
  expect(levelOf(runs('++++++++', { level: 3 }))).toBe(4);
  expect(levelOf([4, 5].flatMap((level) => runs('++++++++', { level })))).toBe(5);
});

it('draws a drill that went badly most, an unseen one less, and never the last one', () => {
  const [failed, solved, unseen, last] = ['warmup_db_lock', 'warmup_auth_crash', 'warmup_cache_cold', 'memory_leak'];
  const drills = [failed, solved, unseen, last].map(drillNamed);
  const past = [...runs('--', { drill: failed }), ...runs('++', { drill: solved }), ...runs('-', { drill: last })];
  const drawn = Array.from({ length: 2000 }, (_, seed) => drawByNeed(drills, past, new Dice(seed, 'test')).id);
  const share = (id: string) => drawn.filter((each) => each === id).length / drawn.length;
  expect([failed, solved, unseen, last].map((id) => Math.round(share(id) * 20) * 5)).toEqual([80, 5, 15, 0]);
});

it('names the kinds that beat the player most, and none that never did', () => {
  const past = [
    ...runs('+-', { faults: ['db_lock'] }),
    ...runs('---', { faults: ['retry_storm'] }),
    ...runs('++', { faults: ['process_crash'] }),
  ];
  expect(weakestKinds(past)).toEqual(['retry_storm', 'db_lock']);
});

it('raises the adversary a level for every three of its drills', () => {
  const after = (count: number) => adversaryLevel(runs('-'.repeat(count), { drill: 'generated_shop_2' }));
  expect([0, 2, 3, 9, 50].map(after)).toEqual([2, 2, 3, 5, 5]);
});
