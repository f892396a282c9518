import { sqlFunction } from '../../../sql/functions.ts';
import { SqlError, type SqlFunction, type SqlType, type Value } from '../../../sql/model.ts';
import { truncateTime } from '../../../sql/times.ts';
import { convert } from '../../../sql/values.ts';
import { type Bytes, lowerCase } from '../../../text/bytes.ts';
import { KIB } from '../../../text/sizes.ts';
import { SECOND } from '../../../text/time.ts';
import { bytesPerIndex, databaseBytes, heapBytes, listedDatabases, type Relation, totalBytes } from '../cluster.ts';
import { blockersOf } from '../locks.ts';
import { parameterNamed, settingOf, withUnit } from '../parameters.ts';
import { reload } from '../reload.ts';
import { BY_ADMINISTRATOR, cancelQuery, closeSession } from '../sessions.ts';
import { BANNER, type Session } from '../state.ts';
import type { Backend } from './backend.ts';
import { PRIVILEGE_FUNCTIONS } from './grant-statements.ts';
import { REPLICATION_FUNCTIONS } from './replication-functions.ts';
import { SEQUENCE_FUNCTIONS } from './sequence-statements.ts';

type Maker = (backend: Backend) => SqlFunction;

const SIZE_UNITS = ['bytes', 'kB', 'MB', 'GB', 'TB', 'PB'];

export function prettySize(bytes: number): Bytes {
  let [size, unit] = [bytes, 0];
  for (; Math.abs(Math.round(size)) >= 10 * KIB && unit < SIZE_UNITS.length - 1; unit++) size /= KIB;
  return `${Math.round(size)} ${SIZE_UNITS[unit]}`;
}

const fact =
  (type: SqlType, read: (backend: Backend) => Value): Maker =>
  (backend) =>
    sqlFunction([], type, () => read(backend));

const sessionOf = ({ server }: Backend, pid: number): Session | undefined =>
  server.daemon.state.sessions.find((session) => session.pid === pid);

function signal(backend: Backend, pid: number, ends: boolean): boolean {
  const target = sessionOf(backend, pid);
  if (!target) {
    backend.caller.notice(`WARNING:  PID ${pid} is not a PostgreSQL backend process`);
    return false;
  }
  const what = ends ? 'process is being terminated' : 'query is being canceled';
  if (backend.cluster.roles.get(target.user)?.superuser)
    backend.needSuperuser(`must be a superuser to ${ends ? 'terminate superuser process' : 'cancel superuser query'}`);
  if (target.user !== backend.session.user)
    backend.needSuperuser(`must be a member of the role whose ${what} or member of pg_signal_backend`);
  backend.caller.changed('process', ends ? 'terminated' : 'cancelled the query of', `database session ${pid}`);
  if (ends) closeSession(backend.server, target, BY_ADMINISTRATOR);
  else cancelQuery(backend.server, target);
  return true;
}

const size =
  (ofTable: (table: Relation) => number, ofIndex = bytesPerIndex): Maker =>
  ({ tables }) =>
    sqlFunction(['regclass'], 'integer', (id) => {
      const table = tables.find(({ oid, indexes }) => oid === id || indexes.some((index) => index.oid === id));
      return table ? (table.oid === id ? ofTable : ofIndex)(table) : null;
    });

const user = fact('text', ({ session }) => session.user);
const database = fact('text', ({ session }) => session.database);
const clock = fact('timestamptz', ({ server }) => server.world.now);

/** `age` of a transaction's number, or the common one of two times. */
const age: Maker = ({ cluster, now }) => ({
  parameters: ['any', 'timestamptz'],
  required: 1,
  returns: ([first]) => ({ type: first?.type === 'integer' ? 'integer' : 'interval' }),
  call([first = null, second], database, [type = { type: 'unknown' }]) {
    if (type.type === 'integer') return cluster.nextXid - Number(first);
    const time = Number(convert(first, type, { type: 'timestamptz' }, database));
    return second === undefined ? truncateTime('day', now) - time : time - Number(second);
  },
});

