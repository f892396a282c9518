import type { Bytes } from '../../../text/bytes.ts';
import { copyData } from '../../../world/copy.ts';
import { sliceContent, textOf } from '../../../world/files/content.ts';
import type { Host, World } from '../../../world/world.ts';
import { filesOf } from '../../service.ts';
import { type Cluster, preciousRows, segmentOf, tablesOf } from '../cluster.ts';
import { DEFAULT_DATA } from '../config.ts';
import { clusterIn, clusterOf, type Postgres } from '../state.ts';

export const CONTROL_FILE = 'global/pg_control';
const NAMED_BACKUP = /^backup (\w+)\n/;
const NAME_BYTES = 64;

const shelfFor = (id: string): Bytes => `base backup ${id}`;

export const rowsIn = (cluster: Cluster): number => preciousRows(tablesOf(cluster));

/** Makes a standby's data the same as its source's. Most of the time only the applications' new rows differ. */
export function mirror(own: Cluster, source: Cluster): void {
  own.nextXid = source.nextXid;
  if (own.revision !== source.revision) {
    const { revision, roles, databases, nextOid, prepared } = source;
    Object.assign(own, copyData({ revision, roles, databases, nextOid, prepared }));
    return;
  }
  for (const [database, { tables }] of source.databases) {
    for (const [name, { lastId, growth, edits }] of tables) {
      const table = own.databases.get(database)?.tables.get(name);
      if (!table || (table.lastId === lastId && table.edits === edits)) continue;
      const lastPair = table.growth.length - 2;
      table.growth.splice(lastPair, 2, ...growth.slice(lastPair));
      Object.assign(table, { lastId, edits });
    }
  }
}

/** Keeps a copy of a server's data on a host. Gives the text of the control file that leads a server to it. */
export function shelveBackup(source: Postgres, host: Host, id: string): Bytes {
  const copy = copyData(clusterOf(source));
  const { wal } = copy;
  const lsn = copy.recovery?.replayLsn ?? wal.lsn;
  Object.assign(wal, { lsn, redoLsn: lsn, nextRedoLsn: lsn, oldest: segmentOf(lsn), newest: segmentOf(lsn) });
  const recovery = { replayLsn: lsn, source: source.host.name };
  const replayedAt = copy.recovery ? copy.replayedAt : source.world.now;
  host.stores.set(shelfFor(id), { ...copy, id, recovery, replayedAt, fork: null, slots: new Map() } satisfies Cluster);
  return `backup ${id}\n`;
}

/** The control file says whose data a directory holds, so directories can be swapped. False if that is another host's. */
export function adoptDirectory(server: Postgres): boolean {
  const { world, host, daemon } = server;
  const { dataDirectory } = daemon.config;
  const control = filesOf(server).peek(`${dataDirectory}/${CONTROL_FILE}`)?.content ?? [];
  const id = NAMED_BACKUP.exec(textOf(sliceContent(control, 0, NAME_BYTES)))?.[1] ?? '';
  const old = clusterOf(server);
  if (old.id === id) return true;
  const found = host.stores.get(shelfFor(id)) as Cluster | undefined;
  if (!found) return false;
  host.stores.delete(shelfFor(id));
  host.stores.set(shelfFor(old.id), old).set(dataDirectory, found);
  if (!old.recovery) world.tally.lostRows += Math.max(0, rowsIn(old) - rowsIn(found));
  return true;
}

/** Once a promoted standby and its source have both taken writes, one side's must be thrown away. */
export function strandedRows(world: World): number {
  let stranded = 0;
  for (const host of world.hosts.values()) {
    const cluster = host.stores.get(DEFAULT_DATA) as Cluster | undefined;
    const source = world.hosts.get(cluster?.fork?.source ?? '');
    if (!cluster?.fork || !source || source === host || clusterIn(source, DEFAULT_DATA).recovery) continue;
    stranded += Math.max(0, Math.min(rowsIn(cluster), rowsIn(clusterIn(source, DEFAULT_DATA))) - cluster.fork.rows);
  }
  return stranded;
}
