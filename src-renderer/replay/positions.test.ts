import { expect, it } from 'vitest';
import { advance, OPENING_SCENE } from '../episode/scene.ts';
import { editor, prompted, SHELL, saved, stepped, typed } from '../episode/testing/events.ts';
import {
  openingPosition,
  type Position,
  pastIdleTime,
  positionAtTime,
  positionOfStep,
  stepAt,
  stopsOf,
} from './positions.ts';

const events = [
  prompted(SHELL),
  typed({ kind: 'resize', terminal: 1, columns: 80, rows: 24 }),
  typed({ kind: 'line', terminal: 1, text: 'ls' }),
  stepped(1, 3000),
  typed({ kind: 'wait', ms: 2000 }, 3000),
  typed({ kind: 'line', terminal: 1, text: 'vi /etc/motd' }, 5000),
  prompted(editor('old'), 1, 5000),
  saved('new', true, 5000),
  stepped(2, 8000),
  prompted(SHELL, 1, 8000),
];
const stepOf = ({ count }: Position) => stepAt(events, count)?.step;
const savedText = ({ count }: Position) => advance(OPENING_SCENE, events.slice(0, count)).tabs[0]?.file?.submitted;

it('steps through each result and each save, past waits and resizes', () => {
  expect(stopsOf(events).map(stepOf)).toEqual([undefined, 1, 2, 2, 2]);
  expect(stopsOf(events).map(savedText)).toEqual([undefined, undefined, 'old', 'new', undefined]);
});

it('opens at the first stop, so that the first step forward shows something', () => {
  expect(openingPosition(events)).toEqual(stopsOf(events)[0]);
});

it('finds a moment by time or by step', () => {
  expect([2999, 3000, 9000].map((at) => positionAtTime(events, at).count)).toEqual([3, 5, 10]);
  expect([1, 2].map((step) => positionOfStep(events, step).at)).toEqual([5000, 8000]);
});

it('cuts a long pause short, and leaves a short one alone', () => {
  const idle = [stepped(1, 0), typed({ kind: 'wait', ms: 60_000 }), stepped(2, 60_000), stepped(3, 61_000)];
  expect(pastIdleTime(idle, { count: 1, at: 0 })).toBe(58_000);
  expect(pastIdleTime(idle, { count: 3, at: 60_000 })).toBe(60_000);
});
