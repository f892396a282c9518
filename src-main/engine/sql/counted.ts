import type { Bytes } from '../text/bytes.ts';
import { chance, hash } from '../world/chance.ts';
import type { Column, KeyRange, Row, Table, Value } from './model.ts';
import { roundTo, typeNamed } from './values.ts';

/** How a column's value follows from its row's number. In `pattern`, `#` stands for that number `plus` some. */
export type Filling =
  | { oneOf: readonly (Bytes | number | boolean | null)[] }
  | { between: readonly [number, number] }
  | { pattern: Bytes; plus?: number }
  /** The server that took the row. */
  | { writer: true }
  /** The time at which the row was added. The first rows are this far apart. */
  | { everyMs: number };

export interface ColumnDefinition {
  name: Bytes;
  /** As it is declared, such as `numeric(10,2)`. */
  type: string;
  /** An integer primary key, which is the row's number. */
  key?: boolean;
  notNull?: boolean;
  /** An SQL expression. */
  default?: Bytes;
  fill?: Filling;
}

/** How a table differs from what would be generated. It is frozen, so copies of a world share it. */
export interface Edits {
  /** The rows that are not generated, as sorted pairs of a first and a last number. */
  readonly gaps: readonly number[];
  readonly written: ReadonlyMap<number, Row>;
}

/** A table of any size in a few bytes: rows 1 to `lastId` are made from a hash when they are read. */
export interface CountedTable {
  name: Bytes;
  columns: readonly ColumnDefinition[];
  lastId: number;
  /** Pairs of a `lastId` and the time at which it was reached. */
  growth: number[];
  /** In a replicated table, the server that took the rows from each number on. Two servers make different rows. */
  writers?: readonly { firstId: number; writer: Bytes }[];
  edits: Edits;
}

export const NO_EDITS: Edits = Object.freeze({ gaps: [], written: new Map() });

export function countedTable(
  name: Bytes,
  columns: readonly ColumnDefinition[],
  rows: number,
  now: number,
): CountedTable {
  return { name, columns: Object.freeze([...columns]), lastId: rows, growth: [rows, now], edits: NO_EDITS };
}

/** Adds generated rows. */
export function grow(table: CountedTable, rows: number, now: number): void {
  const { growth } = table;
  if (rows === 0) return;
  table.lastId += rows;
  if (growth.length > 2 && growth.at(-1) === now) growth[growth.length - 2] = table.lastId;
  else growth.push(table.lastId, now);
}

/** The first pair whose item at `offset` is at least `id`. */
function pairReaching(pairs: readonly number[], offset: number, id: number): number {
  let [low, high] = [0, pairs.length / 2];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((pairs[2 * middle + offset] ?? 0) < id) low = middle + 1;
    else high = middle;
  }
  return 2 * low;
}

function filler({ name, growth, writers }: CountedTable, column: ColumnDefinition): (id: number) => Value {
  const { fill, key } = column;
  const salt = hash(0, `${name}.${column.name}`);
  const writerOf = (id: number): Bytes => writers?.findLast(({ firstId }) => firstId <= id)?.writer ?? '';
  if (key) return (id) => id;
  if (!fill) return () => null;
  if ('writer' in fill) return writerOf;
  if ('oneOf' in fill) return (id) => fill.oneOf[hash(salt, writerOf(id), id) % fill.oneOf.length] ?? null;
  if ('pattern' in fill) {
    const [before, after] = fill.pattern.split('#');
    return (id) => (after === undefined ? fill.pattern : `${before}${id + (fill.plus ?? 0)}${after}`);
  }
  if ('between' in fill) {
    const [least, most] = fill.between;
    const scale = typeNamed(column.type).scale ?? 0;
    const unit = Number(`1e${scale}`);
    const steps = roundTo((most - least) * unit, 0) + 1;
    return (id) => (Math.round(least * unit) + (hash(salt, writerOf(id), id) % steps)) / unit;
  }
  const [firstRows = 0, start = 0] = growth;
  return (id) =>
    id > firstRows
      ? (growth[pairReaching(growth, 0, id) + 1] ?? start)
      : Math.floor(start - (firstRows - id + chance(salt, '', id)) * fill.everyMs);
}

