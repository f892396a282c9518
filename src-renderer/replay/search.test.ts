import { expect, it } from 'vitest';
import { type Step, stepsOf } from '#shared/events.ts';
import { stepped } from '../episode/testing/events.ts';
import { entriesOf, search } from './search.ts';

const step = (number: number, fields: Partial<Step>) => ({ ...stepsOf([stepped(number, 0)])[0], ...fields }) as Step;
const entries = entriesOf([
  step(1, { command: 'du -sh *.log' }),
  step(2, { output: 'first\n/var/\x1b[31mLOG\x1b[0m is full\nlast\n' }),
  step(3, { reasoning: 'The log grows.' }),
  step(4, {}),
]);
const notes = [{ step: 4, author: 'Lee', text: 'Read the log first' }];

it('finds text in commands, coloured output, reasoning and notes, in any letter case', () => {
  expect(search(entries, notes, 'Log').map(({ hit }) => hit?.source)).toEqual([
    'command',
    'output',
    'reasoning',
    'note',
  ]);
  expect(search(entries, notes, '/log')[0]?.hit).toMatchObject({ before: '/var', match: '/LOG', after: ' is full' });
});

it('takes a query as text and not as a pattern', () => {
  expect(search(entries, notes, '*.').map((row) => row.step)).toEqual([1]);
  expect(search(entries, notes, '(\\')).toEqual([]);
});