const nextTransaction = fact('integer', (backend) => {
  backend.needWriting();
  return backend.cluster.nextXid++;
});

const MAKERS: Record<string, Maker> = {
  ...REPLICATION_FUNCTIONS,
  ...SEQUENCE_FUNCTIONS,
  ...PRIVILEGE_FUNCTIONS,
  age,
  txid_current: nextTransaction,
  pg_current_xact_id: nextTransaction,
  version: fact('text', () => BANNER),
  user,
  current_user: user,
  current_role: user,
  session_user: user,
  current_database: database,
  current_catalog: database,
  current_schema: fact('text', () => 'public'),
  clock_timestamp: clock,
  statement_timestamp: clock,
  transaction_timestamp: fact('timestamptz', ({ now }) => now),
  inet_server_port: fact('integer', ({ server, session }) =>
    session.client.address ? server.daemon.config.port : null,
  ),
  inet_client_addr: fact('text', ({ session }) => session.client.address || null),
  pg_backend_pid: fact('integer', ({ session }) => session.pid),
  pg_postmaster_start_time: fact('timestamptz', ({ server }) => server.process.startedAt),
  pg_conf_load_time: fact('timestamptz', ({ server }) => server.daemon.state.loadedAt),
  pg_is_in_recovery: fact('boolean', ({ cluster }) => cluster.isInRecovery),
  pg_last_xact_replay_timestamp: fact('timestamptz', ({ cluster }) => cluster.replayedAt),
  pg_reload_conf: fact('boolean', (backend) => {
    backend.needSuperuser('permission denied for function pg_reload_conf');
    backend.caller.changed('setting', 'reloaded', 'postgres');
    reload(backend.server);
    return true;
  }),
  current_setting: ({ server, session }) =>
    sqlFunction(['text'], 'text', (name) =>
      withUnit(parameterNamed(name), settingOf(server, session, lowerCase(name))),
    ),
  pg_terminate_backend: (backend) =>
    sqlFunction(['integer', 'integer'], 'boolean', (pid) => signal(backend, pid, true), 1),
  pg_cancel_backend: (backend) => sqlFunction(['integer'], 'boolean', (pid) => signal(backend, pid, false)),
  pg_blocking_pids: (backend) =>
    sqlFunction(
      ['integer'],
      () => ({ type: 'array', element: 'integer' }),
      (pid) => {
        const { state } = backend.server.daemon;
        const session = sessionOf(backend, pid);
        backend.spend(state.sessions.length);
        return session ? blockersOf(state, session).map((blocker) => blocker.pid) : [];
      },
    ),
  pg_sleep: (backend) =>
    sqlFunction(['numeric'], 'text', (seconds) => {
      backend.sleepMs += Math.max(0, Math.ceil(seconds * SECOND));
      return '';
    }),
  pg_size_pretty: () => sqlFunction(['numeric'], 'text', prettySize),
  pg_relation_size: size(heapBytes),
  pg_table_size: size(heapBytes),
  pg_total_relation_size: size(totalBytes),
  pg_indexes_size: size(
    (table) => totalBytes(table) - heapBytes(table),
    () => 0,
  ),
  pg_database_size: ({ cluster }) =>
    sqlFunction(['any'], 'integer', (which) => {
      const found = listedDatabases(cluster).find(([name, { oid }]) => which === name || which === oid);
      if (!found) throw new SqlError(`database "${which}" does not exist`);
      return databaseBytes(found[1]);
    }),
  pg_get_userbyid: ({ cluster }) =>
    sqlFunction(
      ['integer'],
      'text',
      (id) => [...cluster.roles].find(([, { oid }]) => oid === id)?.[0] ?? `unknown (OID=${id})`,
    ),
};

export const SERVER_FUNCTIONS: ReadonlyMap<string, Maker> = new Map(Object.entries(MAKERS));
