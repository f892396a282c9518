import { SqlError } from '../../sql/model.ts';
import type { Bytes } from '../../text/bytes.ts';
import { SECOND } from '../../text/time.ts';
import { isNewPeriod } from '../../world/clock.ts';
import { type Catalogue, type Cluster, LARGEST_INTEGER, type Relation, tablesOf } from './cluster.ts';
import { logServer } from './log.ts';
import { settingOf } from './parameters.ts';
import { clusterOf, type Postgres } from './state.ts';

/** How many transactions short of wrapping around the server begins to warn, and stops giving out numbers. */
export const WARNING_MARGIN = 40_000_000;
export const STOP_MARGIN = 3_000_000;
const WHAT_ELSE =
  'You might also need to commit or roll back old prepared transactions, or drop stale replication slots.';

/** The oldest transaction that something still needs to tell from later ones. No row after it can be frozen. */
export const horizonOf = ({ nextXid, prepared }: Cluster): number =>
  Math.min(nextXid, ...prepared.map(({ xid }) => xid));

export function frozenXidOf(cluster: Cluster, { tables }: Catalogue): number {
  let oldest = tables.size === 0 ? horizonOf(cluster) : Infinity;
  for (const { frozenXid } of tables.values()) oldest = Math.min(oldest, frozenXid);
  return oldest;
}

/** The database that is nearest to wrapping around, and how many transactions it has left. */
export function nearestWraparound(cluster: Cluster): { database: Bytes; left: number } {
  const nearest = { database: '', left: Infinity };
  for (const [database, catalogue] of cluster.databases) {
    if (catalogue.tables.size === 0) continue;
    const left = frozenXidOf(cluster, catalogue) + LARGEST_INTEGER - cluster.nextXid;
    if (left < nearest.left) Object.assign(nearest, { database, left });
  }
  return nearest;
}

/** Why no transaction may write, if none may. */
export function wraparoundRefusal(cluster: Cluster): SqlError | undefined {
  const { database, left } = nearestWraparound(cluster);
  if (left > STOP_MARGIN) return undefined;
  return new SqlError(`database is not accepting commands to avoid wraparound data loss in database "${database}"`, {
    hint: `Stop the postmaster and vacuum that database in single-user mode.\n${WHAT_ELSE}`,
  });
}

/** Freezes as much as the horizon allows. Gives the warning of a vacuum that is held far back. */
export function freeze(server: Postgres, table: Relation): Bytes | undefined {
  const cluster = clusterOf(server);
  const horizon = horizonOf(cluster);
  table.frozenXid = Math.max(table.frozenXid, horizon);
  if (cluster.nextXid - horizon < Number(settingOf(server, undefined, 'autovacuum_freeze_max_age'))) return undefined;
  return `WARNING:  oldest xmin is far in the past\nHINT:  Close open transactions soon to avoid wraparound problems.\n${WHAT_ELSE}`;
}

/** The vacuum against wraparound, which runs even with autovacuum off. It takes one table each time that it wakes. */
export function vacuumIfDue(server: Postgres): void {
  const napMs = Number(settingOf(server, undefined, 'autovacuum_naptime')) * SECOND;
  if (!isNewPeriod(server.world, napMs)) return;
  const cluster = clusterOf(server);
  const mostAge = Number(settingOf(server, undefined, 'autovacuum_freeze_max_age'));
  const table = tablesOf(cluster).find(({ frozenXid }) => cluster.nextXid - frozenXid > mostAge);
  if (!table) return;
  const warning = freeze(server, table);
  if (warning) logServer(server, warning);
  const { database, left } = nearestWraparound(cluster);
  if (left < WARNING_MARGIN && left > STOP_MARGIN)
    logServer(
      server,
      `WARNING:  database "${database}" must be vacuumed within ${left} transactions\nHINT:  To avoid a database shutdown, execute a database-wide VACUUM in that database.\n${WHAT_ELSE}`,
    );
}
