import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { type Call, fitMap, planMap } from './map-layout.ts';

const BOX = { width: 60, height: 30 };
const layOut = (calls: Call[], width = 400) => fitMap(planMap(calls), { width, height: 300 }, () => BOX);

it('puts a service below all its callers, and leads a long call around the rows between', () => {
  const { boxes, routes } = layOut([
    ['lb', 'app'],
    ['lb', 'db'],
    ['app', 'db'],
  ]);
  expect([...boxes].map(([name, { y }]) => [name, y])).toEqual([
    ['lb', 15],
    ['app', 109],
    ['db', 203],
  ]);
  const long = routes.find(({ call }) => call.join() === 'lb,db');
  expect(long.boxes.map(({ width }) => width)).toEqual([60, 0, 60]);
  expect(Math.abs(long.boxes[1].x - boxes.get('app').x)).toBeGreaterThan(BOX.width / 2);
});

it('orders a row so that calls do not cross', () => {
  const { boxes } = layOut([
    ['a', 'x'],
    ['b', 'y'],
    ['c', 'x'],
    ['b', 'z'],
    ['c', 'z'],
  ]);
  const xOf = (name: string) => boxes.get(name).x;
  expect(['acbxzy', 'bcayzx']).toContain(
    ['abc', 'xyz'].map((row) => [...row].sort((a, b) => xOf(a) - xOf(b)).join('')).join(''),
  );
});

it('keeps boxes apart and inside the map, at any width', async () => {
  const pair = fc.uniqueArray(fc.constantFrom(...'abcdefg'), { minLength: 2, maxLength: 2 }).map((ends) => ends.sort());
  const calls = fc.uniqueArray(pair, { selector: String, maxLength: 10 });
  const property = fc.property(calls, fc.integer({ min: 0, max: 900 }), (some, room) => {
    const { boxes, width } = layOut(some, room);
    expect([...boxes.keys()].sort()).toEqual([...new Set(some.flat())].sort());
    for (const box of boxes.values()) {
      expect(Math.abs(box.x - width / 2)).toBeLessThan((width - BOX.width) / 2 + 0.01);
      expect([...boxes.values()].filter(({ x, y }) => y === box.y && Math.abs(x - box.x) < BOX.width)).toEqual([box]);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 50 });
});
