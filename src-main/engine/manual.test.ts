import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import * as inputLimits from '#shared/limits.ts';
import { COMMANDS } from './commands/index.ts';
import * as engineLimits from './limits.ts';

function missingFrom(page: string, names: Iterable<string>) {
  const text = readFileSync(new URL(`../../docs/${page}`, import.meta.url), 'utf8');
  return [...names].filter((name) => !text.includes(`\`${name}\``));
}

it('names every command in docs/shell.md', () => {
  expect(missingFrom('shell.md', COMMANDS.keys())).toEqual([]);
});

it('has a row for every limit in docs/limits.md', () => {
  expect(missingFrom('limits.md', Object.keys({ ...inputLimits, ...engineLimits }))).toEqual([]);
});
