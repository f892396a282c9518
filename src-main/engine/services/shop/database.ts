import type { Bytes } from '../../text/bytes.ts';
import type { Host } from '../../world/world.ts';
import { filesOf, type Placed } from '../service.ts';
import { emptyQueue, offer, type WorkQueue, workOff } from '../work-queue.ts';
import type { Flow } from './flow.ts';
import { type Member, type Problem, stored } from './role.ts';
import { whole } from './settings.ts';

export const DATABASE_FILE = '/data/app.db';
export const DATABASE_SETTINGS = { db_timeout_ms: whole(1) };
const WAITING_QUERIES = 100;

export type Table = 'payments' | 'sessions' | 'jobs' | 'audit_log';

/** The shop's SQLite file. It does one thing at a time. */
export interface Database {
  /** A `write` lock lets readers through. A lock ends with its process. */
  lock: { pid: number; mode: 'write' | 'exclusive' } | null;
  queue: WorkQueue;
  workedOffAt: number;
  rows: Record<Table, number>;
  /** When each table last got a row from a service. */
  addedAt: Partial<Record<Table, number>>;
}

export interface Query {
  ms: number;
  writes: boolean;
  /** The table that it adds a row to. */
  adds?: Table;
}

export const databaseOf = (host: Host): Database =>
  stored({ host }, DATABASE_FILE, () => ({
    lock: null,
    queue: emptyQueue(),
    workedOffAt: 0,
    rows: { payments: 184_302, sessions: 9417, jobs: 402_118, audit_log: 71_540 },
    addedAt: {},
  }));

export function isLocked(host: Host, writes: boolean): boolean {
  const { lock } = databaseOf(host);
  return lock !== null && host.processes.has(lock.pid) && (writes || lock.mode === 'exclusive');
}

export function addRows({ world, host }: Placed, table: Table, count: number): void {
  const { rows, addedAt } = databaseOf(host);
  rows[table] += count;
  if (count > 0) addedAt[table] = world.now;
}

const failure = (message: Bytes): Problem => ({ status: 500, message });

/** The database has no process of its own, so the first client of each tick closes the last one. */
function queueOf({ world, host }: Member): WorkQueue {
  const database = databaseOf(host);
  if (database.workedOffAt < world.tickedAt) {
    workOff(database.queue, 1, WAITING_QUERIES, Math.min(60, (world.tickedAt - database.workedOffAt) / 1000));
    database.workedOffAt = world.tickedAt;
  }
  return database.queue;
}

/** Has `count` of a flow run a query, and gives how many did. One that its client gave up on still runs. */
export function query(
  self: Member<typeof DATABASE_SETTINGS>,
  flow: Flow,
  { ms, writes, adds }: Query,
  count = flow.alive,
): number {
  if (count === 0) return 0;
  const timeoutMs = self.config.db_timeout_ms;
  const queue = queueOf(self);
  if (!filesOf(self).peek(DATABASE_FILE)?.size) {
    flow.fail(failure(`sqlite: unable to open database file ${DATABASE_FILE}`), count);
    return 0;
  }
  if (isLocked(self.host, writes)) {
    flow.fail(failure(`sqlite: database is locked (${DATABASE_FILE}, waited ${timeoutMs} ms)`), count, timeoutMs);
    return 0;
  }
  offer(queue, count, ms);
  if (queue.waitMs + ms > timeoutMs) {
    flow.fail(failure(`sqlite: query timed out after ${timeoutMs} ms behind other queries`), count, timeoutMs);
    return 0;
  }
  flow.ms += ((queue.waitMs + ms) * count) / flow.alive;
  if (adds) addRows(self, adds, count);
  return count;
}
