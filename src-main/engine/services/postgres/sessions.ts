import { overlay } from '../../sql/counted.ts';
import { type Bytes, upperCase } from '../../text/bytes.ts';
import { MIB } from '../../text/sizes.ts';
import { addProcess, endProcess } from '../../world/processes.ts';
import { awaitedLock, blockersOf, isWaiting } from './locks.ts';
import { logServer } from './log.ts';
import { settingOf, waitLimit } from './parameters.ts';
import { clusterOf, type Postgres, type Sender, type Session, type Transaction } from './state.ts';

export const IDLE_BACKEND_CPU = 0.006;
export const BY_ADMINISTRATOR = 'FATAL:  terminating connection due to administrator command';

export function stateOf({ active, transaction }: Session): Bytes {
  if (active) return 'active';
  if (!transaction) return 'idle';
  return transaction.failed ? 'idle in transaction (aborted)' : 'idle in transaction';
}

export const titleFor = (clusterName: Bytes, what: Bytes): Bytes =>
  `postgres: ${clusterName && `${clusterName}: `}${what}`;

/** Marks a session as running a query or not, where `ps` sees it too. */
export function setActive(server: Postgres, session: Session, active: boolean): void {
  if (active !== session.active) session.changedAt = server.world.now;
  session.active = active;
  session.sleeping &&= active;
  const { user, database, client, query, statement = query } = session;
  const verb = upperCase(/^ *((alter|create|drop) +)?\w*/i.exec(statement)?.[0] ?? '').replace('LOCK', 'LOCK TABLE');
  const doing = active ? `${verb}${isWaiting(session) ? ' waiting' : ''}` : stateOf(session);
  const from = client.address ? `${client.address}(${client.port})` : '[local]';
  const backend = server.host.processes.get(session.pid);
  if (backend)
    backend.title = titleFor(settingOf(server, undefined, 'cluster_name'), `${user} ${database} ${from} ${doing}`);
}

export function openSession(
  server: Postgres,
  own: Pick<Session, 'user' | 'database' | 'client' | 'defaults'>,
): Session {
  const { world, host, process, daemon } = server;
  const { pid } = addProcess(world, host, process, {
    role: 'worker',
    name: 'postgres',
    memoryBytes: 21 * MIB,
    cpu: IDLE_BACKEND_CPU,
  });
  const session: Session = {
    ...own,
    pid,
    startedAt: world.now,
    active: false,
    sleeping: false,
    changedAt: world.now,
    query: '',
    queryAt: null,
    settings: new Map(),
    transaction: null,
    locks: [],
    waitsForRowOf: null,
    cancelled: false,
  };
  daemon.state.sessions.push(session);
  setActive(server, session, false);
  return session;
}

export function begin({ world }: Postgres, session: Session): Transaction {
  session.transaction ??= {
    startedAt: world.now,
    explicit: false,
    failed: false,
    pending: new Map(),
    local: new Map(),
    lasting: new Map(),
  };
  return session.transaction;
}

/** Turns a new replication connection into a sender. */
export function startSending(server: Postgres, session: Session, sender: Sender, query: Bytes): void {
  const { user, client } = session;
  Object.assign(session, { sender, query, queryAt: server.world.now, active: true });
  const from = client.address ? `${client.address}(${client.port})` : '[local]';
  const doing = sender.state === 'backup' ? 'sending backup "pg_basebackup base backup"' : 'streaming';
  const backend = server.host.processes.get(session.pid);
  if (backend)
    backend.title = titleFor(settingOf(server, undefined, 'cluster_name'), `walsender ${user} ${from} ${doing}`);
}

/** Ends the statement of a pool's connection. Its request has timed out long since, so nothing is written. */
function freePooled(server: Postgres, session: Session): void {
  session.locks = [];
  session.transaction = null;
  setActive(server, session, false);
}

export function releaseLocks(server: Postgres, session: Session): void {
  const { state } = server.daemon;
  session.locks = [];
  session.waitsForRowOf = null;
  for (const other of state.sessions) {
    if (other.waitsForRowOf === session.pid) other.waitsForRowOf = null;
    if (other.pooledWith !== undefined && awaitedLock(other) && blockersOf(state, other).length === 0)
      freePooled(server, other);
  }
}

export function endTransaction(server: Postgres, session: Session, outcome: 'commits' | 'rollbacks'): void {
  const { transaction } = session;
  const cluster = clusterOf(server);
  const catalogue = cluster.databases.get(session.database);
  session.transaction = null;
  releaseLocks(server, session);
  if (!transaction || !catalogue) return;
  catalogue.totals[outcome]++;
  if (!cluster.isInRecovery) cluster.revision++;
  if (outcome === 'rollbacks') return;
  if (transaction.pending.size > 0) cluster.nextXid++;
  for (const [name, value] of transaction.lasting) session.settings.set(name, value);
  for (const [name, pending] of transaction.pending) {
    const table = catalogue.tables.get(name);
    if (!table) continue;
    table.edits = overlay(table.edits, pending.edits);
    for (const kind of ['inserted', 'updated', 'deleted'] as const) table.totals[kind] += pending[kind];
    table.dead += pending.updated + pending.deleted;
    cluster.wal.lsn += (pending.inserted + pending.updated + pending.deleted) * table.rowBytes;
    if (table.precious) server.world.tally.lostRows += pending.destroyed;
    if (pending.fate === 'truncated') Object.assign(table, { dead: 0, free: 0 });
    if (pending.fate === 'dropped') catalogue.tables.delete(name);
  }
}

/** `farewell` is what the server tells a client that did not ask to leave. */
export function closeSession(server: Postgres, session: Session, farewell?: Bytes): void {
  const { host, daemon } = server;
  if (!daemon.state.sessions.includes(session)) return;
  if (farewell) logServer(server, farewell, session);
  session.farewell = farewell;
  daemon.state.sessions = daemon.state.sessions.filter((other) => other !== session);
  endTransaction(server, session, 'rollbacks');
  const backend = host.processes.get(session.pid);
  if (backend) endProcess(host, backend, { status: 0 });
}

export function cancelQuery(server: Postgres, session: Session): void {
  if (session.pooledWith === undefined) session.cancelled = session.active;
  else if (session.active) freePooled(server, session);
}

/** Ends the sessions whose backend or client is gone, and those that have idled for too long. */
export function sweepSessions(server: Postgres): void {
  const { world, host, daemon } = server;
  for (const session of daemon.state.sessions) {
    const { pid, client, active, transaction } = session;
    const sinceMs = world.now - session.changedAt;
    if (!host.processes.has(pid) || !world.hosts.get(client.host)?.processes.has(client.pid))
      closeSession(server, session);
    else if (!active) {
      const limitMs = Number(
        settingOf(server, session, transaction ? 'idle_in_transaction_session_timeout' : 'idle_session_timeout'),
      );
      if (limitMs > 0 && sinceMs >= limitMs)
        closeSession(
          server,
          session,
          `FATAL:  terminating connection due to ${transaction ? 'idle-in-transaction' : 'idle-session'} timeout`,
        );
    } else if (session.pooledWith !== undefined && sinceMs >= (waitLimit(server, session)?.ms ?? Infinity))
      freePooled(server, session);
  }
}
