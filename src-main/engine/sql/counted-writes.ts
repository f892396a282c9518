import { NotSimulated } from '../errors.ts';
import { type CountedTable, type Edits, editsFor, grow, overlay, readCounted } from './counted.ts';
import { evaluate } from './execute.ts';
import { type Database, type Row, SqlError, type Value, type WritableTable } from './model.ts';
import { parseSql } from './parse.ts';

const WRITE_WORK = 3;
const NO_ROWS: ReadonlyMap<number, Row> = new Map();

/** What one statement did. `destroyed` counts the rows that it deleted or gave other values. */
export interface Change {
  edits: Edits;
  destroyed: number;
}

/** Takes a number for a new row. It stays a gap until the row is committed, as with a sequence. */
function nextId(table: CountedTable, count: number, now: number): number {
  const first = table.lastId + 1;
  if (count === 0) return first;
  grow(table, count, now);
  table.edits = overlay(table.edits, Object.freeze({ gaps: [first, table.lastId], written: NO_ROWS }));
  return first;
}

/** A table as a transaction sees it, with its `pending` edits. A write only reports to `onChange`. */
export function writeCounted(
  table: CountedTable,
  pending: Edits,
  database: Database,
  onChange: (change: Change) => void,
): WritableTable {
  const view = readCounted(table, overlay(table.edits, pending));
  const { columns, key } = view;
  const idAt = columns.length;
  const defaults = new Map<number, Value>();
  const defaultOf = (index: number): Value => {
    const [text, column] = [table.columns[index]?.default, columns[index]];
    if (text && column && !defaults.has(index)) {
      const parsed = parseSql(`select ${text}`, (work) => database.spend(work));
      const expr = parsed.type === 'select' ? parsed.columns?.[0]?.expr : undefined;
      defaults.set(index, expr ? evaluate(expr, column, database) : null);
    }
    return defaults.get(index) ?? null;
  };
  const write: WritableTable['write'] = (removed, added) => {
    database.spend(removed.length + added.length * WRITE_WORK + table.edits.written.size + pending.written.size);
    const removedIds = removed.map((row) => Number(row[idAt]));
    const written = new Map<number, Row>();
    let freed: Set<number> | undefined;
    let fresh = nextId(table, added.filter((draft) => draft[key ?? idAt] === undefined).length, database.now);
    const isTaken = (id: number): boolean => {
      freed ??= new Set(removedIds);
      const [holder] = view.rows({ from: id, to: id, descending: false });
      return holder !== undefined && !freed.has(id);
    };
    for (const draft of added) {
      const given = draft[key ?? idAt];
      const id = given === undefined ? fresh++ : Number(given);
      if (!Number.isSafeInteger(id)) throw new NotSimulated('a number beyond 2^53');
      const row = columns.map((_, index) => {
        const value = draft[index];
        return value !== undefined ? value : index === key ? id : defaultOf(index);
      });
      const empty = table.columns.find((column, index) => (column.notNull || column.key) && row[index] === null);
      if (empty)
        throw new SqlError(
          `null value in column "${empty.name}" of relation "${table.name}" violates not-null constraint`,
        );
      if (written.has(id) || (given !== undefined && id !== draft[idAt] && isTaken(id)))
        throw new SqlError(`duplicate key value violates unique constraint "${table.name}_pkey"`, {
          detail: `Key (${columns[key ?? 0]?.name})=(${id}) already exists.`,
        });
      row.push(id);
      written.set(id, row);
    }
    const stored = [...written.values()];
    const destroyed = removed.filter((row, at) => row.some((value, index) => value !== stored[at]?.[index])).length;
    onChange({ edits: editsFor(removedIds, written), destroyed });
    return stored;
  };
  return { ...view, write };
}
