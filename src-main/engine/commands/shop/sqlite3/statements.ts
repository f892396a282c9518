import { NotSimulated } from '../../../errors.ts';
import type { Run } from '../../../kernel/run.ts';
import { execute } from '../../../sql/execute.ts';
import { type Row, SqlError } from '../../../sql/model.ts';
import { parseSql } from '../../../sql/parse.ts';
import { tokensOf } from '../../../sql/tokens.ts';
import { type Bytes, lowerCase, upperCase } from '../../../text/bytes.ts';
import type { Connection } from './connection.ts';
import { forParser, headingsOf } from './dialect.ts';
import { CODES, SqliteError, translate } from './errors.ts';
import { type Answer, cellOf } from './layout.ts';
import { TABLE_INFO_HEADINGS, tableInfo } from './schema.ts';

const REFUSED = /^(drop|delete|truncate|alter)$/;
const LACKING = /^(analyze|attach|create|detach|explain|reindex|release|replace|savepoint|vacuum)$/;
const WRITES = /^(insert|update)$/;
const READS = /^(select|values|with)$/;
const NOTHING: Answer = { headings: [], rows: [] };

const answer = (headings: readonly Bytes[], rows: readonly Row[]): Answer => ({
  headings,
  rows: rows.map((row) => row.map((value) => cellOf(value, { type: 'unknown' }))),
});

function* pragma(connection: Connection, words: readonly Bytes[]): Run<Answer> {
  const [name = '', ...rest] = words;
  const value = rest
    .filter((word) => !/^[=()]$/.test(word))
    .join('')
    .replace(/^['"]|['"]$/g, '');
  if (name === 'busy_timeout' && /^\d{0,9}$/.test(value)) {
    if (value) connection.busyTimeoutMs = Number(value);
    return answer(['timeout'], [[connection.busyTimeoutMs]]);
  }
  yield* connection.awaitTurn(false, 'prepare');
  if (name === 'table_info') return answer(TABLE_INFO_HEADINGS, tableInfo(value));
  if (name === 'journal_mode' && /^(delete)?$/.test(value)) return answer([name], [['delete']]);
  if (/^(integrity|quick)_check$/.test(name) && value === '') return answer([name], [['ok']]);
  throw new NotSimulated(`PRAGMA ${words.join('')}`);
}

function* transaction(connection: Connection, verb: Bytes, words: readonly Bytes[]): Run<Answer> {
  const kind = words.filter((word) => word !== 'transaction').join(' ');
  if (!(verb === 'begin' ? /^(deferred|immediate|exclusive)?$/ : /^$/).test(kind))
    throw new NotSimulated(upperCase(`${verb} ${kind}`));
  if (verb === 'begin') {
    if (connection.inTransaction) throw new SqliteError('step', 'cannot start a transaction within a transaction');
    if (kind === 'immediate' || kind === 'exclusive') yield* connection.lock(kind === 'immediate' ? 'write' : kind);
    connection.inTransaction = true;
  } else if (!connection.inTransaction)
    throw new SqliteError('step', `cannot ${verb === 'rollback' ? verb : 'commit'} - no transaction is active`);
  else if (verb === 'rollback') connection.rollBack();
  else connection.commit();
  return NOTHING;
}

function* query(connection: Connection, text: Bytes, words: readonly Bytes[]): Run<Answer> {
  const writes = words.some((word) => WRITES.test(word));
  try {
    const statement = parseSql(forParser(text), connection.view().spend);
    if (writes || words.includes('from')) yield* connection.awaitTurn(false, 'prepare');
    if (writes) yield* connection.lock('write');
    const { columns = [], rows } = execute(statement, connection.view());
    if (!connection.inTransaction) connection.commit();
    return {
      headings: headingsOf(statement, text, columns),
      rows: rows.map((row) => columns.map((column, index) => cellOf(row[index] ?? null, column))),
    };
  } catch (error) {
    throw error instanceof SqlError ? translate(error) : error;
  } finally {
    if (!connection.inTransaction) connection.rollBack();
  }
}

/** Runs one statement. Throws `SqliteError` or `NotSimulated`. */
export function* runStatement(connection: Connection, text: Bytes): Run<Answer> {
  const typed = [...tokensOf(text)].map((token) => token.text).filter((word) => word !== ';');
  const words = typed.map(lowerCase);
  const [verb = '', ...rest] = words;
  if (verb === 'pragma') return yield* pragma(connection, rest);
  const refused = words.find((word) => REFUSED.test(word));
  if (refused)
    throw new SqliteError(
      'prepare',
      `${upperCase(refused)} is refused on the production database; nothing was changed`,
      CODES.refused,
    );
  if (/^(begin|commit|end|rollback)$/.test(verb)) return yield* transaction(connection, verb, rest);
  if (LACKING.test(verb)) throw new NotSimulated(upperCase(verb));
  if (READS.test(verb) || WRITES.test(verb)) return yield* query(connection, text, words);
  throw new SqliteError('prepare', `near "${typed[0]}": syntax error`);
}
