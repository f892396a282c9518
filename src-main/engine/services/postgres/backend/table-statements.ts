import type { CreateTableStatement } from 'pgsql-ast-parser';
import { toSql } from 'pgsql-ast-parser';
import { NotSimulated } from '../../../errors.ts';
import { type ColumnDefinition, countedTable, overlay, rowCount } from '../../../sql/counted.ts';
import { declaredType } from '../../../sql/expressions.ts';
import { SqlError } from '../../../sql/model.ts';
import { parseSql } from '../../../sql/parse.ts';
import { typeNamed } from '../../../sql/values.ts';
import { type Bytes, upperCase } from '../../../text/bytes.ts';
import { newCatalogue, newRelation, preciousRows } from '../cluster.ts';
import { freeze, horizonOf, WARNING_MARGIN } from '../freezing.ts';
import { scanMs } from '../scans.ts';
import { BY_ADMINISTRATOR, closeSession } from '../sessions.ts';
import type { Backend, Outcome } from './backend.ts';
import type { Words } from './words.ts';

const ROW_HEADER_BYTES = 28;
const COLUMN_BYTES = 12;
/** How many times as long as a scan of the table each takes. */
const SCANS = { vacuum: 25, fullVacuum: 120 };

export function columnFrom(column: CreateTableStatement['columns'][number]): ColumnDefinition {
  if (column.kind !== 'column') throw new NotSimulated('CREATE TABLE with LIKE');
  const type = declaredType(column.dataType);
  const isInteger = typeNamed(type).type === 'integer';
  const definition: ColumnDefinition = { name: column.name.name, type };
  for (const constraint of column.constraints ?? []) {
    if (constraint.type === 'primary key' && isInteger) definition.key = true;
    else if (constraint.type === 'not null') definition.notNull = true;
    else if (constraint.type === 'default') definition.default = toSql.expr(constraint.default);
    else if (constraint.type !== 'null')
      throw new NotSimulated(`${upperCase(constraint.type)} on a column of type ${type}`);
  }
  if (type.endsWith('serial') && !definition.key) throw new NotSimulated('a serial column that is not the primary key');
  return definition;
}

/** Says whether the name is free, or false if the statement is to be skipped. */
export function isFree(backend: Backend, name: Bytes, mayExist: boolean | undefined): boolean {
  if (!backend.tables.some((table) => table.name === name || table.indexes.some((index) => index.name === name)))
    return true;
  if (!mayExist) throw new SqlError(`relation "${name}" already exists`);
  backend.caller.notice(`NOTICE:  relation "${name}" already exists, skipping`);
  return false;
}

