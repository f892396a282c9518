import { grow } from '../../sql/counted.ts';
import type { Bytes } from '../../text/bytes.ts';
import { meterFor, record } from '../../world/meters.ts';
import { connect } from '../../world/network/connect.ts';
import { connectProblem } from '../connect-problems.ts';
import { instanceOf, type Placed, serviceNameOf } from '../service.ts';
import { admit, clientPort } from './admission.ts';
import type { Relation } from './cluster.ts';
import { type LockMode, requestLock, standingBefore } from './locks.ts';
import { logServer } from './log.ts';
import { isReadOnly, waitLimit } from './parameters.ts';
import { postgres } from './postgres.ts';
import { begin, closeSession, setActive } from './sessions.ts';
import { clusterOf, type Postgres, type Session } from './state.ts';

/** How long an application waits for a connection or an answer. The backend goes on waiting after that. */
const CLIENT_TIMEOUT_MS = 5000;
const READ_MS = 4;
const WRITE_MS = 9;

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
}

export interface DatabaseResult {
  ms: number;
  error?: string;
  /** The error was in connecting, not in the statement. */
  disconnected?: true;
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

function startQuery({ world }: Postgres, session: Session, { table, writes }: DatabaseWork): void {
  session.query = writes ? `INSERT INTO ${table} VALUES (DEFAULT, $1, $2, $3)` : `SELECT * FROM ${table} WHERE id = $1`;
  session.queryAt = world.now;
  session.changedAt = world.now;
}

function refuse(server: Postgres, session: Session, message: Bytes, ms = READ_MS): DatabaseResult {
  logServer(server, `ERROR:  ${message}\nSTATEMENT:  ${session.query}`, session);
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

function runOnPool(server: Postgres, pool: readonly Session[], work: DatabaseWork): DatabaseResult {
  const { now } = server.world;
  const { count, writes } = work;
  const idle = pool.filter(({ active }) => !active);
  if (idle.length === 0) return { ms: CLIENT_TIMEOUT_MS, error: 'timed out waiting for a connection from the pool' };
  const session = idle.reduce((rested, other) => (other.changedAt < rested.changedAt ? other : rested));
  const { databases, roles } = clusterOf(server);
  const catalogue = databases.get(session.database);
  const table = catalogue?.tables.get(work.table);
  startQuery(server, session, work);
  if (!catalogue || !table) return refuse(server, session, `relation "${work.table}" does not exist`);
  const mode = writes ? 'RowExclusive' : 'AccessShare';
  if (standingBefore(server.daemon.state, { relation: table.oid, mode, order: Infinity }).length > 0)
    return queueUp(server, idle, table, mode, work);
  if (writes && isReadOnly(server, session))
    return refuse(server, session, 'cannot execute INSERT in a read-only transaction');
  if (table.owner !== session.user && !roles.get(session.user)?.superuser)
    return refuse(server, session, `permission denied for table ${table.name}`);
  catalogue.totals.commits += count;
  table.totals[writes ? 'inserted' : 'lookups'] += count;
  // The rows that came with the fleet lead up to its first traffic, whenever that is.
  if (writes && table.growth.length === 2) table.growth[1] = now;
  if (writes) grow(table, count, now);
  return { ms: writes ? WRITE_MS : READ_MS };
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
  record(meterFor(world, serviceNameOf(server)), work.count, result.ms, result.error !== undefined);
  return result;
}
