import { expect, test } from 'vitest';
import { wrap } from './layout.ts';

test.each([
  ['one two three four five six', 'one two three four\nfive six'],
  ['  - one two three four five', '  - one two three\n    four five'],
  ['  a  50  one two three four', '  a  50  one two\n         three four'],
  ['/a/path/that/is/never/broken up\n\nshort', '/a/path/that/is/never/broken\nup\n\nshort'],
])('wraps %j between words', (text, expected) => {
  expect(wrap(text, 20)).toBe(expected);
});