export function createTable(backend: Backend, { text }: Words): Outcome {
  const { cluster, catalogue, session } = backend;
  if (/\bas\s+(select|table|\()/i.test(text)) throw new NotSimulated('CREATE TABLE AS');
  const statement = parseSql(text, (work) => backend.spend(work));
  if (
    statement.type !== 'create table' ||
    statement.constraints ||
    statement.inherits ||
    (statement.name.schema ?? 'public') !== 'public'
  )
    throw new NotSimulated('this form of CREATE TABLE');
  const { name } = statement.name;
  const columns = statement.columns.map(columnFrom);
  if (columns.filter(({ key }) => key).length > 1)
    throw new SqlError(`multiple primary keys for table "${name}" are not allowed`);
  if (catalogue.owner !== session.user) backend.needSuperuser('permission denied for schema public');
  if (!isFree(backend, name, statement.ifNotExists)) return { tag: 'CREATE TABLE' };
  if (catalogue.tables.has(name)) throw new NotSimulated('making a table anew in the transaction that dropped it');
  const own = {
    oid: cluster.nextOid++,
    owner: session.user,
    precious: false,
    rowBytes: ROW_HEADER_BYTES + COLUMN_BYTES * columns.length,
  };
  const table = newRelation(cluster, countedTable(name, columns, 0, backend.now), own);
  table.grants = new Map(catalogue.defaultGrants.table.get(session.user));
  if (table.sequence) table.sequence.grants = new Map(catalogue.defaultGrants.sequence.get(session.user));
  catalogue.tables.set(name, table);
  backend.caller.changed('data', 'created the table', name);
  return { tag: 'CREATE TABLE' };
}

export function reportMissing(backend: Backend, what: Bytes, mayLack: string | undefined): Outcome {
  if (!mayLack) throw new SqlError(`${what} does not exist`);
  backend.caller.notice(`NOTICE:  ${what} does not exist, skipping`);
  return { tag: backend.verb };
}

/** TRUNCATE and DROP TABLE. */
export function destroyTables(backend: Backend, words: Words): Outcome {
  const fate = backend.verb === 'DROP TABLE' ? 'dropped' : 'truncated';
  const mayLack = fate === 'dropped' ? words.take('if exists') : undefined;
  if (fate === 'truncated') words.take('table');
  const names = words.list(() => words.relation());
  if (words.take('restart identity')) throw new NotSimulated('RESTART IDENTITY');
  words.take('cascade', 'restrict');
  words.end();
  backend.needWriting();
  const tables = names.flatMap((name) => {
    if (fate === 'truncated' || backend.relation(name)) return backend.openNamed(name, 'AccessExclusive');
    reportMissing(backend, `table "${name.name}"`, mayLack);
    return [];
  });
  for (const table of tables) {
    const pending = backend.pendingFor(table);
    pending.destroyed += rowCount(table, overlay(table.edits, pending.edits));
    const ids = [...table.edits.written.keys(), ...pending.edits.written.keys()].filter(
      (id) => id < 1 || id > table.lastId,
    );
    const gaps = [[1, table.lastId], ...ids.map((id) => [id, id])].sort((a, b) => Number(a[0]) - Number(b[0])).flat();
    pending.edits = overlay(pending.edits, Object.freeze({ gaps, written: new Map() }));
    pending.fate = fate;
    backend.caller.changed('data', fate, table.name);
  }
  return { tag: fate === 'dropped' ? 'DROP TABLE' : 'TRUNCATE TABLE' };
}

/** VACUUM and ANALYZE. */
export function maintain(backend: Backend, words: Words): Outcome {
  const { verb, server } = backend;
  const options = words.take('(') ? words.list(() => words.name()) : [];
  if (options.length > 0) words.need(')');
  while (/^(full|freeze|verbose|analy[sz]e)$/.test(words.next)) options.push(words.name());
  const names = words.next === '' ? backend.tables : words.list(() => words.relation());
  words.end();
  const isFull = options.includes('full');
  if (backend.cluster.isInRecovery) throw new SqlError(`cannot execute ${verb} during recovery`);
  // A plain vacuum needs no transaction number, so it runs even when none is left.
  if (isFull) backend.needWriting();
  for (const table of names.map((name) =>
    backend.openNamed(name, isFull ? 'AccessExclusive' : 'ShareUpdateExclusive'),
  )) {
    const subject = `"${backend.session.database}.public.${table.name}"`;
    if (options.includes('verbose'))
      backend.caller.notice(`INFO:  ${verb === 'VACUUM' ? 'vacuuming' : 'analyzing'} ${subject}`);
    if (verb !== 'VACUUM' || options.some((option) => option.startsWith('analy'))) table.analysedAt = server.world.now;
    if (verb !== 'VACUUM') continue;
    backend.takes(scanMs(table) * SCANS[isFull ? 'fullVacuum' : 'vacuum'], () => {
      const warning = freeze(server, table);
      if (warning) backend.caller.notice(warning);
      Object.assign(table, { free: isFull ? 0 : table.free + table.dead, dead: 0, vacuumedAt: server.world.now });
    });
    if (table.frozenXid < horizonOf(backend.cluster) - WARNING_MARGIN)
      backend.caller.changed('data', 'vacuumed', table.name);
  }
  return { tag: verb === 'VACUUM' ? verb : 'ANALYZE' };
}

export function createDatabase(backend: Backend, words: Words): Outcome {
  const { cluster, session } = backend;
  const name = words.name();
  const owner = words.take('owner', 'with owner') ? words.name() : session.user;
  if (words.next !== '') throw new NotSimulated('this form of CREATE DATABASE');
  backend.needSuperuser('permission denied to create database');
  if (cluster.databases.has(name)) throw new SqlError(`database "${name}" already exists`);
  if (!cluster.roles.has(owner)) throw new SqlError(`role "${owner}" does not exist`);
  cluster.databases.set(name, newCatalogue(cluster.nextOid++, owner));
  backend.caller.changed('data', 'created the database', name);
  return { tag: 'CREATE DATABASE' };
}

export function dropDatabase(backend: Backend, words: Words): Outcome {
  const { cluster, session, server } = backend;
  const mayLack = words.take('if exists');
  const name = words.name();
  const isForced = words.take('with ( force )', '( force )');
  words.end();
  const catalogue = cluster.databases.get(name);
  if (!catalogue) return reportMissing(backend, `database "${name}"`, mayLack);
  if (catalogue.owner !== session.user) backend.needSuperuser(`must be owner of database ${name}`);
  if (name === session.database) throw new SqlError('cannot drop the currently open database');
  const users = server.daemon.state.sessions.filter(({ database }) => database === name);
  if (users.length > 0 && !isForced) {
    const others = users.length === 1 ? 'is 1 other session' : `are ${users.length} other sessions`;
    throw new SqlError(`database "${name}" is being accessed by other users`, {
      detail: `There ${others} using the database.`,
    });
  }
  for (const user of users) closeSession(server, user, BY_ADMINISTRATOR);
  server.world.tally.lostRows += preciousRows(catalogue.tables.values());
  cluster.databases.delete(name);
  backend.caller.changed('data', 'dropped the database', name);
  return { tag: 'DROP DATABASE' };
}
