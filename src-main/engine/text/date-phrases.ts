import { DAY, HOUR, MINUTE, MONTHS, SECOND, WEEKDAYS } from './time.ts';

/** What the phrases of a date have said so far. */
export interface DateParts {
  year?: number;
  day?: { month: number; day: number };
  clock?: { hour: number; minute: number; second: number; nanoseconds: number };
  /** Minutes east of UTC. */
  zone?: number;
  weekday?: { index: number; ordinal: number };
  shift?: { months: number; ms: number };
}

/** A pattern, and what its groups mean. Undefined means that they make no sense. */
type Phrase = [pattern: RegExp, read: (groups: (string | undefined)[], known: DateParts) => DateParts | undefined];

const ORDINALS = new Map([
  ['last', -1],
  ['this', 0],
  ['next', 1],
  ...'first - third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth'
    .split(' ')
    .flatMap((word, index): [string, number][] => (word === '-' ? [] : [[word, index + 1]])),
]);
const UNIT_MONTHS: Readonly<Record<string, number>> = { year: 12, month: 1 };
const UNIT_MS: Readonly<Record<string, number>> = {
  fortnight: 14 * DAY,
  week: 7 * DAY,
  day: DAY,
  hour: HOUR,
  minute: MINUTE,
  min: MINUTE,
  second: SECOND,
  sec: SECOND,
};
const DAY_WORDS: Readonly<Record<string, number>> = { yesterday: -1, today: 0, now: 0, tomorrow: 1 };
const ZONE_HOURS: Readonly<Record<string, number>> = {
  ...{ utc: 0, ut: 0, gmt: 0, z: 0, wet: 0, west: 1, bst: 1, cet: 1, cest: 2, eet: 2, eest: 3, msk: 3, ist: 5.5 },
  ...{ sgt: 8, jst: 9, kst: 9, nzst: 12, nzdt: 13, brt: -3, ast: -4, adt: -3, est: -5, edt: -4, cst: -6, cdt: -5 },
  ...{ mst: -7, mdt: -6, pst: -8, pdt: -7, akst: -9, akdt: -8, hst: -10 },
};

const anyOf = (words: Iterable<string>): string => `(${[...words].join('|').toLowerCase()})`;
const nameOf = (names: readonly string[], ...others: string[]): string =>
  String.raw`${anyOf([...names, ...others, ...names.map((name) => name.slice(0, 3))])}(?![a-z])\.?`;
const indexIn = (names: readonly string[], word = ''): number =>
  names.findIndex((name) => name.toLowerCase().startsWith(word));
const phrase = (source: string): RegExp => new RegExp(source, 'y');

const MONTH = nameOf(MONTHS, 'sept');
const WEEKDAY = nameOf(WEEKDAYS, 'tues', 'wednes', 'thurs', 'thur');
const ORDINAL = anyOf(ORDINALS.keys());
const UNIT = `${anyOf([...Object.keys(UNIT_MONTHS), ...Object.keys(UNIT_MS)])}s?(?![a-z])`;
const OFFSET = String.raw`([-+]) ?(\d{1,4})(?::(\d\d))?(?!\d)`;
const CLOCK = String.raw`(\d{1,2}):(\d{1,2})(?::(\d{1,2})(?:[.,](\d+))?)?`;
const MERIDIAN = String.raw` ?([ap])\.?m\.?(?![a-z])`;
/** A number after a date is its year, unless it starts a time or a shift. */
const YEAR = String.raw`(\d+)(?![\d:]| ?${UNIT}|${MERIDIAN})`;

function yearOf(digits: string): number {
  if (digits.length !== 2) return Number(digits);
  return Number(digits) + (Number(digits) < 69 ? 2000 : 1900);
}

function dateOf(year: string | undefined, month: number | string | undefined, day: string | undefined): DateParts {
  return { day: { month: Number(month), day: Number(day) }, ...(year ? { year: yearOf(year) } : {}) };
}

export const nanosecondsOf = (fraction = ''): number => Number(fraction.slice(0, 9).padEnd(9, '0'));

function clockOf(
  [hour, minute = '0', second = '0', fraction]: (string | undefined)[],
  meridian?: string,
): DateParts | undefined {
  const hours = Number(hour);
  const isValid = (meridian ? hours >= 1 && hours <= 12 : hours < 24) && Number(minute) < 60 && Number(second) < 60;
  if (!isValid) return undefined;
  const ofDay = meridian ? (hours % 12) + (meridian === 'p' ? 12 : 0) : hours;
  return {
    clock: { hour: ofDay, minute: Number(minute), second: Number(second), nanoseconds: nanosecondsOf(fraction) },
  };
}

