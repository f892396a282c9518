import { NotSimulated } from '../../../errors.ts';
import { type ColumnDefinition, readCounted } from '../../../sql/counted.ts';
import { evaluate } from '../../../sql/execute.ts';
import { ALL_KEYS, SqlError } from '../../../sql/model.ts';
import { parseSql } from '../../../sql/parse.ts';
import { isList, typeNamed } from '../../../sql/values.ts';
import { type Bytes, upperCase } from '../../../text/bytes.ts';
import { largestOf, liveRows, type Relation, totalBytes } from '../cluster.ts';
import { scanMs } from '../scans.ts';
import { roomForData } from '../wal.ts';
import type { Backend, Outcome } from './backend.ts';
import { roleNamed } from './grant-statements.ts';
import { columnFrom } from './table-statements.ts';
import type { Words } from './words.ts';

/** To write a table and its indexes anew takes this many times as long as to read it. */
const REWRITE_SCANS = 120;

/** Existing rows get the default from the catalogue, so nothing is rewritten. */
function addColumn(backend: Backend, table: Relation, words: Words): void {
  const mayExist = words.take('if not exists');
  const text = words.rest.replace(/;\s*$/, '');
  const parsed = parseSql(`create table added (${text})`, (work) => backend.spend(work));
  const [written, another] = parsed.type === 'create table' && !parsed.constraints ? parsed.columns : [];
  if (!written || another) throw new NotSimulated('this form of ALTER TABLE');
  const column = columnFrom(written);
  if (column.key) throw new NotSimulated('adding a key');
  if (table.columns.some(({ name }) => name === column.name)) {
    const problem = `column "${column.name}" of relation "${table.name}" already exists`;
    if (!mayExist) throw new SqlError(problem);
    backend.caller.notice(`NOTICE:  ${problem}, skipping`);
    return;
  }
  const given = written.kind === 'column' ? written.constraints?.find(({ type }) => type === 'default') : undefined;
  const value =
    given?.type === 'default'
      ? evaluate(given.default, { name: column.name, ...typeNamed(column.type) }, backend)
      : null;
  if (isList(value)) throw new NotSimulated('an array as a default');
  if (column.notNull && value === null && liveRows(table) > 0)
    throw new SqlError(`column "${column.name}" of relation "${table.name}" contains null values`);
  if (backend.transaction.pending.has(table.name))
    throw new NotSimulated('adding a column after a write in the same transaction');
  const rows = [...table.edits.written].map(([id, row]) => [id, row.toSpliced(-1, 0, value)] as const);
  backend.spend(rows.length);
  table.columns = Object.freeze([...table.columns, { ...column, fill: { oneOf: [value] } }]);
  table.edits = Object.freeze({ gaps: table.edits.gaps, written: new Map(rows) });
}

function columnNamed({ name: table, columns }: Relation, name: Bytes): ColumnDefinition {
  const column = columns.find((each) => each.name === name);
  if (!column) throw new SqlError(`column "${name}" of relation "${table}" does not exist`);
  return column;
}

/** Between `integer` and `bigint`. The whole table is rewritten, and nobody can use it meanwhile. */
function changeType(backend: Backend, table: Relation, words: Words): void {
  const column = columnNamed(table, words.name());
  const type = words.take('type', 'set data type') && words.take('bigint', 'int8', 'integer', 'int4', 'int');
  if (words.take(`using ${column.name}`)) words.take(`: : ${type}`);
  if (!type || typeNamed(column.type).type !== 'integer' || words.next !== '')
    throw new NotSimulated('ALTER COLUMN, other than a TYPE of integer or bigint,');
  if (largestOf(type) === largestOf(column.type)) return;
  if (largestOf(type) < largestOf(column.type)) {
    if (!column.key) throw new NotSimulated('narrowing a column that is not the key');
    const [last] = readCounted(table).rows({ ...ALL_KEYS, descending: true });
    if (Number(last?.at(-1)) > largestOf(type)) throw new SqlError('integer out of range');
  }
  if (roomForData(backend.server) < totalBytes(table))
    throw new SqlError(
      `could not extend file "base/${backend.catalogue.oid}/${backend.cluster.nextOid}": No space left on device`,
    );
  backend.takes(scanMs(table) * REWRITE_SCANS, () => {
    table.columns = Object.freeze(table.columns.map((each) => (each === column ? { ...column, type } : each)));
    Object.assign(table, { dead: 0, free: 0 });
  });
}

function changeOwner(backend: Backend, table: Relation, words: Words): void {
  const owner = roleNamed(backend, words.name());
  words.end();
  backend.needSuperuser(`must be member of role "${owner}"`);
  table.owner = owner;
  for (const grants of [table.grants, table.sequence?.grants]) grants?.delete(owner);
}

const ACTIONS = new Map([
  ['add column', addColumn],
  ['add', addColumn],
  ['alter column', changeType],
  ['alter', changeType],
  ['owner to', changeOwner],
]);

export function alterTable(backend: Backend, words: Words): Outcome {
  words.take('only');
  const name = words.relation();
  const action = ACTIONS.get(words.take(...ACTIONS.keys()) ?? '');
  if (!action) throw words.next === '' ? words.fail() : new NotSimulated(`ALTER TABLE ... ${upperCase(words.next)}`);
  const table = backend.openNamed(name, 'AccessExclusive');
  action(backend, table, words);
  backend.caller.changed('data', 'altered the table', table.name);
  return { tag: 'ALTER TABLE' };
}
