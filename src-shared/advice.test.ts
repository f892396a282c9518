import { expect, it } from 'vitest';
import { citationsIn, passagesOf } from './advice.ts';

it.each([
  ['Look.\n```sh\n$ df -h\n```\nThen think.', [{ text: 'Look.' }, { command: 'df -h' }, { text: 'Then think.' }]],
  ['```\nls \u202e/tmp\n```', [{ command: 'ls /tmp' }]],
  ['Cut off:\n```sh\nrm -r /var', [{ text: 'Cut off:\n```sh\nrm -r /var' }]],
  ['Try: nothing', [{ text: 'Try: nothing' }]],
])('sets the commands in %j apart', (text, passages) => {
  expect(passagesOf({ from: 'model', text })).toEqual(passages);
});

it("offers a hint's command, and never the player's own", () => {
  expect(passagesOf({ from: 'hint', text: 'Try: df -h' }).at(-1)).toEqual({ command: 'df -h' });
  expect(passagesOf({ from: 'player', text: '```\nls\n```' })).toEqual([{ text: '```\nls\n```' }]);
});

it.each([
  ['Step 1 was good, and step 9 never was.', [1]],
  ['In steps 1, 2 and 30, and steps 2–3.', [1, 2, 2, 3]],
  ['At step 2, 3% failed, at step 1, 3:10 had passed.', [2, 1]],
  ['`echo step 1` took 2 footsteps 3 times, step 0', []],
])('finds the steps that %j cites', (text, cited) => {
  const pieces = citationsIn(text, new Set([1, 2, 3]));
  expect(pieces.flatMap(({ step }) => step ?? [])).toEqual(cited);
  expect(pieces.map((piece) => piece.text).join('')).toBe(text);
});
