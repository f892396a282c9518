import { NotSimulated } from '#engine/errors.ts';
import { DAY, MONTHS, SECOND, strftime, WEEKDAYS } from '#engine/text/time.ts';
import { fail } from '../errors.ts';
import { one } from '../filter.ts';
import type { Json, Spend } from '../json.ts';
import { type Builtins, computing } from './define.ts';

const ISO_8601 = '%Y-%m-%dT%H:%M:%SZ';
const DATE_WORK = 10;
const SHORTHANDS = new Map(Object.entries({ F: '%Y-%m-%d', T: '%H:%M:%S', R: '%H:%M', D: '%m/%d/%y', n: ' ', t: ' ' }));

const anyOf = (names: readonly string[]): RegExp =>
  new RegExp([...names, ...names.map((name) => name.slice(0, 3))].join('|'), 'iy');

/** What each conversion of strptime accepts, under the name of the field that it fills. */
const CONVERSIONS: readonly [letters: string, field: string, pattern: RegExp][] = [
  ['Y', 'year', / *\d{1,4}/y],
  ['y', 'shortYear', / *\d\d?/y],
  ['m', 'month', / *(?:1[0-2]|0?[1-9])/y],
  ['bBh', 'monthName', anyOf(MONTHS)],
  ['de', 'day', / *(?:3[01]|[12]\d|0?[1-9])/y],
  ['j', 'day', / *\d{1,3}/y],
  ['Hk', 'hour', / *(?:2[0-3]|[01]?\d)/y],
  ['Il', 'shortHour', / *(?:1[0-2]|0?[1-9])/y],
  ['p', 'half', /[AP]M/iy],
  ['M', 'minute', / *[0-5]?\d/y],
  ['S', 'second', / *(?:6[01]|[0-5]?\d)/y],
  ['s', 'epoch', /\d{1,12}/y],
  ['aA', 'weekday', anyOf(WEEKDAYS)],
  ['z', 'zone', / *(?:Z|[-+]\d\d(?::?\d\d)?)/y],
  ['Z', 'zone', /\S*/y],
  ['%', 'percent', /%/y],
];

/** Year, month from 0, day, hour, minute, second, day of the week, and day of the year from 0. */
function brokenDown(seconds: number): number[] {
  const date = new Date(Math.floor(seconds) * SECOND);
  if (Number.isNaN(date.getTime())) fail('error converting number of seconds since epoch to datetime');
  const dayOfYear = Math.floor((date.getTime() - Date.UTC(date.getUTCFullYear(), 0)) / DAY);
  const clock = [date.getUTCHours(), date.getUTCMinutes(), date.getUTCSeconds() + (seconds - Math.floor(seconds))];
  return [date.getUTCFullYear(), date.getUTCMonth(), date.getUTCDate(), ...clock, date.getUTCDay(), dayOfYear];
}

function secondsOf(parts: Json, caller: string): number {
  const numbers = Array.isArray(parts) ? parts.slice(0, 6).filter((part) => typeof part === 'number') : [];
  const [year = NaN, month, day, hour, minute, second] = numbers;
  return second === undefined
    ? fail(`${caller} requires parsed datetime inputs`)
    : Date.UTC(year, month, day, hour, minute, second) / SECOND;
}

function scanFields(text: string, format: string): Map<string, string> | undefined {
  const fields = new Map<string, string>();
  let at = 0;
  for (const [piece, letter] of format
    .replace(/%(.)/g, (whole, name) => SHORTHANDS.get(name) ?? whole)
    .matchAll(/%(.)|[\s\S]/g)) {
    if (letter) {
      const conversion = CONVERSIONS.find(([letters]) => letters.includes(letter));
      if (!conversion && /[cCgGruUVwWxXEO]/.test(letter)) throw new NotSimulated(`${piece} in strptime`);
      if (!conversion) return undefined;
      const [, field, pattern] = conversion;
      pattern.lastIndex = at;
      const found = pattern.exec(text)?.[0];
      if (found === undefined) return undefined;
      fields.set(field, found);
      at += found.length;
    } else if (piece === ' ') while (text[at] === ' ') at++;
    else if (text[at++] !== piece) return undefined;
  }
  return text.slice(at).trim() === '' ? fields : undefined;
}

/** As in jq, a time zone is read and then left out of account. */
function secondsFrom(fields: ReadonlyMap<string, string>): number {
  const number = (field: string, otherwise = 0): number => Number(fields.get(field) ?? otherwise);
  if (fields.has('epoch')) return number('epoch');
  const shortYear = number('shortYear') + (number('shortYear', 100) < 69 ? 2000 : 1900);
  const monthName = fields.get('monthName')?.toLowerCase();
  const month = monthName
    ? MONTHS.findIndex((name) => name.toLowerCase().startsWith(monthName))
    : number('month', 1) - 1;
  const shortHour = (number('shortHour') % 12) + (fields.get('half')?.toUpperCase() === 'PM' ? 12 : 0);
  return (
    Date.UTC(
      number('year', shortYear),
      month,
      number('day', 1),
      number('hour', shortHour),
      number('minute'),
      number('second'),
    ) / SECOND
  );
}

function parseTime(spend: Spend, text: Json, format: Json): number {
  if (typeof text !== 'string' || typeof format !== 'string') fail('strptime/1 requires string inputs and arguments');
  spend(DATE_WORK + format.length);
  return secondsFrom(scanFields(text, format) ?? fail(`date "${text}" does not match format "${format}"`));
}

function formatTime(spend: Spend, time: Json, format: Json): string {
  const seconds = secondsOf(typeof time === 'number' ? brokenDown(time) : time, 'strftime/1');
  if (typeof format !== 'string') fail('strftime/1 requires a string format');
  spend(DATE_WORK + format.length);
  const text = strftime(format, seconds * SECOND);
  spend(text.length / 4);
  return text;
}

const gmtime = computing((_spend, time) =>
  typeof time === 'number' ? brokenDown(time) : fail('gmtime() requires numeric inputs'),
);
const toDate = computing((spend, time) => formatTime(spend, time, ISO_8601));
const fromDate = computing((spend, text) => parseTime(spend, text, ISO_8601));

export const DATE_BUILTINS: Builtins = {
  'now/0': (context) => () => one(context.now() / SECOND),
  'gmtime/0': gmtime,
  'localtime/0': gmtime,
  'mktime/0': computing((_spend, parts) =>
    Array.isArray(parts) ? secondsOf(parts, 'mktime') : fail('mktime requires array inputs'),
  ),
  'strftime/1': computing(formatTime),
  'strflocaltime/1': computing(formatTime),
  'strptime/1': computing((spend, text, format) => brokenDown(parseTime(spend, text, format))),
  'todate/0': toDate,
  'todateiso8601/0': toDate,
  'fromdate/0': fromDate,
  'fromdateiso8601/0': fromDate,
};
