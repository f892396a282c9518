import { expect, it } from 'vitest';
import { matchesGlob } from './glob.ts';

it.each([
  ['*.log', 'a/b.log', {}, true],
  ['*.log', 'a/b.log', { pathname: true }, false],
  ['[]a-c][![:digit:]]\\*', ']x*', {}, true],
  ['[!a]', 'A', { ignoreCase: true }, false],
  ['[a', '[a', {}, true],
  ['!(*.gz)', 'a.gz', { extended: true }, false],
  ['+(ab|c)d', 'abcabd', { extended: true }, true],
  [`${'*a'.repeat(40)}b`, 'a'.repeat(200), {}, false],
  ['*(*(*(a)))b', 'a'.repeat(60), { extended: true }, false],
])('matches %s against %s', (pattern, text, options, matches) => {
  expect(matchesGlob(pattern, text, options)).toBe(matches);
});
