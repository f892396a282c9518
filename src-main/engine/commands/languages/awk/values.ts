import type { Bytes } from '#engine/text/bytes.ts';

const NUMERIC_PREFIX = /^[ \t\n]*[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?/;
const NUMERIC = new RegExp(`${NUMERIC_PREFIX.source}[ \\t\\n]*$`);

/** Text from outside the program. It compares as a number if it looks like one. */
export class Input {
  readonly text: Bytes;

  constructor(text: Bytes) {
    this.text = text;
  }
}

export type Value = number | Bytes | Input;

/** What a variable holds before it is used: both "" and 0, and free to become an array. */
export const UNSET = new Input('');

export type Table = Map<Bytes, Cell>;

/** Anything that can be assigned to. */
export interface Cell {
  value: Value | Table;
  /** The caller's unset variable, which becomes the same array if this parameter does. */
  origin?: Cell;
}

/** A fault of the running program. */
export class RunTimeError extends Error {}

export const leadingNumber = (text: Bytes): number => Number(NUMERIC_PREFIX.exec(text)?.[0] ?? 0);

/** The number that a value compares as, or undefined if it compares as a string. */
export function comparableNumber(value: Value): number | undefined {
  if (typeof value === 'number') return value;
  if (value === UNSET) return 0;
  return typeof value !== 'string' && NUMERIC.test(value.text) ? Number(value.text) : undefined;
}

export function scalarIn({ value }: Cell): Value {
  if (value instanceof Map) throw new RunTimeError('an array is used as a scalar');
  return value;
}

export function assign(cell: Cell, value: Value): Value {
  scalarIn(cell);
  cell.value = value;
  return value;
}

export function tableIn(cell: Cell): Table {
  if (cell.value === UNSET) cell.value = cell.origin ? tableIn(cell.origin) : new Map();
  if (!(cell.value instanceof Map)) throw new RunTimeError('a scalar is used as an array');
  return cell.value;
}

/** Makes `table` a list of `values`, counted from 1. */
export function fillTable(table: Table, values: readonly Cell['value'][]): number {
  table.clear();
  for (const [index, value] of values.entries()) table.set(String(index + 1), { value });
  return values.length;
}
