// Seeded bad input. FUZZ_SEED=7 FUZZ_SCALE=20 makes the tests that use it search further than the suite has time for.
import { quoteWord } from '#shared/shell-words.ts';
import type { Manual } from '../kernel/command.ts';
import { Dice } from '../world/chance.ts';
import { casesOf, topics } from './recorded.ts';

const FUZZ_SEED = Number(process.env.FUZZ_SEED ?? 1);
const FUZZ_SCALE = Number(process.env.FUZZ_SCALE ?? 1);

export const AWKWARD_WORDS = [
  ...['', ' ', '-', '--', '.', '/', '*', '(', '[', '\\', '%', '%s%n', 'é', '__proto__', 'constructor', 'a,b', 'x=y'],
  ...['0', '1', '2', '-1', '+3', '1.5', '1e999', '0x10', '1-3', '9G', '4294967296', '99999999999999999999'],
  ...['app', 'nginx', 'root', 'localhost', 'localhost:80', '127.0.0.1', 'INPUT', 'status', 'show', 'true'],
];
const SYNTAX = [
  ...'\'"`$\\(){}[]<>|&;!#*?~=%/:-,. \n',
  '$(',
  '${',
  '$((',
  '<<',
  '<(',
  '[[',
  ']]',
  '999999999999',
  ' do ',
];

/** What people type, from the cases that were recorded from real tools. */
export const REAL_LINES = topics().flatMap((topic) => casesOf(topic).map(({ run }) => run));

const several = <Item>(count: number, make: () => Item): Item[] => Array.from({ length: count }, make);

/** `count` of them in the suite. */
export function samples<Item>(topic: string, count: number, make: (dice: Dice) => Item): Item[] {
  const dice = new Dice(FUZZ_SEED, topic);
  return several(count * FUZZ_SCALE, () => make(dice));
}

export function commandLine(dice: Dice, name: string, { options }: Manual, words: readonly string[]): string {
  const word = () => quoteWord(dice.pick(words));
  const specs = Object.values(options);
  const flags = several(specs.length > 0 ? dice.between(0, 3) : 0, () => {
    const { flags: names, value, optional } = dice.pick(specs);
    const flag = dice.pick(names.split(' '));
    return value ? `${flag}${flag.startsWith('--') ? '=' : optional ? '' : ' '}${word()}` : flag;
  });
  return [name, ...flags, ...several(dice.between(0, 3), word)].join(' ');
}

function replaceOne(dice: Dice, text: string, pattern: RegExp, replace: (found: string) => string): string {
  const matches = [...text.matchAll(pattern)];
  if (matches.length === 0) return text;
  const { index, 0: found } = dice.pick(matches);
  return text.slice(0, index) + replace(found) + text.slice(index + found.length);
}

const EDITS: ((dice: Dice, text: string) => string)[] = [
  (dice, text) => replaceOne(dice, text, /[\s\S]{1,3}/g, (found) => dice.pick(['', found]) + dice.pick(SYNTAX)),
  (dice, text) =>
    replaceOne(dice, text, /\d+/g, () =>
      dice.pick(['0', '-1', '1', '0.5', '1e999', '9'.repeat(12), '9'.repeat(400), '']),
    ),
  (dice, text) => replaceOne(dice, text, /\w+/g, () => dice.pick(AWKWARD_WORDS)),
  (dice, text) => replaceOne(dice, text, /\w+/g, () => dice.pick(text.match(/\w+/g) ?? [])),
  (dice, text) => replaceOne(dice, text, /\S+\s*/g, (found) => found.repeat(dice.pick([0, 2]))),
  (dice, text) => replaceOne(dice, text, /.*\n/g, (found) => found.repeat(dice.pick([0, 2]))),
];

/** With up to three slips: in its punctuation, numbers, words or lines. */
export function damaged(dice: Dice, text: string): string {
  return several(dice.between(1, 3), () => dice.pick(EDITS)).reduce((slipped, edit) => edit(dice, slipped), text);
}

export function noise(dice: Dice): string {
  if (dice.fraction() < 0.5) return String.fromCharCode(...several(dice.between(0, 40), () => dice.between(0, 255)));
  return several(dice.between(0, 14), () => dice.pick([...SYNTAX, 'a', 'echo ', '1'])).join('');
}

const AWKWARD_VALUES = [
  null,
  true,
  -1,
  0,
  0.5,
  1e300,
  2 ** 53,
  'x'.repeat(70_000),
  '\ud800',
  [],
  {},
  [[]],
  ...AWKWARD_WORDS,
];

/** JSON with one value replaced, left out or repeated, at any depth. */
export function warped(dice: Dice, value: unknown): unknown {
  const entries = typeof value === 'object' && value !== null ? Object.entries(value) : [];
  if (entries.length === 0 || dice.fraction() < 0.05) return dice.pick(AWKWARD_VALUES);
  const at = dice.between(0, entries.length - 1);
  const [key, inner] = entries[at];
  const count = dice.fraction() < 0.1 ? dice.pick([0, 2]) : 1;
  const changed = entries.toSpliced(at, 1, ...several(count, () => [key, count === 1 ? warped(dice, inner) : inner]));
  return Array.isArray(value) ? changed.map(([, item]) => item) : Object.fromEntries(changed);
}
