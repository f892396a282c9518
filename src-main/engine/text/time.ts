import { memoized } from './memoized.ts';

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export const MONTHS = 'January February March April May June July August September October November December'.split(
  ' ',
);
export const WEEKDAYS = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' ');

const SHORTHANDS: Readonly<Record<string, string>> = {
  c: '%a %b %e %H:%M:%S %Y',
  D: '%m/%d/%y',
  F: '%Y-%m-%d',
  h: '%b',
  r: '%I:%M:%S %p',
  R: '%H:%M',
  T: '%H:%M:%S',
  x: '%m/%d/%y',
  X: '%H:%M:%S',
};

type Padded = [value: number, width: number, pad: string];

const dayOfYear = (date: Date): number => Math.floor((date.getTime() - Date.UTC(date.getUTCFullYear(), 0)) / DAY);
const hourOfTwelve = (date: Date): number => date.getUTCHours() % 12 || 12;
/** The Thursday of a date's ISO week decides which year the week belongs to. */
const isoThursday = (date: Date): Date => new Date(date.getTime() + (4 - (date.getUTCDay() || 7)) * DAY);

const FIELDS: Readonly<Record<string, (date: Date) => string | Padded>> = {
  a: (date) => WEEKDAYS[date.getUTCDay()]?.slice(0, 3) ?? '',
  A: (date) => WEEKDAYS[date.getUTCDay()] ?? '',
  b: (date) => MONTHS[date.getUTCMonth()]?.slice(0, 3) ?? '',
  B: (date) => MONTHS[date.getUTCMonth()] ?? '',
  C: (date) => [Math.floor(date.getUTCFullYear() / 100), 2, '0'],
  d: (date) => [date.getUTCDate(), 2, '0'],
  e: (date) => [date.getUTCDate(), 2, ' '],
  g: (date) => [isoThursday(date).getUTCFullYear() % 100, 2, '0'],
  G: (date) => [isoThursday(date).getUTCFullYear(), 4, '0'],
  H: (date) => [date.getUTCHours(), 2, '0'],
  I: (date) => [hourOfTwelve(date), 2, '0'],
  j: (date) => [dayOfYear(date) + 1, 3, '0'],
  k: (date) => [date.getUTCHours(), 2, ' '],
  l: (date) => [hourOfTwelve(date), 2, ' '],
  m: (date) => [date.getUTCMonth() + 1, 2, '0'],
  M: (date) => [date.getUTCMinutes(), 2, '0'],
  n: () => '\n',
  p: (date) => (date.getUTCHours() < 12 ? 'AM' : 'PM'),
  P: (date) => (date.getUTCHours() < 12 ? 'am' : 'pm'),
  q: (date) => [Math.floor(date.getUTCMonth() / 3) + 1, 1, '0'],
  s: (date) => [Math.floor(date.getTime() / SECOND), 1, '0'],
  S: (date) => [date.getUTCSeconds(), 2, '0'],
  t: () => '\t',
  u: (date) => [date.getUTCDay() || 7, 1, '0'],
  U: (date) => [Math.floor((dayOfYear(date) + 7 - date.getUTCDay()) / 7), 2, '0'],
  V: (date) => [Math.floor(dayOfYear(isoThursday(date)) / 7) + 1, 2, '0'],
  w: (date) => [date.getUTCDay(), 1, '0'],
  W: (date) => [Math.floor((dayOfYear(date) + 7 - ((date.getUTCDay() + 6) % 7)) / 7), 2, '0'],
  y: (date) => [date.getUTCFullYear() % 100, 2, '0'],
  Y: (date) => [date.getUTCFullYear(), 4, '0'],
  z: () => '+0000',
  ':z': () => '+00:00',
  Z: () => 'UTC',
  '%': () => '%',
};

const FLAG_PADS: Readonly<Record<string, string>> = { '-': '', _: ' ', '0': '0' };

type Piece = (date: Date) => string;

const CONVERSION = /%([-_0^]?)(\d{0,3})(:z|[A-Za-z%])|[^%]+|%/g;

function pieceFor([whole = '', flag = '', width = '', name = '']: readonly string[]): Piece {
  if (name === 'N') {
    const digits = Number(width || 9);
    return (date) => String(date.getUTCMilliseconds()).padStart(3, '0').padEnd(digits, '0').slice(0, digits);
  }
  const shorthand = SHORTHANDS[name];
  const fieldOf = shorthand ? formatterFor(shorthand) : FIELDS[name];
  if (!fieldOf) return () => whole;
  return (date) => {
    const field = fieldOf(date);
    if (typeof field === 'string') return (flag === '^' ? field.toUpperCase() : field).padStart(Number(width));
    const [value, usualWidth, usualPad] = field;
    return String(value).padStart(Number(width || usualWidth), FLAG_PADS[flag] ?? usualPad);
  };
}

const formatterFor: (format: string) => Piece = memoized((format) => {
  const pieces = [...format.matchAll(CONVERSION)].map(pieceFor);
  return (date: Date) => pieces.reduce((text, piece) => text + piece(date), '');
});

/** A listing's rows and a tick's log lines mostly share their time. */
const stamperFor = memoized((format) => {
  const formatter = formatterFor(format);
  let last: { time: number; text: string } | undefined;
  return (time: number): string => {
    if (last?.time !== time) last = { time, text: formatter(new Date(time)) };
    return last.text;
  };
});

/** GNU strftime in UTC and the C locale, which is what every simulated host uses. `%3N` gives milliseconds. */
export const strftime = (format: string, time: number): string => stamperFor(format)(time);

/** A length of time on the incident clock, such as `04:12`. */
export function minutesAndSeconds(ms: number): string {
  const seconds = Math.floor(ms / SECOND);
  return `${twoDigits(seconds / 60)}:${twoDigits(seconds % 60)}`;
}

export const twoDigits = (value: number): string => String(Math.floor(value)).padStart(2, '0');
