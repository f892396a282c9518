import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { DrawingFilter, drawingOnly, jsonText, plainText, visibleText } from './escapes.ts';

test.each([
  ['a title', 'a\x1b]0;title\x07b'],
  ['a clipboard write', 'a\x1b]52;c;aGk=\x1b\\b'],
  ['a device control string', 'a\x1bP$qm\x1b\\b'],
  ['a cursor report', 'a\x1b[6nb'],
  ['mouse tracking', 'a\x1b[?1000hb'],
  ['erasing the scrollback', 'a\x1b[3Jb'],
  ['a reset', 'a\x1bcb'],
  ['a character set', 'a\x1b(0b'],
  ['a bell and an eight-bit control', 'a\x07\x9db'],
])('%s is dropped', (_, text) => {
  expect(drawingOnly(text)).toBe('ab');
});

test('colours and cursor moves pass, even in pieces', () => {
  const text = '\x1b[1;31mred\x1b[0m\r\x1b[2A\x1b[K\x1b[H\x1b[2J\ttab\n';
  const filter = new DrawingFilter();
  expect([...text].map((piece) => filter.pass(piece)).join('')).toBe(text);
  expect(plainText(text)).toBe('red\ttab\n');
});

test('no way of cutting or nesting sequences gets another one through', async () => {
  const piece = fc.constantFrom('\x1b', '[', ']', '\x1b[', '\x07', '\x9d', '\x1b[6n', '0;', '6n', 'm', 'P', '\\', 'x');
  await fc.assert(
    fc.property(fc.array(piece, { maxLength: 20 }), (pieces) => {
      const filter = new DrawingFilter();
      const shown = pieces.map((text) => filter.pass(text)).join('');
      expect(shown.replace(/\x1b\[[\d;]*m/g, '')).not.toMatch(/[\x07\x1b\x9d]/);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test('JSON holds no raw control and reads back the same', () => {
  const value = { output: '\x1b]0;x\x07\x9d\x7f' };
  expect(jsonText(value)).not.toMatch(/[\x07\x1b\x7f\x9d]/);
  expect(JSON.parse(jsonText(value))).toEqual(value);
});

test('writes control characters out', () => {
  expect(visibleText('a\x1b[31m\x07\x9b\tb\r\n')).toBe('a\\x1b[31m\\x07\\x9b\tb\n');
});
