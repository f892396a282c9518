import type { Bytes } from '../../../text/bytes.ts';
import { compileRegex, type Regex, RegexError } from '../../../text/regex/index.ts';
import { characterOf, ESCAPE, plainText, readDelimited } from './delimited.ts';
import type { Address, Selector, Substitution } from './script.ts';
import type { Source } from './source.ts';
import { parseReplacement } from './substitution.ts';

export interface Syntax {
  extended: boolean;
  /** Refuse the commands that run programs or use other files. */
  sandboxed: boolean;
  spend(work: number): void;
}

function compile(source: Source, syntax: Syntax, pattern: Bytes, flags: Bytes): Regex | undefined {
  const ignoreCase = /i/i.test(flags);
  const multiline = /m/i.test(flags);
  if (pattern === '' && (ignoreCase || multiline)) throw source.error('cannot specify modifiers on empty regexp');
  if (pattern === '') return undefined;
  const converted = pattern.replace(ESCAPE, (escaped) => characterOf(escaped) ?? escaped);
  const flavour = syntax.extended ? 'extended' : 'basic';
  try {
    return compileRegex(converted, { flavour, ignoreCase, multiline, strict: true }, syntax.spend);
  } catch (error) {
    throw error instanceof RegexError ? source.error(error.message) : error;
  }
}

function readAddress(source: Source, syntax: Syntax): Address | undefined {
  if (source.take('$')) return { kind: 'last' };
  const line = source.number();
  if (line !== undefined) {
    const step = source.match(/[ \t]*~[ \t]*/y) ? source.number() : undefined;
    return step ? { kind: 'step', first: line, step } : { kind: 'line', line };
  }
  if (source.peek() !== '/' && !source.take('\\')) return undefined;
  const pattern = readDelimited(source, source.next(), true);
  if (pattern === undefined) throw source.error('unterminated address regex');
  return { kind: 'match', regex: compile(source, syntax, pattern, source.match(/[ \tIM]*/y)) };
}

function readRangeEnd(source: Source, syntax: Syntax): Address {
  if (source.take('+')) return { kind: 'further', lines: source.number() ?? 0 };
  if (source.take('~')) return { kind: 'multiple', of: source.number() ?? 0 };
  const address = readAddress(source, syntax);
  if (address) return address;
  source.next();
  throw source.error("unexpected `,'");
}

export function readSelector(source: Source, syntax: Syntax): Selector {
  const from = readAddress(source, syntax);
  const to = from && source.match(/[ \t]*,[ \t]*/y) ? readRangeEnd(source, syntax) : undefined;
  source.skipBlanks();
  if (from?.kind === 'line' && from.line === 0 && to?.kind !== 'match') {
    source.next();
    throw source.error('invalid usage of line address 0');
  }
  return { from, to, negated: source.match(/![ \t]*/y) !== '' };
}

export function refuseInSandbox(source: Source, { sandboxed }: Syntax): void {
  if (sandboxed) throw source.error('e/r/w commands disabled in sandbox mode');
}

export function readFileName(source: Source, syntax: Syntax): Bytes {
  refuseInSandbox(source, syntax);
  source.skipBlanks();
  const path = source.match(/[^\n]*/y);
  if (path === '') throw source.error('missing filename in r/R/w/W commands');
  return path;
}

function readPair(source: Source, name: 's' | 'y'): [Bytes, Bytes] {
  const delimiter = source.next();
  const first = readDelimited(source, delimiter, name === 's');
  const second = first === undefined ? undefined : readDelimited(source, delimiter, false);
  if (first === undefined || second === undefined) throw source.error(`unterminated \`${name}' command`);
  return [first, second];
}

function readFlags(source: Source): { letters: Bytes; occurrence: number } {
  let letters = '';
  let occurrence: number | undefined;
  for (source.match(/[ \t]*(?:\r(?=\n))?/y); !/^[;\n}#w]?$/.test(source.peek()); source.match(/[ \t]*(?:\r(?=\n))?/y)) {
    const number = source.number();
    if (number === 0) throw source.error("number option to `s' command may not be zero");
    if (number && occurrence) throw source.error("multiple number options to `s' command");
    occurrence ??= number;
    if (number) continue;
    const letter = source.next();
    if (!'gpiImMe'.includes(letter)) throw source.error("unknown option to `s'");
    if (!letters.includes(letter)) letters += letter;
    else if ('gp'.includes(letter)) throw source.error(`multiple \`${letter}' options to \`s' command`);
  }
  return { letters, occurrence: occurrence ?? 1 };
}

export function readSubstitution(source: Source, syntax: Syntax): Substitution {
  const [pattern, text] = readPair(source, 's');
  const { letters, occurrence } = readFlags(source);
  const writesTo = source.take('w') ? readFileName(source, syntax) : undefined;
  source.match(/[;\n]/y);
  const regex = compile(source, syntax, pattern, letters);
  const replacement = parseReplacement(text);
  const stray = replacement.find((part) => typeof part === 'number' && regex && part > regex.groupCount);
  if (stray) throw source.error(`invalid reference \\${stray} on \`s' command's RHS`);
  const [global, prints, evaluates] = [letters.includes('g'), letters.includes('p'), letters.includes('e')];
  if (evaluates) refuseInSandbox(source, syntax);
  return { regex, replacement, occurrence, global, prints, evaluates, writesTo };
}

export function readMapping(source: Source): Map<Bytes, Bytes> {
  const [from = '', to = ''] = readPair(source, 'y').map(plainText);
  if (from.length !== to.length) throw source.error("strings for `y' command are different lengths");
  return new Map(from.split('').map((char, index) => [char, to.charAt(index)]));
}
