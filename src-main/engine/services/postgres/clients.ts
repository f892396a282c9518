import { SqlError } from '../../sql/model.ts';
import type { Bytes } from '../../text/bytes.ts';
import { meterFor, record } from '../../world/meters.ts';
import { connect } from '../../world/network/connect.ts';
import { instanceOf, type Placed, serviceNameOf } from '../service.ts';
import { connectProblem } from '../traffic/connect-problems.ts';
import { portion } from '../traffic/http.ts';
import { admit, clientPort } from './admission.ts';
import { type Catalogue, PAGE_BYTES, type Relation, WAL_BYTES_PER_ROW } from './cluster.ts';
import { wraparoundRefusal } from './freezing.ts';
import { type LockMode, requestLock, standingBefore } from './locks.ts';
import { logServer } from './log.ts';
import { isReadOnly, settingOf, waitLimit } from './parameters.ts';
import { postgres } from './postgres.ts';
import { may } from './privileges.ts';
import { lagMs } from './replication/standby.ts';
import { indexOn, scanMs, startScans } from './scans.ts';
import { insertRows, keyRefusal } from './sequences.ts';
import { begin, closeSession, setActive } from './sessions.ts';
import { clusterOf, type Postgres, type Session } from './state.ts';
import { roomForData } from './wal.ts';

/** How long an application waits for a connection or an answer. The backend goes on waiting after that. */
export const CLIENT_TIMEOUT_MS = 5000;
const READ_MS = 4;
const WRITE_MS = 9;
const POOL_TIMEOUT = 'timed out waiting for a connection from the pool';

export interface DatabaseLogin {
  host: string;
  port: number;
  database: string;
  user: string;
  password: string;
  poolSize: number;
}

/** `count` alike statements from an application. */
export interface DatabaseWork {
  table: string;
  writes: boolean;
  count: number;
  /** The column that a read looks its rows up by, if not the key. */
  by?: string;
  /** The share of them after which the application forgets to give the connection back. */
  leakShare?: number;
}

export interface DatabaseResult {
  ms: number;
  error?: string;
  /** The error was in connecting, not in the statement. */
  disconnected?: true;
  /** The share of the statements that met the error, if not all did. */
  failedShare?: number;
  /** How old the data was, on a standby. */
  lagMs?: number;
}

/** Applications put errors inside quoted log fields and JSON. */
const unquoted = (message: Bytes): Bytes => message.replaceAll('"', '');

/** The client's connections, topped up as far as the server allows, or why it has none. */
function poolOf(server: Postgres, client: Placed, login: DatabaseLogin, address: string): Session[] | Bytes {
  const { user, database, password } = login;
  const [host, { pid }] = [client.host.name, client.process];
  const pool: Session[] = [];
  for (const session of server.daemon.state.sessions) {
    if (session.client.pid !== pid || session.client.host !== host || session.database !== database) continue;
    const isWanted = session.user === user && session.pooledWith === password && pool.length < login.poolSize;
    if (isWanted) pool.push(session);
    else closeSession(server, session);
  }
  while (pool.length < Math.max(1, login.poolSize)) {
    const from = { host, pid, address, port: clientPort(server) };
    const session = admit(server, {
      user,
      database,
      password,
      client: from,
      application: client.process.unit?.replace('.service', ''),
    });
    if (typeof session === 'string') return pool.length > 0 ? pool : session;
    session.pooledWith = password;
    pool.push(session);
  }
  return pool;
}

function startQuery({ world }: Postgres, session: Session, { table, writes, by = 'id' }: DatabaseWork): void {
  session.query = writes
    ? `INSERT INTO ${table} VALUES (DEFAULT, $1, $2, $3)`
    : `SELECT * FROM ${table} WHERE ${by} = $1`;
  session.queryAt = world.now;
  session.changedAt = world.now;
}

function refuse(server: Postgres, session: Session, why: Bytes | SqlError, ms = READ_MS): DatabaseResult {
  const { message, detail, hint } = typeof why === 'string' ? new SqlError(why) : why;
  const more = `${detail ? `DETAIL:  ${detail}\n` : ''}${hint ? `HINT:  ${hint}\n` : ''}`;
  logServer(server, `ERROR:  ${message}\n${more}STATEMENT:  ${session.query}`, session);
  return { ms, error: unquoted(message) };
}

/** Each statement takes a connection into the lock's queue. With a time limit they give up, so one stays free. */
function queueUp(
  server: Postgres,
  idle: readonly Session[],
  table: Relation,
  mode: LockMode,
  work: DatabaseWork,
): DatabaseResult {
  const [first] = idle;
  const limit = first && waitLimit(server, first);
  for (const session of idle.slice(limit ? 1 : 0).slice(0, Math.ceil(work.count))) {
    startQuery(server, session, work);
    begin(server, session);
    requestLock(server.daemon.state, session, table.oid, mode, server.world.now);
    setActive(server, session, true);
  }
  if (first && limit && limit.ms <= CLIENT_TIMEOUT_MS) return refuse(server, first, limit.message, limit.ms);
  return { ms: CLIENT_TIMEOUT_MS, error: 'query read timeout' };
}

function writeRefusal(
  server: Postgres,
  session: Session,
  catalogue: Catalogue,
  table: Relation,
): Bytes | SqlError | undefined {
  const cluster = clusterOf(server);
  const { owner, sequence } = table;
  if (isReadOnly(server, session)) return 'cannot execute INSERT in a read-only transaction';
  if (!may(cluster, session.user, owner, table.grants, 'insert')) return `permission denied for table ${table.name}`;
  if (
    sequence &&
    !(['usage', 'update'] as const).some((right) => may(cluster, session.user, owner, sequence.grants, right))
  )
    return `permission denied for sequence ${sequence.name}`;
  if (roomForData(server) < PAGE_BYTES)
    return new SqlError(`could not extend file "base/${catalogue.oid}/${table.oid}": No space left on device`, {
      hint: 'Check free disk space.',
    });
  return wraparoundRefusal(cluster);
}

