import { NotSimulated } from '../errors.ts';
import { type Bytes, lowerCase, upperCase } from '../text/bytes.ts';
import { SECOND } from '../text/time.ts';
import { SqlError, type SqlFunction, type SqlType, type Value } from './model.ts';
import { regexFor } from './operators.ts';
import { typeOf } from './scope.ts';
import { formatTime, timeField, truncateTime } from './times.ts';
import { isList, render, roundTo } from './values.ts';

type Native<Type> = Type extends 'text'
  ? Bytes
  : Type extends 'boolean'
    ? boolean
    : Type extends 'array'
      ? readonly Value[]
      : Type extends 'any'
        ? Value
        : number;

/** Defines a function whose arguments arrive converted to `parameters`. */
export function sqlFunction<const Parameters extends SqlFunction['parameters']>(
  parameters: Parameters,
  returns: SqlFunction['returns'],
  call: (...args: { [Index in keyof Parameters]: Native<Parameters[Index]> }) => Value,
  required = parameters.length,
): SqlFunction {
  return { parameters, returns, required, call: (args) => (call as (...all: readonly Value[]) => Value)(...args) };
}

const clock = (returns: SqlType): SqlFunction => ({
  parameters: [],
  returns,
  call: (_, { now }) => (returns === 'date' ? truncateTime('day', now) : now),
});

const likeFirst: SqlFunction['returns'] = ([first]) => typeOf(first ?? { type: 'text' });
const withDigits: SqlFunction['returns'] = ([, digits]) => ({
  type: 'numeric',
  scale: digits ? (typeof digits.constant === 'number' ? digits.constant : undefined) : 0,
});

function trimmer(atStart: boolean, atEnd: boolean): SqlFunction {
  const strip = (text: Bytes, unwanted = ' '): Bytes => {
    let [from, to] = [0, text.length];
    while (atStart && from < to && unwanted.includes(text.charAt(from))) from++;
    while (atEnd && from < to && unwanted.includes(text.charAt(to - 1))) to--;
    return text.slice(from, to);
  };
  return sqlFunction(['text', 'text'], 'text', strip, 1);
}

function substring(text: Bytes, from: number, length = Infinity): Bytes {
  if (length < 0) throw new SqlError('negative substring length not allowed');
  return text.slice(Math.max(0, from - 1), Math.max(0, from - 1 + length));
}

const replace: SqlFunction = {
  parameters: ['text', 'text', 'text'],
  returns: 'text',
  call([text, from, to], database) {
    const parts = from === '' ? [String(text)] : String(text).split(String(from));
    database.spend(parts.length * String(to).length);
    return parts.join(String(to));
  },
};

const regexpReplace: SqlFunction = {
  parameters: ['text', 'text', 'text', 'text'],
  required: 3,
  returns: 'text',
  call(args, database) {
    const [text = '', pattern = '', replacement = '', flags = ''] = args.map(String);
    if (/[^gi]/.test(flags)) throw new NotSimulated(`the flags "${flags}"`);
    const regex = regexFor(pattern, flags.includes('i'), database);
    let [result, done] = ['', 0];
    for (let from = 0; from <= text.length; ) {
      const found = regex.exec(text, from);
      if (!found) break;
      database.spend(replacement.length * (1 + found.end - found.start));
      result += text.slice(done, found.start) + replacement.replace(/\\(\d)/g, (_, n) => found.groups[+n] ?? '');
      done = found.end;
      from = flags.includes('g') ? Math.max(found.end, found.start + 1) : Infinity;
    }
    return result + text.slice(done);
  },
};

const concat: SqlFunction = {
  parameters: ['any'],
  variadic: true,
  takesNull: true,
  returns: 'text',
  call: (args, database, types) =>
    args.map((value, index) => render(value, types[index] ?? { type: 'text' }, database) ?? '').join(''),
};

