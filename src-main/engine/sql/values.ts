import { NotSimulated } from '../errors.ts';
import { type Bytes, compareBytes, lowerCase, trim } from '../text/bytes.ts';
import { type Database, SqlError, type SqlType, type Typed, type Value } from './model.ts';
import { dateText, intervalText, parseInterval, parseTimestamp, timestampText, truncateTime } from './times.ts';

const MOST_DIGITS = 15;
const LSN_HALF = 0x1_0000_0000;
/** The nearest that a number gets to the largest `bigint`. */
export const LARGEST_BIGINT = Number(1n << 63n);

/** A place in the write-ahead log. */
export const lsnText = (bytes: number): string =>
  `${Math.floor(bytes / LSN_HALF).toString(16)}/${(bytes % LSN_HALF).toString(16)}`.toUpperCase();

export function parseLsn(text: Bytes): number | undefined {
  const [, high, low] = /^([\da-f]{1,5})\/([\da-f]{1,8})$/i.exec(text) ?? [];
  return high && low ? Number.parseInt(high, 16) * LSN_HALF + Number.parseInt(low, 16) : undefined;
}

const SPELLINGS: readonly (readonly [RegExp, SqlType])[] = [
  [/^((small|big)?(int|serial)|int[248]|integer|oid|xid)$/, 'integer'],
  [/^(numeric|decimal|real|float[48]?|double precision)$/, 'numeric'],
  [/^(text|varchar|char|character|character varying|name|inet|uuid)$/, 'text'],
  [/^pg_lsn$/, 'pg_lsn'],
  [/^bool(ean)?$/, 'boolean'],
  [/^(timestamptz|timestamp with time zone)$/, 'timestamptz'],
  [/^(datetime|timestamp( without time zone)?)$/, 'timestamp'],
  [/^date$/, 'date'],
  [/^interval$/, 'interval'],
  [/^regclass$/, 'regclass'],
];