function write(
  server: Postgres,
  session: Session,
  catalogue: Catalogue,
  table: Relation,
  count: number,
): DatabaseResult {
  const { now } = server.world;
  const cluster = clusterOf(server);
  const refusal = writeRefusal(server, session, catalogue, table) ?? keyRefusal(table, count);
  if (refusal) return refuse(server, session, refusal);
  // The rows that came with the fleet lead up to its first traffic, whenever that is.
  if (table.growth.length === 2) table.growth[1] = now;
  const collision = insertRows(table, count, now);
  if (collision) return refuse(server, session, collision);
  table.totals.inserted += count;
  cluster.nextXid += count;
  cluster.wal.lsn += count * WAL_BYTES_PER_ROW;
  return { ms: WRITE_MS };
}

/** With no index to go by, each statement reads the whole table, and takes a core for as long as that lasts. */
function scan(
  server: Postgres,
  session: Session,
  idle: readonly Session[],
  table: Relation,
  work: DatabaseWork,
): DatabaseResult {
  const { scans } = server.daemon.state;
  const limitMs = Number(settingOf(server, session, 'statement_timeout')) || Infinity;
  const loggedFromMs = Number(settingOf(server, session, 'log_min_duration_statement'));
  const ms = scans.waitMs + scanMs(table);
  table.totals.scans += work.count;
  for (const busy of startScans(server, idle, work.count, Math.min(limitMs, scanMs(table))))
    startQuery(server, busy, work);
  if (ms > limitMs) return refuse(server, session, 'canceling statement due to statement timeout', limitMs);
  if (loggedFromMs >= 0 && ms >= loggedFromMs)
    logServer(server, `LOG:  duration: ${ms.toFixed(3)} ms  execute <unnamed>: ${session.query}`, session);
  return scans.rejectedShare > 0 ? { ms, error: POOL_TIMEOUT, failedShare: scans.rejectedShare } : { ms };
}

function read(
  server: Postgres,
  session: Session,
  idle: readonly Session[],
  table: Relation,
  work: DatabaseWork,
): DatabaseResult {
  const { by } = work;
  if (!may(clusterOf(server), session.user, table.owner, table.grants, 'select'))
    return refuse(server, session, `permission denied for table ${table.name}`);
  if (by && !table.columns.some(({ name }) => name === by))
    return refuse(server, session, `column "${by}" does not exist`);
  if (by && !indexOn(table, by)) return scan(server, session, idle, table, work);
  table.totals.lookups += work.count;
  return { ms: READ_MS };
}

/** The application begins a transaction, reads, and returns early with neither a commit nor a rollback. */
function leak(server: Postgres, session: Session, table: Relation): void {
  startQuery(server, session, { table: table.name, writes: false, count: 1 });
  begin(server, session);
  requestLock(server.daemon.state, session, table.oid, 'AccessShare', server.world.now);
  session.isLeaked = true;
  setActive(server, session, false);
}

function runOnPool(server: Postgres, pool: readonly Session[], work: DatabaseWork): DatabaseResult {
  const { count, writes, leakShare = 0 } = work;
  const idle = pool.filter(({ active, isLeaked }) => !active && !isLeaked);
  if (idle.length === 0) return { ms: CLIENT_TIMEOUT_MS, error: POOL_TIMEOUT };
  const session = idle.reduce((rested, other) => (other.changedAt < rested.changedAt ? other : rested));
  const catalogue = clusterOf(server).databases.get(session.database);
  const table = catalogue?.tables.get(work.table);
  startQuery(server, session, work);
  if (!catalogue || !table) return refuse(server, session, `relation "${work.table}" does not exist`);
  const mode = writes ? 'RowExclusive' : 'AccessShare';
  if (standingBefore(server.daemon.state, { relation: table.oid, mode, order: Infinity }).length > 0)
    return queueUp(server, idle, table, mode, work);
  const result = writes ? write(server, session, catalogue, table, count) : read(server, session, idle, table, work);
  if (!result.error) catalogue.totals.commits += count;
  if (portion(server.world, count, leakShare, 'leaked connections') > 0) leak(server, session, table);
  return result;
}

/** An application's traffic to the database, through its pool of connections. */
export function queryDatabase(client: Placed, login: DatabaseLogin, work: DatabaseWork): DatabaseResult {
  const { world } = client;
  const lost = (reason: string, ms = 0): DatabaseResult => ({
    ms,
    disconnected: true,
    error: `connection to server at ${login.host}, port ${login.port} failed: ${reason}`,
  });
  const connection = connect(world, client.host, login.host, login.port, work.count);
  if (typeof connection === 'string' && connection !== 'timeout') {
    const { reason, ms } = connectProblem(connection, CLIENT_TIMEOUT_MS);
    return lost(reason, ms);
  }
  const server = typeof connection === 'string' ? undefined : instanceOf(postgres, { world, ...connection });
  if (typeof connection === 'string' || !server || server.process.stopped)
    return lost('timeout expired', CLIENT_TIMEOUT_MS);
  const pool = poolOf(server, client, login, connection.source);
  if (typeof pool === 'string') return lost(`FATAL: ${unquoted(pool)}`);
  const result = runOnPool(server, pool, work);
  result.ms += connection.roundTripMs;
  result.lagMs = lagMs(server);
  record(
    meterFor(world, serviceNameOf(server)),
    work.count,
    result.ms,
    result.error !== undefined && !result.failedShare,
  );
  return result;
}
