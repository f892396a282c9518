import { type Bytes, upperCase } from '../../../text/bytes.ts';
import type { Source } from './source.ts';

const CONTROLS = new Map(Object.entries({ a: '\x07', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' }));
const RADIXES = new Map(Object.entries({ d: 10, o: 8, x: 16 }));
const BRACKETED = /\[\^?\]?(?:\[:[a-z]{1,8}:\]|\[([.=]).\1\]|[^\]\n])*\]/y;

/** A backslash and what belongs to it. */
export const ESCAPE = /\\(?:d\d{1,3}|o[0-7]{1,3}|x[\da-fA-F]{1,2}|c[^\\]|.)/gs;

/** The character that one match of `ESCAPE` stands for, if it is such as `\t` or `\x41`. */
export function characterOf(escaped: Bytes): Bytes | undefined {
  const letter = escaped.charAt(1);
  const rest = escaped.slice(2);
  if (rest === '') return CONTROLS.get(letter);
  if (letter === 'c') return String.fromCharCode(upperCase(rest).charCodeAt(0) ^ 0x40);
  return String.fromCharCode(Number.parseInt(rest, RADIXES.get(letter)) & 0xff);
}

/** Text in which a backslash before any other character is dropped. */
export const plainText = (text: Bytes): Bytes =>
  text.replace(ESCAPE, (escaped) => characterOf(escaped) ?? escaped.slice(1));

/** Reads up to and past `delimiter`. Gives undefined if the line ends first. */
export function readDelimited(source: Source, delimiter: Bytes, isRegex: boolean): Bytes | undefined {
  let text = '';
  for (;;) {
    if (source.peek() === '' || source.peek() === '\n') return undefined;
    if (source.take(delimiter)) return text;
    if (isRegex && source.peek() === '[') {
      const bracketed = source.match(BRACKETED);
      if (bracketed === '') source.match(/[^\n]*/y);
      text += bracketed;
    } else if (!source.take('\\')) text += source.next();
    else if ((isRegex || delimiter !== '&') && source.take(delimiter)) text += delimiter;
    else text += `\\${source.next()}`;
  }
}
