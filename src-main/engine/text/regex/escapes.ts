import { NotSimulated } from '../../errors.ts';
import type { Scanner } from './scanner.ts';
import { BLANK, type CharSet, complement, DIGIT, NAMED_CLASSES, NOT_NEWLINE, SPACE, VERTICAL, WORD } from './sets.ts';

const CONTROLS = new Map(Object.entries({ a: '\x07', e: '\x1b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' }));

export const GNU_CLASSES: ReadonlyMap<string, CharSet> = new Map([
  ['w', WORD],
  ['W', complement(WORD)],
  ['s', SPACE],
  ['S', complement(SPACE)],
]);

const PERL_CLASSES: ReadonlyMap<string, CharSet> = new Map([
  ...GNU_CLASSES,
  ['d', DIGIT],
  ['D', complement(DIGIT)],
  ['h', BLANK],
  ['H', complement(BLANK)],
  ['v', VERTICAL],
  ['V', complement(VERTICAL)],
  ['N', NOT_NEWLINE],
]);

/** After a backslash: the character that a C-style escape stands for, if there is one. */
export function characterEscape(scanner: Scanner): string | undefined {
  const hex = scanner.match(/x(?:\{([\da-f]{1,4})\}|([\da-f]{1,2}))/iy);
  if (hex) return String.fromCharCode(Number.parseInt(hex[1] ?? hex[2] ?? '', 16));
  const octal = scanner.match(/0[0-7]{0,2}|[1-3][0-7]{2}/y);
  if (octal) return String.fromCharCode(Number.parseInt(octal[0], 8));
  const control = CONTROLS.get(scanner.source.charAt(scanner.at));
  if (control) scanner.at++;
  return control;
}

/** After a backslash: the set that `\d` or `\p{Lu}` stands for, if it is one. */
export function perlClass(scanner: Scanner): CharSet | undefined {
  const set = PERL_CLASSES.get(scanner.source.charAt(scanner.at));
  if (set) scanner.at++;
  return set ?? property(scanner);
}

const PROPERTIES = new Map(Object.entries({ L: 'alpha', Lu: 'upper', Ll: 'lower', N: 'digit', Nd: 'digit' }));

function property(scanner: Scanner): CharSet | undefined {
  const found = scanner.match(/([pP])(?:\{(\w*)\}|(\w))/y);
  if (!found) return undefined;
  const name = found[2] ?? found[3] ?? '';
  const set = NAMED_CLASSES.get(PROPERTIES.get(name) ?? name.toLowerCase());
  if (!set) throw new NotSimulated(`the Unicode property ${found[0]}`);
  return found[1] === 'p' ? set : complement(set);
}
