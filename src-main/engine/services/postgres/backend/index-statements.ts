import { NotSimulated } from '../../../errors.ts';
import { SqlError } from '../../../sql/model.ts';
import { parseSql } from '../../../sql/parse.ts';
import type { Relation } from '../cluster.ts';
import { scanMs } from '../scans.ts';
import type { Backend, Outcome } from './backend.ts';
import { isFree, reportMissing } from './table-statements.ts';
import type { Words } from './words.ts';

/** How many times as long as a scan of the table a build takes. */
const SCANS = { plain: 40, concurrent: 85 };

const buildMs = (table: Relation, isConcurrent = false): number =>
  scanMs(table) * SCANS[isConcurrent ? 'concurrent' : 'plain'];

export function createIndex(backend: Backend, { text }: Words): Outcome {
  const statement = parseSql(text, (work) => backend.spend(work));
  if (statement.type !== 'create index' || statement.where || (statement.using?.name ?? 'btree') !== 'btree')
    throw new NotSimulated('this form of CREATE INDEX');
  if (statement.concurrently && backend.transaction.explicit)
    throw new SqlError('CREATE INDEX CONCURRENTLY cannot run inside a transaction block');
  const table = backend.openNamed(statement.table, statement.concurrently ? 'ShareUpdateExclusive' : 'Share');
  const columns = statement.expressions.map(({ expression }) => {
    if (expression.type !== 'ref') throw new NotSimulated('an index on an expression');
    if (!table.columns.some(({ name }) => name === expression.name))
      throw new SqlError(`column "${expression.name}" does not exist`);
    return expression.name;
  });
  const name = statement.indexName?.name ?? `${table.name}_${columns.join('_')}_idx`;
  if (isFree(backend, name, statement.ifNotExists)) {
    const index = { oid: backend.cluster.nextOid++, name, columns, primary: false, isInvalid: true };
    // A concurrent build is in the catalogue from the start, so one that is cancelled stays there, unusable.
    if (statement.concurrently) table.indexes.push(index);
    backend.takes(buildMs(table, statement.concurrently), () => {
      index.isInvalid = false;
      if (!statement.concurrently) table.indexes.push(index);
    });
    backend.caller.changed('data', 'created the index', name);
  }
  return { tag: 'CREATE INDEX' };
}

export function dropIndex(backend: Backend, words: Words): Outcome {
  const mode = words.take('concurrently') ? 'ShareUpdateExclusive' : 'AccessExclusive';
  const mayLack = words.take('if exists');
  const { name } = words.relation();
  words.end();
  const table = backend.tables.find(({ indexes }) => indexes.some((index) => index.name === name));
  if (!table) return reportMissing(backend, `index "${name}"`, mayLack);
  if (table.indexes.some((index) => index.name === name && index.primary))
    throw new SqlError(`cannot drop index ${name} because constraint ${name} on table ${table.name} requires it`);
  backend.open(table, mode).indexes = table.indexes.filter((index) => index.name !== name);
  backend.caller.changed('data', 'dropped the index', name);
  return { tag: 'DROP INDEX' };
}

export function reindex(backend: Backend, words: Words): Outcome {
  const kind = words.take('index', 'table');
  if (!kind) throw new NotSimulated('REINDEX of more than an INDEX or a TABLE');
  const isConcurrent = words.take('concurrently') !== undefined;
  const { name } = words.relation();
  words.end();
  if (isConcurrent && backend.transaction.explicit)
    throw new SqlError('REINDEX CONCURRENTLY cannot run inside a transaction block');
  const table = backend.tables.find((each) =>
    (kind === 'table' ? [each] : each.indexes).some((relation) => relation.name === name),
  );
  if (!table) throw new SqlError(`relation "${name}" does not exist`);
  // A plain rebuild locks the index itself, and no query on its table can be planned without that.
  backend.open(table, isConcurrent ? 'ShareUpdateExclusive' : 'AccessExclusive');
  for (const index of table.indexes.filter((each) => kind === 'table' || each.name === name)) {
    if (kind === 'table' && isConcurrent && index.isInvalid)
      backend.caller.notice(`WARNING:  cannot reindex invalid index "public.${index.name}" concurrently, skipping`);
    else
      backend.takes(buildMs(table, isConcurrent), () => {
        index.isInvalid = false;
      });
  }
  backend.caller.changed('data', 'rebuilt the indexes of', table.name);
  return { tag: 'REINDEX' };
}
