import type { Bytes } from '#engine/text/bytes.ts';
import { CONTROL_ESCAPES } from '#engine/text/printf.ts';

const ESCAPE = /\\([0-7]{1,3}|x[\da-fA-F]{1,2}|[\s\S])/g;

/** The byte that `\name` stands for, if it stands for one. */
function byteNamed(name: Bytes): Bytes | undefined {
  if (/^[0-7]/.test(name)) return String.fromCharCode(Number.parseInt(name, 8) & 0xff);
  if (name.length > 1) return String.fromCharCode(Number.parseInt(name.slice(1), 16));
  return name === '"' || name === '/' ? name : CONTROL_ESCAPES[name];
}

/** An unknown escape keeps its backslash, so that "\." still works as a regular expression. */
export function unescapeString(text: Bytes): Bytes {
  return text.replace(ESCAPE, (whole, name: Bytes) => {
    if (name === '\n') return '';
    return name === '\\' ? name : (byteNamed(name) ?? whole);
  });
}

/** Where the bracket expression that opens at `start` closes. */
export function bracketEnd(source: Bytes, start: number): number | undefined {
  let at = start + 1;
  if (source[at] === '^') at++;
  if (source[at] === ']') at++;
  for (; at < source.length; at++) {
    if (source[at] === ']') return at;
    if (source[at] === '\\') at++;
    else if (source[at] === '[') at += (/^\[:\w+:\]/.exec(source.slice(at, at + 12))?.[0].length ?? 1) - 1;
  }
  return undefined;
}
