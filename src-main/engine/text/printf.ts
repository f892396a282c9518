import { LimitError } from '../errors.ts';
import { FIELD_WIDTH } from '../limits.ts';
import { type Bytes, encodeUtf8 } from './bytes.ts';
import { double, floatText } from './floats.ts';
import { withCommas } from './sizes.ts';

/** How one value is written. */
export interface Layout {
  /** Any of `-+ #0'`. */
  flags: string;
  width?: number;
  precision?: number;
  /** Whatever ended the conversion, valid or not: the caller knows its own letters. Empty at the end of the format. */
  letter: string;
}

export interface Conversion extends Omit<Layout, 'width' | 'precision'> {
  width?: number | '*';
  precision?: number | '*';
  /** What stands in the brackets of bash's `%(%F)T`. */
  timeFormat?: Bytes;
  /** The conversion as it was written. */
  source: Bytes;
}

const CONVERSION = /%([-+ #0']*)(\*|\d+)?(?:\.(\*|\d*))?[hlLjzt]*(?:\(([^)]{0,200})\)(?=T))?(.?)/gs;
const BASES: Readonly<Record<string, number>> = { d: 10, i: 10, u: 10, o: 8, x: 16, X: 16 };

function amount(text: string | undefined): number | '*' | undefined {
  return text === undefined || text === '*' ? text : Number(text);
}

/** Splits a format into literals, with `%%` as `%` and backslashes untouched, and conversions. */
export function parseFormat(format: Bytes): (Bytes | Conversion)[] {
  const pieces: (Bytes | Conversion)[] = [];
  let end = 0;
  for (const match of format.matchAll(CONVERSION)) {
    const [source, flags = '', width, precision, timeFormat, letter = ''] = match;
    if (match.index > end) pieces.push(format.slice(end, match.index));
    if (source === '%%') pieces.push('%');
    else pieces.push({ flags, width: amount(width), precision: amount(precision), timeFormat, letter, source });
    end = match.index + source.length;
  }
  return end < format.length ? [...pieces, format.slice(end)] : pieces;
}

/** Fills each `*` from the arguments. A negative width pads on the right, and a negative precision is none. */
export function layoutOf({ flags, width = 0, precision = -1, letter }: Conversion, nextNumber: () => number): Layout {
  const columns = width === '*' ? Math.trunc(nextNumber()) || 0 : width;
  const digits = precision === '*' ? Math.trunc(nextNumber()) || 0 : precision;
  return {
    flags: columns < 0 ? `${flags}-` : flags,
    width: Math.abs(columns),
    precision: digits < 0 ? undefined : digits,
    letter,
  };
}

/** Gives back a width that the player chose, unless it is absurd. */
export function checkedWidth(width: number): number {
  if (width <= FIELD_WIDTH) return width;
  throw new LimitError(`a field is at most ${withCommas(FIELD_WIDTH)} characters wide (the field-width limit)`);
}

function pad({ flags, width = 0 }: Layout, prefix: string, body: Bytes, mayUseZeros: boolean): Bytes {
  checkedWidth(width);
  if (flags.includes('-')) return (prefix + body).padEnd(width);
  if (mayUseZeros && flags.includes('0')) return prefix + body.padStart(width - prefix.length, '0');
  return (prefix + body).padStart(width);
}

function signOf({ flags }: Layout, isNegative: boolean): string {
  if (isNegative) return '-';
  if (flags.includes('+')) return '+';
  return flags.includes(' ') ? ' ' : '';
}

/** `%s` and `%c`. With any other letter, such as bash's `b` or `q`, it acts as `%s`. */
export function formatText(layout: Layout, text: Bytes): Bytes {
  return pad(layout, '', layout.letter === 'c' ? text.charAt(0) || '\0' : text.slice(0, layout.precision), false);
}

function formatInteger(layout: Layout, value: bigint): Bytes {
  const { flags, precision, letter } = layout;
  const isSigned = letter === 'd' || letter === 'i';
  let magnitude = value;
  if (value < 0n) magnitude = isSigned ? -value : BigInt.asUintN(64, value);
  const shortest = magnitude === 0n ? '' : magnitude.toString(BASES[letter]);
  let digits = shortest.padStart(checkedWidth(precision ?? 1), '0');
  let prefix = isSigned ? signOf(layout, value < 0n) : '';
  if (flags.includes('#') && letter === 'o' && !digits.startsWith('0')) digits = `0${digits}`;
  if (flags.includes('#') && BASES[letter] === 16 && magnitude !== 0n) prefix = `0${letter}`;
  return pad(layout, prefix, letter === 'X' ? digits.toUpperCase() : digits, precision === undefined);
}

export function formatFloat(layout: Layout, value: number, magnitude = double(Math.abs(value))): Bytes {
  const { flags, precision = 6, letter } = layout;
  const style = letter.toLowerCase();
  const hasDigits = Number.isFinite(value);
  let text = Number.isNaN(value) ? 'nan' : 'inf';
  if (hasDigits) text = floatText(magnitude, style, checkedWidth(precision), flags.includes('#'));
  const sign = signOf(layout, value < 0 || Object.is(value, -0));
  return pad(layout, sign, style === letter ? text : text.toUpperCase(), hasDigits);
}

/** One of `diouxX` or `eEfFgG`. An integer conversion drops the fraction. */
export function formatNumber(layout: Layout, value: number | bigint): Bytes {
  if (BASES[layout.letter] === undefined) return formatFloat(layout, Number(value));
  if (typeof value === 'bigint') return formatInteger(layout, value);
  return Number.isFinite(value) ? formatInteger(layout, BigInt(Math.trunc(value))) : formatFloat(layout, value);
}

/** The dialects differ in how octal is written, in quotes, and in whether `\c` ends the output. */
const ESCAPES = {
  printf: /\\(?:([0-7]{1,3})|x([\da-fA-F]{1,2})|(u[\da-fA-F]{1,4}|U[\da-fA-F]{1,8})|([abeEfnrtv\\"'?]))/g,
  '%b': /\\(?:(0?[0-7]{1,3})|x([\da-fA-F]{1,2})|(u[\da-fA-F]{1,4}|U[\da-fA-F]{1,8})|([abceEfnrtv\\]))/g,
  echo: /\\(?:(0[0-7]{0,3})|x([\da-fA-F]{1,2})|(u[\da-fA-F]{1,4}|U[\da-fA-F]{1,8})|([abceEfnrtv\\]))/g,
};

/** The control characters that a letter after a backslash stands for. */
export const CONTROL_ESCAPES: Readonly<Record<string, Bytes>> = {
  a: '\x07',
  b: '\b',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  v: '\v',
};

function escaped([source, octal, hex, unicode, letter = '']: RegExpExecArray): Bytes {
  if (octal) return String.fromCharCode(Number.parseInt(octal, 8) & 0xff);
  if (hex) return String.fromCharCode(Number.parseInt(hex, 16));
  if (!unicode) return letter === 'e' || letter === 'E' ? '\x1b' : (CONTROL_ESCAPES[letter] ?? letter);
  const point = Number.parseInt(unicode.slice(1), 16);
  return point > 0x10ffff ? source : encodeUtf8(String.fromCodePoint(point));
}

/** Decodes backslash escapes. `stopped` says that a `\c` asked for no further output. */
export function decodeEscapes(source: Bytes, dialect: keyof typeof ESCAPES): { text: Bytes; stopped: boolean } {
  let text = '';
  let end = 0;
  for (const match of source.matchAll(ESCAPES[dialect])) {
    text += source.slice(end, match.index);
    if (match[0] === '\\c') return { text, stopped: true };
    text += escaped(match);
    end = match.index + match[0].length;
  }
  return { text: text + source.slice(end), stopped: false };
}