function mergeGaps(old: readonly number[], more: readonly number[]): number[] {
  const merged: number[] = [];
  for (let a = 0, b = 0; a < old.length || b < more.length; ) {
    const takesOld = (old[a] ?? Infinity) <= (more[b] ?? Infinity);
    const first = (takesOld ? old[a++] : more[b++]) ?? 0;
    const last = (takesOld ? old[a++] : more[b++]) ?? 0;
    const end = merged.at(-1);
    if (end !== undefined && first <= end + 1) merged[merged.length - 1] = Math.max(end, last);
    else merged.push(first, last);
  }
  return merged;
}

function gapAround(gaps: readonly number[], id: number): readonly [number, number] | undefined {
  const at = pairReaching(gaps, 1, id);
  const first = gaps[at] ?? Infinity;
  return first <= id ? [first, gaps[at + 1] ?? id] : undefined;
}

/** `later` on top of `earlier`. Every row in `later.written` must lie in one of its gaps. */
export function overlay(earlier: Edits, later: Edits): Edits {
  if (later === NO_EDITS || earlier === NO_EDITS) return later === NO_EDITS ? earlier : later;
  const kept = [...earlier.written].filter(([id]) => !gapAround(later.gaps, id));
  return Object.freeze({ gaps: mergeGaps(earlier.gaps, later.gaps), written: new Map([...kept, ...later.written]) });
}

/** The edits that take out the rows numbered `removed` and put in `written`. */
export function editsFor(removed: readonly number[], written: ReadonlyMap<number, Row>): Edits {
  const pairs: number[] = [];
  for (const id of Float64Array.from([...removed, ...written.keys()]).sort()) pairs.push(id, id);
  return Object.freeze({ gaps: mergeGaps([], pairs), written });
}

export function rowCount({ lastId }: CountedTable, { gaps, written }: Edits): number {
  let count = lastId + written.size;
  for (let at = 0; at < gaps.length; at += 2)
    count -= Math.max(0, Math.min(gaps[at + 1] ?? 0, lastId) - Math.max(gaps[at] ?? 0, 1) + 1);
  return count;
}

const columnsOfTable = (table: CountedTable): Column[] =>
  table.columns.map(({ name, type }) => ({ name, ...typeNamed(type) }));

/** Each row has its number as one more value after its columns. */
export function readCounted(table: CountedTable, edits: Edits = table.edits): Required<Pick<Table, 'count'>> & Table {
  const fillers = [...table.columns.map((column) => filler(table, column)), (id: number): Value => id];
  const key = table.columns.findIndex((column) => column.key);
  const { gaps, written } = edits;
  let writtenIds: number[] | undefined;
  function* rows({ from, to, descending }: KeyRange): Generator<Row> {
    writtenIds ??= [...written.keys()].sort((a, b) => a - b).flatMap((id) => [id, id]);
    const step = descending ? -1 : 1;
    const [low, high] = [Math.max(from, 1), Math.min(to, table.lastId)];
    let id = descending ? high : low;
    let at = descending ? pairReaching(writtenIds, 0, to + 1) - 2 : pairReaching(writtenIds, 0, from);
    for (;;) {
      const gap = gaps.length > 0 ? gapAround(gaps, id) : undefined;
      if (gap) id = descending ? gap[0] - 1 : gap[1] + 1;
      const generates = id >= low && id <= high;
      const next = writtenIds[at];
      if (next !== undefined && next >= from && next <= to && (!generates || (next - id) * step < 0)) {
        yield written.get(next) ?? [];
        at += 2 * step;
      } else if (generates) {
        const number = id;
        yield fillers.map((fill) => fill(number));
        id += step;
      } else return;
    }
  }
  return { columns: columnsOfTable(table), key: key < 0 ? undefined : key, count: () => rowCount(table, edits), rows };
}
