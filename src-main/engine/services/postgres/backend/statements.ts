import { NotSimulated } from '../../../errors.ts';
import { execute } from '../../../sql/execute.ts';
import { SqlError } from '../../../sql/model.ts';
import { parseSql } from '../../../sql/parse.ts';
import { render } from '../../../sql/values.ts';
import { type Bytes, upperCase, wordsOf } from '../../../text/bytes.ts';
import { checkpoint } from '../wal.ts';
import { alterTable } from './alter-table.ts';
import type { Backend, Outcome } from './backend.ts';
import { explain } from './explain.ts';
import { alterDefaultRights, changeRights } from './grant-statements.ts';
import { createIndex, dropIndex, reindex } from './index-statements.ts';
import { alterDatabase, alterRole, createRole, dropRole } from './role-statements.ts';
import { alterSequence } from './sequence-statements.ts';
import { alterSystem, set, show } from './setting-statements.ts';
import { createDatabase, createTable, destroyTables, dropDatabase, maintain } from './table-statements.ts';
import { finishPrepared, finishTransaction, lockTables, startTransaction } from './transaction-statements.ts';
import { Words } from './words.ts';

type Handler = (backend: Backend, words: Words) => Outcome;

const CELL_WORK = 6;
const OTHER_COMMANDS = wordsOf(
  'alter call close cluster comment copy create deallocate declare discard do drop execute fetch import listen load merge move notify prepare reassign refresh release savepoint security table unlisten',
);

function query(backend: Backend, { text }: Words): Outcome {
  const statement = parseSql(text, (work) => backend.spend(work));
  if (statement.type === 'select' && statement.for && backend.transaction.explicit)
    throw new NotSimulated('holding row locks with SELECT');
  const { columns, rows, count } = execute(statement, backend);
  backend.spend(rows.length * (columns?.length ?? 0) * CELL_WORK);
  const command =
    statement.type === 'insert' ? 'INSERT 0' : /^(update|delete)$/.test(statement.type) ? backend.verb : 'SELECT';
  const texts = rows.map((row) => (columns ?? []).map((column, index) => render(row[index] ?? null, column, backend)));
  return { tag: `${command} ${count}`, columns, rows: texts };
}

function forceCheckpoint(backend: Backend, words: Words): Outcome {
  words.end();
  backend.needSuperuser('must be superuser or have privileges of pg_checkpoint to do CHECKPOINT');
  checkpoint(backend.server, 'immediate force wait');
  return { tag: 'CHECKPOINT' };
}

const changingCatalogue =
  (handler: Handler): Handler =>
  (backend, words) => {
    backend.needWriting();
    // Only changes to rows can be rolled back, so this takes effect at once.
    if (backend.transaction.explicit)
      backend.caller.notice(`WARNING:  ${backend.verb} takes effect at once: rolling it back is not simulated`);
    return handler(backend, words);
  };

const NEVER_IN_A_BLOCK = [
  'VACUUM',
  'ALTER SYSTEM',
  'CREATE DATABASE',
  'DROP DATABASE',
  'COMMIT PREPARED',
  'ROLLBACK PREPARED',
];

const each = (phrases: string, handler: Handler): [string, Handler][] =>
  phrases.split(', ').map((phrase) => [phrase, handler]);

const HANDLERS = new Map([
  ...each('select, with, values, (, insert, update, delete', query),
  ...each('begin, start transaction, set transaction', startTransaction),
  ...each('commit prepared, rollback prepared', finishPrepared),
  ...each('grant, revoke', changingCatalogue(changeRights)),
  ...each('commit, end, rollback, abort', finishTransaction),
  ...each('set, reset', set),
  ...each('truncate, drop table', destroyTables),
  ...each('vacuum, analyze, analyse', maintain),
  ...each('create role, create user', changingCatalogue(createRole)),
  ...each('alter role, alter user', changingCatalogue(alterRole)),
  ...each('drop role, drop user', changingCatalogue(dropRole)),
  ['lock', lockTables],
  ['show', show],
  ['explain', explain],
  ['checkpoint', forceCheckpoint],
  ['alter table', changingCatalogue(alterTable)],
  ['alter sequence', changingCatalogue(alterSequence)],
  ['alter default privileges', changingCatalogue(alterDefaultRights)],
  ['alter system', alterSystem],
  ['alter database', changingCatalogue(alterDatabase)],
  ['create database', changingCatalogue(createDatabase)],
  ['drop database', changingCatalogue(dropDatabase)],
  ['create table', changingCatalogue(createTable)],
  ['create index', changingCatalogue(createIndex)],
  ['reindex', changingCatalogue(reindex)],
  ['drop index', changingCatalogue(dropIndex)],
]);

/**
 * Runs one statement in the session's transaction. `isAlone` says that its query holds no other.
 * Throws `SqlError`, `NotSimulated` or `MustWait`.
 */
export function runStatement(backend: Backend, text: Bytes, isAlone: boolean): Outcome {
  backend.spend(text.length);
  const words = new Words(text);
  const phrase = words.take(...HANDLERS.keys()) ?? '';
  const handler = HANDLERS.get(phrase);
  if (!handler) {
    const other = words.take(...OTHER_COMMANDS) ?? words.fail();
    throw new NotSimulated(upperCase(/^(alter|create|drop)$/.test(other) ? `${other} ${words.next}` : other));
  }
  backend.verb = phrase === 'truncate' ? 'TRUNCATE TABLE' : upperCase(phrase);
  const { explicit, failed } = backend.transaction;
  if (failed && handler !== finishTransaction)
    throw new SqlError('current transaction is aborted, commands ignored until end of transaction block');
  if ((explicit || !isAlone) && NEVER_IN_A_BLOCK.includes(backend.verb))
    throw new SqlError(`${backend.verb} cannot run inside a transaction block`);
  return handler(backend, words);
}
