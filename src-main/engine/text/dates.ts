import { type Bytes, lowerCase, wordsOf } from './bytes.ts';
import { type DateParts, nanosecondsOf, PHRASES } from './date-phrases.ts';
import { DAY, MINUTE, SECOND } from './time.ts';

const LONGEST_DATE = 500;
const NANOSECONDS_PER_MS = 1_000_000;

/** A time in whole milliseconds, and the nanoseconds beyond them. */
export interface Moment {
  time: number;
  nanoseconds: number;
}

/** Shifts add up. Anything else may be said only once. */
function combine(known: DateParts, { shift, ...added }: DateParts): DateParts | undefined {
  if (Object.keys(added).some((part) => part in known)) return undefined;
  if (!shift) return { ...known, ...added };
  const { months = 0, ms = 0 } = known.shift ?? {};
  return { ...known, shift: { months: months + shift.months, ms: ms + shift.ms } };
}

function readParts(text: Bytes, from: number, known: DateParts): DateParts | undefined {
  const start = text[from] === ' ' ? from + 1 : from;
  if (start >= text.length) return known;
  for (const [pattern, read] of PHRASES) {
    pattern.lastIndex = start;
    const match = pattern.exec(text);
    if (!match) continue;
    const added = read(match.slice(1), known);
    const combined = added && combine(known, added);
    return combined && readParts(text, start + match[0].length, combined);
  }
  return undefined;
}

/** The day that the parts name, at the time of day that they name, as if their zone were UTC. */
function wallClock({ year, day, clock, weekday, shift }: DateParts, now: number): Date | undefined {
  const date = new Date(now);
  if (day) {
    date.setUTCFullYear(year ?? date.getUTCFullYear(), day.month - 1, day.day);
    if (date.getUTCMonth() !== day.month - 1 || date.getUTCDate() !== day.day) return undefined;
  }
  if (clock) date.setUTCHours(clock.hour, clock.minute, clock.second, clock.nanoseconds / NANOSECONDS_PER_MS);
  else if (day || weekday || !shift) date.setUTCHours(0, 0, 0, 0);
  if (!weekday || day) return date;
  const ahead = (weekday.index - date.getUTCDay() + 7) % 7;
  const weeks = weekday.ordinal - (weekday.ordinal > 0 && ahead > 0 ? 1 : 0);
  return new Date(date.getTime() + (ahead + 7 * weeks) * DAY);
}

function fromParts(parts: DateParts, now: number): Moment | undefined {
  const { zone = 0, shift, clock } = parts;
  const date = wallClock(parts, now);
  if (!date || Math.abs(zone) * MINUTE > DAY) return undefined;
  date.setUTCMonth(date.getUTCMonth() + (shift?.months ?? 0));
  const time = date.getTime() - zone * MINUTE + (shift?.ms ?? 0);
  return { time, nanoseconds: (clock?.nanoseconds ?? 0) % NANOSECONDS_PER_MS };
}

function fromEpoch(text: Bytes): Moment | undefined {
  const [, sign, seconds, fraction] = /^@ ?([-+]?)(\d+)(?:[.,](\d+))?$/.exec(text) ?? [];
  if (seconds === undefined) return undefined;
  const direction = sign === '-' ? -1 : 1;
  const nanoseconds = direction * nanosecondsOf(fraction);
  const ms = Math.floor(nanoseconds / NANOSECONDS_PER_MS);
  return { time: direction * Number(seconds) * SECOND + ms, nanoseconds: nanoseconds - ms * NANOSECONDS_PER_MS };
}

/** `parseDate`, for a caller that shows more than milliseconds. */
export function parseMoment(text: Bytes, now: number): Moment | undefined {
  if (text.length > LONGEST_DATE) return undefined;
  const plain = wordsOf(lowerCase(text).replace(/\([^()]*\)/g, ' ')).join(' ');
  const parts = readParts(plain, 0, {});
  const moment = parts ? fromParts(parts, now) : fromEpoch(plain);
  return moment && !Number.isNaN(new Date(moment.time).getTime()) ? moment : undefined;
}

/** Reads a date as `date -d` does, such as `2024-03-12T14:00:02Z`, `Mar 12 14:00`, `@1710252002` or `10 min ago`. */
export function parseDate(text: Bytes, now: number): number | undefined {
  return parseMoment(text, now)?.time;
}
