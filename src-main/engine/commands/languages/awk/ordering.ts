import { NotSimulated } from '#engine/errors.ts';
import { type Bytes, compareBytes } from '#engine/text/bytes.ts';
import type { Runtime } from './runtime.ts';
import { type Cell, comparableNumber, scalarIn, type Table, tableIn, type Value } from './values.ts';

type Entry = [key: Bytes, cell: Cell];

const COMPARISON_WORK = 0.6;

function comparisonBy(runtime: Runtime, type: string): (a: Value, b: Value) => number {
  if (type === 'num') return (a, b) => runtime.number(a) - runtime.number(b);
  if (type === 'str') return (a, b) => compareBytes(runtime.text(a), runtime.text(b));
  const rank = (value: Value): number => Number(comparableNumber(value) === undefined);
  return (a, b) => rank(a) - rank(b) || runtime.compare(a, b);
}

/** Sorts by one of gawk's named orders, such as `@val_num_desc`. */
export function sortedEntries(runtime: Runtime, table: Table, order: Bytes): Entry[] {
  const [, side, type, direction] = /^@(ind|val)_(str|num|type)_(asc|desc)$/.exec(order) ?? [];
  if (!type) throw new NotSimulated(`the sorting order "${order}"`);
  const compare = comparisonBy(runtime, type);
  const sortKey = ([key, cell]: Entry): Value => (side === 'ind' ? key : scalarIn(cell));
  const entries = [...table].sort((a, b) => {
    runtime.spend(COMPARISON_WORK);
    return compare(sortKey(a), sortKey(b)) || compareBytes(a[0], b[0]);
  });
  return direction === 'asc' ? entries : entries.reverse();
}

/** The order of `for (key in table)`. Unless the program chooses one, whole numbers rise and other keys keep their age. */
export function keysInOrder(runtime: Runtime, table: Table): Bytes[] {
  runtime.spend(1 + table.size * 2);
  const chosen = tableIn(runtime.special.PROCINFO).get('sorted_in');
  const order = chosen ? runtime.text(scalarIn(chosen)) : '';
  if (order !== '' && order !== '@unsorted') return sortedEntries(runtime, table, order).map(([key]) => key);
  const keys = [...table.keys()];
  if (!keys.every((key) => /^(?:0|[1-9]\d{0,14})$/.test(key))) return keys;
  return Array.from(Float64Array.from(keys, Number).sort(), String);
}
