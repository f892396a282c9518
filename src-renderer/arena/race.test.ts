import { expect, it } from 'vitest';
import { prompted, SHELL, stepped, typed } from '../episode/testing/events.ts';
import { errorsOf, interleave } from './race.ts';

it('merges two logs by time, keeps the order of each, and opens with both prompts', () => {
  const line = typed({ kind: 'line', terminal: 1, text: 'ls' });
  const a = [prompted(SHELL), line, stepped(1, 9000), prompted(SHELL, 1, 0)];
  const b = [prompted(SHELL), line, stepped(1, 4000)];
  const { events, sides } = interleave([a, b]);
  expect(sides).toEqual([0, 1, 0, 1, 1, 0, 0]);
  expect(events.filter((_, index) => sides[index] === 0)).toEqual(a);
});

it("ends a side's line where that side has got to", () => {
  const frames = (...pairs) => pairs.map(([at, errors]) => ({ at, frame: { errors } }));
  expect(errorsOf([frames([-600_000, 0], [0, 1], [1000, 0.5]), frames([0, 1], [2000, 0])])).toEqual({
    times: [0, 1000, 2000],
    values: [
      [1, 0.5, null],
      [1, 0, 0],
    ],
  });
});
