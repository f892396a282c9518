import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { drawingOnly } from '#shared/escapes.ts';
import type { EpisodeEvent } from '#shared/events.ts';
import { advance, OPENING_SCENE } from '../episode/scene.ts';
import { BUSY, prompted, SHELL, stepped, typed } from '../episode/testing/events.ts';
import { scenesOf } from './scenes.ts';
import { Tape } from './tape.ts';

const DEPTH = { lines: 5, chars: 1000 };
const printed = (text: string): EpisodeEvent => ({ type: 'output', at: 0, terminal: 1, step: 1, text });
const line = (text: string) => typed({ kind: 'line', terminal: 1, text });
const command = (step: number) => [
  line(`echo ${step}`),
  prompted(BUSY),
  printed(`${step}\n`),
  stepped(step, step),
  prompted(SHELL),
];
const last = (events: EpisodeEvent[]) => new Tape(events, 1).stillAt(events.length, DEPTH);

it('draws only the end of a long episode, and folds its scene from a checkpoint', () => {
  const events = [prompted(SHELL), ...Array.from({ length: 300 }, (_, index) => command(index + 1)).flat()];
  expect(new Tape(events, 1).stillAt(1 + 5 * 200, DEPTH).text).toBe('$ echo 199\r\n199\r\n$ echo 200\r\n200\r\n$ ');
  const sceneAt = scenesOf(events);
  for (const count of [0, 499, 500, 1001, events.length]) {
    expect(sceneAt(count)).toEqual(advance(OPENING_SCENE, events.slice(0, count)));
  }
});

it('shows the last picture of a full-screen program at its size, and the shell again afterwards', () => {
  const during = [
    prompted(SHELL),
    typed({ kind: 'resize', terminal: 1, columns: 151, rows: 40 }),
    line('top'),
    printed('\x1b[?1049h\x1b[1Hold'),
    printed('\x1b[1Hnew'),
  ];
  expect(last(during)).toEqual({ text: '\x1b[?25l\x1b[1Hnew', size: { columns: 151, rows: 40 }, isFullScreen: true });
  expect(last([...during, printed('\x1b[?10'), printed('49l'), prompted(SHELL)]).text).toBe('$ top\r\n$ ');
});

it('lets no stored output, prompt or command do more than draw, however it is split', async () => {
  const pieces = [
    '\x1b',
    ']52;c;aGk=',
    ']8;;x',
    ']0;t',
    '\x07',
    '[',
    '6n',
    'c',
    '\x9d',
    '\x9b',
    'P$q',
    '\x1b\\',
    '\n',
    '[31m',
  ];
  const text = fc.string({ unit: fc.constantFrom(...pieces) });
  const event = fc.oneof(
    text.map(printed),
    text.map(line),
    text.map((each) => prompted({ ...SHELL, text: each } as typeof SHELL)),
  );
  const property = fc.property(fc.array(event), (events) => {
    const drawn = last(events).text;
    expect(drawingOnly(drawn)).toBe(drawn);
  });
  await fc.assert(property, { seed: 7, numRuns: 300 });
});
