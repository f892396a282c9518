import { BYTES_PER_WORK } from '#engine/limits.ts';
import type { Bytes } from '#engine/text/bytes.ts';
import type { Regex } from '#engine/text/regex/index.ts';
import type { Runtime } from './runtime.ts';

const PIECE_WORK = 0.4;
/** Text up to this size is cut first and paid for afterwards, by the piece. */
const SHORT_TEXT_BYTES = 64 * 1024;

function splitAtMatches(text: Bytes, regex: Regex): Bytes[] {
  const pieces: Bytes[] = [];
  let from = 0;
  for (const { start, end } of regex.matches(text)) {
    if (start === end) continue;
    pieces.push(text.slice(from, start));
    from = end;
  }
  pieces.push(text.slice(from));
  return pieces;
}

function cut(runtime: Runtime, text: Bytes, separator: Bytes | Regex): Bytes[] {
  if (typeof separator !== 'string') return splitAtMatches(text, separator);
  if (separator === ' ') return text.match(/[^ \t\n]+/g) ?? [];
  return separator.length <= 1 ? text.split(separator) : splitAtMatches(text, runtime.regex(separator));
}

/** Splits as FS does: at blanks for " ", at any other single character, into characters for "", else at matches. */
export function splitText(runtime: Runtime, text: Bytes, separator: Bytes | Regex): Bytes[] {
  if (text === '') return [];
  runtime.spend(text.length / (text.length > SHORT_TEXT_BYTES ? 2 : BYTES_PER_WORK));
  const pieces = cut(runtime, text, separator);
  runtime.spend(pieces.length * PIECE_WORK);
  return pieces;
}

/** Splits as FPAT does, into what matches. */
export function splitByContent(text: Bytes, regex: Regex): Bytes[] {
  return text === '' ? [] : Array.from(regex.matches(text), ({ start, end }) => text.slice(start, end));
}
