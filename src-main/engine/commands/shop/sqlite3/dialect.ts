import type { Statement } from 'pgsql-ast-parser';
import { NotSimulated } from '../../../errors.ts';
import { sqlFunction } from '../../../sql/functions.ts';
import type { Column, SqlFunction, SqlType, Value } from '../../../sql/model.ts';
import { parseInterval, parseTimestamp, truncateTime } from '../../../sql/times.ts';
import { type Token, tokensOf } from '../../../sql/tokens.ts';
import { isTime } from '../../../sql/values.ts';
import { type Bytes, lowerCase } from '../../../text/bytes.ts';

export const VERSION = '3.40.1';

/** The common functions that mean the same in SQLite. */
const SHARED =
  /^(abs|coalesce|current_date|current_timestamp|length|lower|ltrim|nullif|replace|round|rtrim|substr|substring|trim|upper)$/;
const RESPELLINGS: ReadonlyMap<Bytes, Bytes> = new Map([
  ['like', 'ILIKE'],
  ['ifnull', 'coalesce'],
]);
const AFTER_THE_COLUMNS = /^(from|where|group|order|limit|union|;)$/i;

function startingTime(start: Value, type: SqlType, now: number): number {
  if (typeof start === 'number' && isTime(type)) return start;
  const time = lowerCase(String(start)) === 'now' ? now : parseTimestamp(String(start), now);
  if (time === undefined) throw new NotSimulated(`the time '${start}'`);
  return time;
}

function shifted(start: number, modifiers: readonly Value[]): number {
  let time = start;
  for (const modifier of modifiers.map(String)) {
    const [, sign, span] = /^([-+]?)(\d+ (?:second|minute|hour|day)s?)$/i.exec(modifier) ?? [];
    const shift = span && parseInterval(span);
    if (lowerCase(modifier) === 'start of day') time = truncateTime('day', time);
    else if (typeof shift === 'number') time += sign === '-' ? -shift : shift;
    else throw new NotSimulated(`the modifier '${modifier}'`);
  }
  return time;
}

const clock = (returns: SqlType, unit: string): SqlFunction => ({
  parameters: ['any'],
  required: 0,
  variadic: true,
  returns,
  call: ([start = 'now', ...modifiers], { now }, [typed]) =>
    truncateTime(unit, shifted(startingTime(start, typed?.type ?? 'text', now), modifiers)),
});

const OWN: ReadonlyMap<string, SqlFunction> = new Map([
  ['datetime', clock('timestamp', 'second')],
  ['date', clock('date', 'day')],
  ['sqlite_version', sqlFunction([], 'text', () => VERSION)],
]);

export function functionNamed(name: string): SqlFunction | undefined {
  if (!OWN.has(name) && !SHARED.test(name)) throw new NotSimulated(`the function ${name}()`);
  return OWN.get(name);
}

function respelt({ kind, text, at }: Token, source: Bytes): Bytes {
  if (kind === 'symbol' && text === '=' && source[at - 1] === '=') return '';
  return RESPELLINGS.get(lowerCase(text)) ?? text;
}

/** Respells what the parser, which is PostgreSQL's, would read otherwise: SQLite's LIKE ignores case. */
export function forParser(text: Bytes): Bytes {
  let result = '';
  let end = 0;
  for (const token of tokensOf(text)) {
    result += text.slice(end, token.at) + respelt(token, text);
    end = token.at + token.text.length;
  }
  return result;
}

/** The items between SELECT and FROM, as they were typed. */
function typedColumns(text: Bytes): Bytes[] {
  const items: Bytes[] = [];
  let [depth, start, end] = [0, -1, 0];
  for (const token of [...tokensOf(text)].slice(1)) {
    if (depth === 0 && AFTER_THE_COLUMNS.test(token.text)) break;
    depth += Number(token.text === '(') - Number(token.text === ')');
    if (depth === 0 && token.text === ',') {
      items.push(text.slice(start, end));
      start = -1;
    } else if (start >= 0 || !/^(distinct|all)$/i.test(token.text)) {
      if (start < 0) start = token.at;
      end = token.at + token.text.length;
    }
  }
  return [...items, text.slice(start, end)];
}

/** SQLite heads an expression that has no alias with its own text, such as `count(*)`. */
export function headingsOf(statement: Statement, text: Bytes, columns: readonly Column[]): Bytes[] {
  const headings = columns.map(({ name }) => name);
  const selected = statement.type === 'select' ? (statement.columns ?? []) : [];
  const typed = typedColumns(text);
  let widenedBy = 0;
  for (const [index, { expr, alias }] of selected.entries()) {
    if (expr.type === 'ref' && expr.name === '*') widenedBy = columns.length - selected.length;
    else if (expr.type !== 'ref' && !alias) headings[index + widenedBy] = typed[index] ?? '';
  }
  return headings;
}