function minutesOf([sign, digits = '0', minutes]: (string | undefined)[]): number {
  const isPacked = minutes === undefined && digits.length > 2;
  const size = isPacked
    ? Number(digits.slice(0, -2)) * 60 + Number(digits.slice(-2))
    : Number(digits) * 60 + Number(minutes ?? 0);
  return sign === '-' ? -size : size;
}

function zonedClock(groups: (string | undefined)[]): DateParts | undefined {
  const clock = clockOf(groups);
  return clock && groups[4] ? { ...clock, zone: minutesOf(groups.slice(4)) } : clock;
}

function shiftOf([sign, digits, ordinal = '', unit = '', direction]: (string | undefined)[]): DateParts | undefined {
  if (digits?.includes('.') && UNIT_MS[unit] !== SECOND) return undefined;
  const count = digits ? Number(`${sign ?? ''}${digits}`) : (ORDINALS.get(ordinal) ?? 1);
  const signed = direction === 'ago' ? -count : count;
  return { shift: { months: signed * (UNIT_MONTHS[unit] ?? 0), ms: Math.round(signed * (UNIT_MS[unit] ?? 0)) } };
}

/** A number on its own is a year, a date such as 20240312 or a time such as 1400, depending on what came before. */
function bareNumber([digits = '']: (string | undefined)[], known: DateParts): DateParts | undefined {
  const lacksYear = known.day && known.year === undefined && !known.shift;
  if (lacksYear && (known.clock || digits.length > 2)) return { year: yearOf(digits) };
  if (digits.length > 4) return dateOf(digits.slice(0, -4), digits.slice(-4, -2), digits.slice(-2));
  return clockOf(digits.length <= 2 ? [digits] : [digits.slice(0, -2), digits.slice(-2)]);
}

/** The first that matches counts. As in GNU date, a signed number right after a time is its zone, never a shift. */
export const PHRASES: readonly Phrase[] = [
  [phrase(String.raw`(\d+)-(\d+)-(\d+)(?:t(?=\d))?`), ([year, month, day]) => dateOf(year, month, day)],
  [phrase(String.raw`(\d{4})/(\d+)/(\d+)`), ([year, month, day]) => dateOf(year, month, day)],
  [phrase(String.raw`(\d+)/(\d+)(?:/(\d+))?`), ([month, day, year]) => dateOf(year, month, day)],
  [phrase(CLOCK + MERIDIAN), (groups) => clockOf(groups, groups[4])],
  [phrase(`${CLOCK}(?: ?${OFFSET})?`), zonedClock],
  [phrase(String.raw`(\d{1,2})${MERIDIAN}`), ([hour, meridian]) => clockOf([hour], meridian)],
  [
    phrase(String.raw`(\d+)[ -]?${MONTH}(?:[ -]?${YEAR})?`),
    ([day, month, year]) => dateOf(year, indexIn(MONTHS, month) + 1, day),
  ],
  [
    phrase(String.raw`${MONTH}[ -]?(\d+)(?:(?: ?, ?|-)(\d+))?`),
    ([month, day, year]) => dateOf(year, indexIn(MONTHS, month) + 1, day),
  ],
  [
    phrase(`(?:${ORDINAL} )?${WEEKDAY},?`),
    ([ordinal = '', name]) => ({ weekday: { index: indexIn(WEEKDAYS, name), ordinal: ORDINALS.get(ordinal) ?? 0 } }),
  ],
  [phrase(String.raw`(?:(?:([-+]) ?)?(\d+(?:\.\d+)?) ?|${ORDINAL} )?${UNIT}(?: (ago|hence))?`), shiftOf],
  [
    phrase(`${anyOf(Object.keys(DAY_WORDS))}(?![a-z])`),
    ([word = '']) => ({ shift: { months: 0, ms: (DAY_WORDS[word] ?? 0) * DAY } }),
  ],
  [
    phrase(`${anyOf(Object.keys(ZONE_HOURS))}(?![a-z])(?: ?${OFFSET}(?! ?${UNIT}))?`),
    ([name = '', ...offset]) => ({ zone: (ZONE_HOURS[name] ?? 0) * 60 + minutesOf(offset) }),
  ],
  [phrase(String.raw`(\d+)`), bareNumber],
];
