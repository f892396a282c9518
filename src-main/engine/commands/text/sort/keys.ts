import { CommandError } from '../../../kernel/run.ts';
import { type Bytes, upperCase } from '../../../text/bytes.ts';
import { ORDERS, type Rank } from './orders.ts';

export const TROUBLE = 2;

interface Position {
  /** Both count from 1. At the end of a key, character 0 is the field's last. */
  field: number;
  character: number;
  skipsBlanks: boolean;
}

export interface Key {
  start: Position;
  end: Position | undefined;
  /** The letters of its flags, such as `nr`. */
  flags: string;
}

const POSITION = /^(\d*)(?:\.(\d*))?([bdfghiMnRrV]*)(.*)$/s;

function parsePosition(text: Bytes, spec: Bytes, isEnd: boolean): Position & { flags: string } {
  const [, field, character, flags = '', stray] = POSITION.exec(text) ?? [];
  const badCount = (where: string, rest: Bytes): CommandError =>
    new CommandError(`invalid number ${where}: invalid count at start of '${rest}'`, TROUBLE);
  const badSpec = (why: string): CommandError =>
    new CommandError(`${why}: invalid field specification '${spec}'`, TROUBLE);
  if (!field) throw isEnd ? badCount("after ','", text) : badCount('at field start', spec);
  if (character === '') throw badCount("after '.'", flags + stray);
  if (Number(field) === 0) throw badSpec('field number is zero');
  if (!isEnd && Number(character) === 0) throw badSpec('character offset is zero');
  if (stray) throw badSpec('stray character in field spec');
  const usual = isEnd ? 0 : 1;
  return { field: Number(field), character: Number(character ?? usual), skipsBlanks: flags.includes('b'), flags };
}

/** Reads the argument of `-k`. A key with no flags of its own takes the global ones. */
export function parseKey(spec: Bytes, globalFlags: string): Key {
  const comma = spec.indexOf(',');
  const start = parsePosition(comma < 0 ? spec : spec.slice(0, comma), spec, false);
  const end = comma < 0 ? undefined : parsePosition(spec.slice(comma + 1), spec, true);
  const ownFlags = start.flags + (end?.flags ?? '');
  if (ownFlags === '' && globalFlags.includes('b')) {
    start.skipsBlanks = true;
    if (end) end.skipsBlanks = true;
  }
  const flags = ownFlags || globalFlags;
  const rivals = [...'dghiMnRV'].filter((letter) => flags.includes(letter)).join('');
  if (rivals.length > 1 && /[ghMn]/.test(rivals)) {
    throw new CommandError(`options '-${rivals}' are incompatible`, TROUBLE);
  }
  return { start, end, flags };
}

function skipWhile(line: Bytes, from: number, blank: boolean): number {
  let at = from;
  for (; at < line.length; at++) {
    const code = line.charCodeAt(at);
    if ((code === 32 || code === 9 || code === 10) !== blank) break;
  }
  return at;
}

/** With no separator, a field is its leading blanks and the word after them. */
function endOfField(line: Bytes, start: number, separator: Bytes | undefined): number {
  if (separator === undefined) return skipWhile(line, skipWhile(line, start, true), false);
  const end = line.indexOf(separator, start);
  return end < 0 ? line.length : end;
}

function offsetOf(line: Bytes, { field, character, skipsBlanks }: Position, separator: Bytes | undefined): number {
  let at = 0;
  for (let passed = 1; passed < field && at < line.length; passed++) {
    at = endOfField(line, at, separator) + (separator?.length ?? 0);
  }
  if (character === 0) return endOfField(line, at, separator);
  return (skipsBlanks ? skipWhile(line, at, true) : at) + character;
}

export function ranker({ start, end, flags }: Key, separator: Bytes | undefined, seed: number): (line: Bytes) => Rank {
  const order = Object.entries(ORDERS).find(([letter]) => flags.includes(letter))?.[1];
  return (line) => {
    let text = line.slice(offsetOf(line, start, separator) - 1, end && offsetOf(line, end, separator));
    if (flags.includes('d')) text = text.replace(/[^A-Za-z\d \t\n]+/g, '');
    else if (flags.includes('i')) text = text.replace(/[^ -~]+/g, '');
    if (flags.includes('f')) text = upperCase(text);
    return order ? order(text, seed) : { tier: 0, value: 0, text };
  };
}
