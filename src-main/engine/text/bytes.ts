import { strFromU8, strToU8 } from 'fflate';

/**
 * A string with one character for each byte. All text inside the engine has this form, as in the C locale, so sizes,
 * offsets and binary data are exact. `trim`, `\s` and `toUpperCase` treat some bytes as Unicode: use the helpers here.
 */
export type Bytes = string;

const NOT_ASCII = /[^\0-\x7f]/;

export const isAscii = (text: string): boolean => !NOT_ASCII.test(text);

export const fromByteArray = (array: Uint8Array): Bytes => strFromU8(array, true);
export const toByteArray = (bytes: Bytes): Uint8Array => strToU8(bytes, true);

export function encodeUtf8(text: string): Bytes {
  return NOT_ASCII.test(text) ? fromByteArray(strToU8(text)) : text;
}

export function decodeUtf8(bytes: Bytes): string {
  return NOT_ASCII.test(bytes) ? strFromU8(toByteArray(bytes)) : bytes;
}

export const upperCase = (bytes: Bytes): Bytes => bytes.replace(/[a-z]+/g, (run) => run.toUpperCase());
export const lowerCase = (bytes: Bytes): Bytes =>
  NOT_ASCII.test(bytes) ? bytes.replace(/[A-Z]+/g, (run) => run.toLowerCase()) : bytes.toLowerCase();

const isBlank = (code: number): boolean => code === 32 || (code >= 9 && code <= 13);

export function trim(bytes: Bytes): Bytes {
  let start = 0;
  let end = bytes.length;
  while (start < end && isBlank(bytes.charCodeAt(start))) start++;
  while (end > start && isBlank(bytes.charCodeAt(end - 1))) end--;
  return bytes.slice(start, end);
}

/** The runs of characters between ASCII white space. */
export const wordsOf = (bytes: Bytes): Bytes[] => bytes.match(/[^ \t-\r]+/g) ?? [];

/** Lines without their terminators. A last line need not have one. */
export function linesOf(bytes: Bytes, terminator = '\n'): Bytes[] {
  const lines = bytes.split(terminator);
  if (lines.at(-1) === '') lines.pop();
  return lines;
}

export function joinLines(lines: readonly Bytes[], terminator = '\n'): Bytes {
  return lines.length === 0 ? '' : lines.join(terminator) + terminator;
}

export function compareBytes(a: Bytes, b: Bytes): number {
  if (a === b) return 0;
  return a < b ? -1 : 1;
}

export const newlinesIn = (text: Bytes): number => text.split('\n').length - 1;

/** What a sticky pattern matches at that offset. */
export function matchAt(pattern: RegExp, text: Bytes, at: number): Bytes | undefined {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0];
}
