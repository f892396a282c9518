import type { Bytes } from '../../text/bytes.ts';
import { SECOND } from '../../text/time.ts';
import { offer, workOff } from '../work-queue.ts';
import { type Index, liveRows, type Relation } from './cluster.ts';
import { IDLE_BACKEND_CPU } from './sessions.ts';
import type { Postgres, Session } from './state.ts';

const SCANNED_ROWS_PER_MS = 10_000;

/** How long one core takes to read a whole table. Index builds and rewrites are so many times that. */
export const scanMs = (table: Relation): number => Math.ceil((liveRows(table) + table.dead) / SCANNED_ROWS_PER_MS);

export const indexOn = ({ indexes }: Relation, column: Bytes): Index | undefined =>
  indexes.find(({ columns, isInvalid }) => columns[0] === column && !isInvalid);

/** Spreads `count` scans of `ms` each over a pool's connections, and gives the sessions that they keep busy. */
export function startScans(
  { world, daemon }: Postgres,
  idle: readonly Session[],
  count: number,
  ms: number,
): Session[] {
  const { scans } = daemon.state;
  const tickMs = world.tickSeconds * SECOND;
  offer(scans, count, ms);
  const busy = idle.slice(0, Math.round((count * (ms + scans.waitMs)) / Math.max(1, tickMs)));
  for (const session of busy) session.scansUntil = world.now + 2 * tickMs;
  return busy;
}

export const isScanning = ({ world }: Postgres, { scansUntil = 0 }: Session): boolean => scansUntil > world.now;

/** Scans share the cores, and no more can wait than there are connections. */
export function workOffScans(server: Postgres, seconds: number): void {
  const { host, daemon } = server;
  const { scans, sessions } = daemon.state;
  if (scans.arrivals === 0 && scans.utilisation === 0) return;
  workOff(scans, host.cores, sessions.length, seconds);
  const busy = sessions.filter((session) => isScanning(server, session));
  for (const session of sessions) {
    const backend = host.processes.get(session.pid);
    if (backend)
      backend.cpu = busy.includes(session)
        ? Math.min(1, (scans.utilisation * host.cores) / busy.length)
        : IDLE_BACKEND_CPU;
  }
}
