import { editsFor, grow, overlay, readCounted } from '../../sql/counted.ts';
import { type Row, SqlError } from '../../sql/model.ts';
import { render } from '../../sql/values.ts';
import { largestOf, type Relation, type Sequence } from './cluster.ts';

export const nextValue = (table: Relation, { next }: Sequence): number => next ?? table.lastId + 1;

/** Numbers that are used up and belong to no row. */
function skipTo(table: Relation, lastId: number, now: number): void {
  const gaps = [table.lastId + 1, lastId];
  grow(table, lastId - table.lastId, now);
  table.edits = overlay(table.edits, Object.freeze({ gaps, written: new Map() }));
}

export function restartAt(table: Relation, sequence: Sequence, next: number, now: number): void {
  if (next > table.lastId + 1) skipTo(table, next - 1, now);
  sequence.next = next > table.lastId ? null : next;
}

/** Why the next `count` rows cannot be given a key, if they cannot. */
export function keyRefusal(table: Relation, count: number): SqlError | undefined {
  const { sequence, columns } = table;
  if (!sequence) return undefined;
  const last = nextValue(table, sequence) + count - 1;
  if (last > sequence.most)
    return new SqlError(
      `nextval: reached maximum value of sequence "${sequence.name}" (${render(sequence.most, { type: 'integer' })})`,
    );
  return last > largestOf(columns.find(({ key }) => key)?.type ?? '')
    ? new SqlError('integer out of range')
    : undefined;
}

/** Adds an application's rows. A sequence that was set back hands out keys that other rows may have. */
export function insertRows(table: Relation, count: number, now: number): SqlError | undefined {
  const { sequence, columns } = table;
  const first = sequence?.next ?? null;
  if (!sequence || first === null) {
    grow(table, count, now);
    return undefined;
  }
  const ids = Array.from({ length: count }, (_, index) => first + index);
  const [taken] = readCounted(table).rows({ from: first, to: first + count - 1, descending: false });
  sequence.next = first + count > table.lastId ? null : first + count;
  if (taken)
    return new SqlError(`duplicate key value violates unique constraint "${table.name}_pkey"`, {
      detail: `Key (${columns.find(({ key }) => key)?.name})=(${taken.at(-1)}) already exists.`,
    });
  const [model = []] = readCounted(table).rows({ from: 1, to: table.lastId, descending: true });
  const rowFor = (id: number): Row => [
    ...columns.map(({ key, fill }, index) => (key ? id : fill && 'everyMs' in fill ? now : (model[index] ?? null))),
    id,
  ];
  table.edits = overlay(table.edits, editsFor([], new Map(ids.map((id) => [id, rowFor(id)]))));
  return undefined;
}
