import { NotSimulated } from '../errors.ts';
import { type Bytes, lowerCase, trim } from '../text/bytes.ts';
import { parseDate } from '../text/dates.ts';
import { DAY, HOUR, MINUTE, SECOND, strftime, twoDigits } from '../text/time.ts';
import { SqlError } from './model.ts';

const FIRST_TIME = -30_610_224_000_000;
const LAST_TIME = 253_402_300_799_999;
const MONDAY = 4 * DAY;

const UNITS: readonly (readonly [RegExp, number])[] = [
  [/^(ms|msecs?|milliseconds?)$/, 1],
  [/^(|s|secs?|seconds?)$/, SECOND],
  [/^(m|mins?|minutes?)$/, MINUTE],
  [/^(h|hrs?|hours?)$/, HOUR],
  [/^(d|days?)$/, DAY],
  [/^(w|weeks?)$/, 7 * DAY],
];

const unitMs = (unit: string): number | undefined => UNITS.find(([names]) => names.test(unit))?.[1];
const floorTo = (time: number, step: number): number => Math.floor(time / step) * step;

function fraction(ms: number): string {
  const micros = Math.floor((ms - floorTo(ms, SECOND)) * 1000);
  return micros === 0 ? '' : `.${String(micros).padStart(6, '0').replace(/0+$/, '')}`;
}

function calendar(format: string, time: number): string {
  if (!(time >= FIRST_TIME && time <= LAST_TIME)) throw new SqlError('timestamp out of range');
  return strftime(format, Math.floor(time));
}

export const dateText = (time: number): Bytes => calendar('%F', time);
export const timestampText = (time: number): Bytes => calendar('%F %T', time) + fraction(time);

export function intervalText(interval: number): Bytes {
  const sign = interval < 0 ? '-' : '';
  const days = Math.floor(Math.abs(interval) / DAY);
  const rest = Math.abs(interval) % DAY;
  const clock = `${sign}${[rest / HOUR, (rest % HOUR) / MINUTE, (rest % MINUTE) / SECOND].map(twoDigits).join(':')}${fraction(rest)}`;
  if (days === 0) return clock;
  return `${sign}${days} day${days === 1 && !sign ? '' : 's'}${rest ? ` ${clock}` : ''}`;
}

export function parseInterval(text: Bytes): number | undefined {
  const part = / *([-+]?)(?:(\d+):(\d+)(?::(\d+(?:\.\d+)?))?|(\d+(?:\.\d+)?) *([a-z]*))/y;
  const phrase = lowerCase(trim(text));
  let total = 0;
  do {
    const [whole, sign, hours, minutes, seconds = '0', amount, unit = ''] = part.exec(phrase) ?? [];
    if (/^(mons?|months?|y|years?)$/.test(unit)) throw new NotSimulated('an interval in months or years');
    const size = whole === undefined ? undefined : unitMs(unit);
    if (size === undefined) return undefined;
    const ms = amount ? +amount * size : Number(hours) * HOUR + Number(minutes) * MINUTE + +seconds * SECOND;
    total += sign === '-' ? -ms : ms;
  } while (part.lastIndex < phrase.length);
  return total;
}

export function parseTimestamp(text: Bytes, now: number): number | undefined {
  const today = floorTo(now, DAY);
  const named = new Map(Object.entries({ now, today, yesterday: today - DAY, tomorrow: today + DAY, epoch: 0 }));
  return /^\d{4}-\d\d?-\d/.test(text) ? parseDate(text, now) : named.get(lowerCase(text));
}

export function truncateTime(unit: Bytes, time: number): number {
  if (unit === 'week') return floorTo(time - MONDAY, 7 * DAY) + MONDAY;
  if (unit === 'month') return floorTo(time, DAY) - (Number(calendar('%d', time)) - 1) * DAY;
  if (unit === 'year') return floorTo(time, DAY) - (Number(calendar('%j', time)) - 1) * DAY;
  const step = unitMs(unit);
  if (!step) throw new NotSimulated(`the unit "${unit}"`);
  return floorTo(time, step);
}

const FIELDS = new Map(Object.entries({ year: '%Y', month: '%m', day: '%d', dow: '%w', doy: '%j', week: '%V' }));

export function timeField(field: Bytes, time: number, isInterval: boolean): number {
  const name = lowerCase(field).replace(/s$/, '');
  if (name === 'epoch') return time / SECOND;
  if (name === 'second') return (time % MINUTE) / SECOND;
  if (name === 'minute') return Math.trunc((time % HOUR) / MINUTE);
  if (name === 'hour') return Math.trunc((time % DAY) / HOUR);
  if (name === 'day' && isInterval) return Math.trunc(time / DAY);
  const format = FIELDS.get(name);
  if (!format || isInterval) throw new NotSimulated(`the field "${field}"`);
  return Number(calendar(format, time));
}

const PATTERNS = new Map(Object.entries({ YYYY: '%Y', MM: '%m', DD: '%d', HH24: '%H', MI: '%M', SS: '%S', MS: '%3N' }));

export function formatTime(time: number, pattern: Bytes): Bytes {
  return pattern.replace(/YYYY|HH24|MM|DD|MI|SS|MS|[A-Z]+/gi, (word) => {
    const format = PATTERNS.get(word.toUpperCase());
    if (!format) throw new NotSimulated(`the pattern "${word}"`);
    return calendar(format, time);
  });
}