/** Reads a type as it is declared, such as `bigint` or `numeric(10,2)`. */
export function typeNamed(declared: string): Typed {
  if (declared.endsWith('[]')) return { type: 'array', element: typeNamed(declared.slice(0, -2)).type };
  const [, name = '', digits, scale = '0'] = /^([^(]*)(?:\((\d+)(?:,(\d+))?\))?$/.exec(declared) ?? [];
  const type = SPELLINGS.find(([spelling]) => spelling.test(name))?.[1];
  if (!type) throw new NotSimulated(`the type "${declared}"`);
  return type === 'numeric' && digits ? { type, scale: Number(scale) } : { type };
}

export function typeName({ type, element }: Typed): string {
  if (type === 'array') return `${typeName({ type: element ?? 'text' })}[]`;
  if (type === 'timestamp') return 'timestamp without time zone';
  return type === 'timestamptz' ? 'timestamp with time zone' : type;
}

export const isNumber = (type: SqlType): boolean => type === 'integer' || type === 'numeric';
export const isTime = (type: SqlType): boolean => type === 'timestamptz' || type === 'timestamp' || type === 'date';
export const isList = (value: Value | undefined): value is readonly Value[] => Array.isArray(value);

/** Rounds half away from zero, as decimal arithmetic does. */
export function roundTo(value: number, scale: number | undefined): number {
  if (scale === undefined || scale > MOST_DIGITS || (scale >= 0 && Number.isInteger(value))) return value;
  const unit = Number(`1e${Math.max(scale, -MOST_DIGITS)}`);
  return (Math.sign(value) * Math.round(Math.abs(value) * unit * (1 + Number.EPSILON))) / unit + 0;
}

function elementText(text: Bytes | null): Bytes {
  if (text === null) return 'NULL';
  return /^$|[ ",\\{}]/.test(text) ? `"${text.replace(/["\\]/g, '\\$&')}"` : text;
}

/** A value as PostgreSQL prints it. */
export function render(value: Value, { type, scale, element }: Typed, database?: Database): Bytes | null {
  if (value === null || typeof value === 'string') return value;
  if (typeof value === 'boolean') return value ? 't' : 'f';
  if (isList(value))
    return `{${value.map((each) => elementText(render(each, { type: element ?? 'text' }, database))).join(',')}}`;
  if (type === 'timestamptz') return `${timestampText(value)}+00`;
  if (type === 'timestamp') return timestampText(value);
  if (type === 'date') return dateText(value);
  if (type === 'interval') return intervalText(value);
  if (type === 'pg_lsn') return lsnText(value);
  if (value === LARGEST_BIGINT) return String(BigInt(value) - 1n);
  if (type === 'regclass') return database?.relationName?.(value) ?? String(value);
  return scale === undefined ? String(value) : value.toFixed(Math.min(Math.max(scale, 0), MOST_DIGITS));
}

/** NULL sorts last. */
export function compare(a: Value, b: Value): number {
  if (a === null || b === null) return Number(a === null) - Number(b === null);
  if (typeof a === 'string' && typeof b === 'string') return compareBytes(a, b);
  if (!isList(a) || !isList(b)) return Number(a) - Number(b);
  for (const [index, each] of a.slice(0, b.length).entries()) {
    const order = compare(each, b[index] ?? null);
    if (order !== 0) return order;
  }
  return a.length - b.length;
}

export function parseBoolean(text: Bytes): boolean | undefined {
  if (/^(t|true|y|yes|on|1)$/.test(lowerCase(text))) return true;
  return /^(f|false|n|no|off|0)$/.test(lowerCase(text)) ? false : undefined;
}

function parseValue(text: Bytes, to: Typed, database: Database): Value | undefined {
  if (to.type === 'integer') return /^[-+]?\d+$/.test(text) ? Number(text) : undefined;
  if (to.type === 'numeric') return /^[-+]?(\d+(\.\d*)?|\.\d+)$/.test(text) ? Number(text) : undefined;
  if (to.type === 'boolean') return parseBoolean(text);
  if (to.type === 'interval') return parseInterval(text);
  if (to.type === 'regclass') return /^\d+$/.test(text) ? Number(text) : database.relationId?.(text);
  if (to.type === 'pg_lsn') return parseLsn(text);
  if (isTime(to.type)) return parseTimestamp(text, database.now);
  if (!/^\{.*\}$/s.test(text)) return undefined;
  if (/["\\{]/.test(text.slice(1))) throw new NotSimulated('quoting or nesting in an array literal');
  const items = text === '{}' ? [] : text.slice(1, -1).split(',').map(trim);
  const element: Typed = { type: to.element ?? 'text' };
  return items.map((item) => (lowerCase(item) === 'null' ? null : convert(item, { type: 'text' }, element, database)));
}

const familyOf = (type: SqlType): string => {
  if (isNumber(type) || type === 'regclass') return 'number';
  return isTime(type) ? 'time' : type;
};

/** Whether values of the two types meet without a cast. */
export const areAlike = (a: SqlType, b: SqlType): boolean =>
  a === 'unknown' || b === 'unknown' || familyOf(a) === familyOf(b);

export function convert(value: Value, from: Typed, to: Typed, database: Database): Value {
  if (value === null || to.type === 'unknown') return value;
  if (to.type === 'text') return typeof value === 'boolean' ? String(value) : render(value, from, database);
  if (typeof value === 'string') {
    const parsed = parseValue(trim(value), to, database);
    if (parsed === undefined) throw new SqlError(`invalid input syntax for type ${typeName(to)}: "${value}"`);
    return convert(parsed, to, to, database);
  }
  if (from.type === 'boolean' && to.type === 'integer') return Number(value);
  if (from.type === 'integer' && to.type === 'boolean') return value !== 0;
  if (!areAlike(from.type, to.type)) throw new SqlError(`cannot cast type ${typeName(from)} to ${typeName(to)}`);
  if (isList(value))
    return value.map((each) =>
      convert(each, { type: from.element ?? 'text' }, { type: to.element ?? 'text' }, database),
    );
  if (typeof value === 'boolean') return value;
  if (to.type === 'date') return truncateTime('day', value);
  return roundTo(value, to.type === 'integer' ? 0 : to.scale);
}