const field = (returns: SqlFunction['returns']): SqlFunction => ({
  parameters: ['text', 'any'],
  returns,
  call([name, time], _, [, type]) {
    if (typeof time !== 'number') throw new SqlError('a time or an interval is needed');
    return timeField(String(name), time, type?.type === 'interval');
  },
});

const truncate = (value: number, digits = 0): number => {
  const rounded = roundTo(value, digits);
  const excess = Math.abs(rounded) > Math.abs(value) ? Math.sign(value) * Number(`1e${-digits}`) : 0;
  return roundTo(rounded - excess, digits);
};

const length = sqlFunction(['text'], 'integer', (text) => text.replace(/[\x80-\xbf]/g, '').length);
const ceiling = sqlFunction(['numeric'], 'numeric', Math.ceil);

/** The functions that any dialect may use. */
export const FUNCTIONS: ReadonlyMap<string, SqlFunction> = new Map(
  Object.entries({
    now: clock('timestamptz'),
    current_timestamp: clock('timestamptz'),
    localtimestamp: clock('timestamp'),
    current_date: clock('date'),
    date: sqlFunction(['date'], 'date', (day) => day),
    date_trunc: sqlFunction(
      ['text', 'any'],
      ([, time]) => typeOf(time ?? { type: 'timestamptz' }),
      (unit, time) => truncateTime(lowerCase(unit), Number(time)),
    ),
    date_part: field('numeric'),
    extract: field(([name]) => ({ type: 'numeric', scale: /^(epoch|second)/i.test(String(name?.constant)) ? 6 : 0 })),
    age: sqlFunction(['timestamptz', 'timestamptz'], 'interval', (later, earlier) => later - earlier),
    to_timestamp: sqlFunction(['numeric'], 'timestamptz', (seconds) => seconds * SECOND),
    to_char: sqlFunction(['timestamptz', 'text'], 'text', formatTime),
    lower: sqlFunction(['text'], 'text', lowerCase),
    upper: sqlFunction(['text'], 'text', upperCase),
    length,
    char_length: length,
    left: sqlFunction(['text', 'integer'], 'text', (text, count) => text.slice(0, count)),
    right: sqlFunction(['text', 'integer'], 'text', (text, count) => (count === 0 ? '' : text.slice(-count))),
    substr: sqlFunction(['text', 'integer', 'integer'], 'text', substring, 2),
    substring: sqlFunction(['text', 'integer', 'integer'], 'text', substring, 2),
    strpos: sqlFunction(['text', 'text'], 'integer', (text, part) => text.indexOf(part) + 1),
    split_part: sqlFunction(
      ['text', 'text', 'integer'],
      'text',
      (text, by, place) => (by ? text.split(by) : [text]).at(place > 0 ? place - 1 : place) ?? '',
    ),
    trim: trimmer(true, true),
    btrim: trimmer(true, true),
    ltrim: trimmer(true, false),
    rtrim: trimmer(false, true),
    replace,
    regexp_replace: regexpReplace,
    concat,
    quote_ident: sqlFunction(['text'], 'text', (name) =>
      /^[a-z_][a-z0-9_]*$/.test(name) ? name : `"${name.replaceAll('"', '""')}"`,
    ),
    abs: sqlFunction(['numeric'], likeFirst, Math.abs),
    round: sqlFunction(['numeric', 'integer'], withDigits, (value, digits = 0) => roundTo(value, digits), 1),
    trunc: sqlFunction(['numeric', 'integer'], withDigits, truncate, 1),
    floor: sqlFunction(['numeric'], 'numeric', Math.floor),
    ceil: ceiling,
    ceiling,
    cardinality: sqlFunction(['array'], 'integer', (items) => items.length),
    array_length: sqlFunction(['array', 'integer'], 'integer', (items, depth) => (depth === 1 && items.length) || null),
    array_to_string: sqlFunction(['array', 'text'], 'text', (items, by) =>
      items.filter((item) => item !== null && !isList(item)).join(by),
    ),
  }),
);
