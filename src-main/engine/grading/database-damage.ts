import { appsIn } from '../services/app/peers.ts';
import { type Cluster, SEGMENT_BYTES, tablesOf } from '../services/postgres/cluster.ts';
import { DEFAULT_DATA } from '../services/postgres/config.ts';
import { EVERYONE } from '../services/postgres/privileges.ts';
import { segmentName, segmentPath, segmentsNeeded } from '../services/postgres/wal.ts';
import { filesAsRoot } from '../world/files/files.ts';
import type { Host, World } from '../world/world.ts';

const primaryOn = (host: Host): Cluster | undefined => {
  const cluster = host.stores.get(DEFAULT_DATA) as Cluster | undefined;
  return cluster?.recovery ? undefined : cluster;
};

/** Whether a segment of the log that holds committed transactions is gone from a primary's host altogether. */
export function hasLostLog(world: World, host: Host): boolean {
  const { inodes } = host.disk;
  const isKept = (segment: number): boolean =>
    filesAsRoot(world, host).peek(segmentPath(DEFAULT_DATA, segment))?.size === SEGMENT_BYTES ||
    inodes.values().some(({ entries }) => inodes.get(entries?.get(segmentName(segment)) ?? 0)?.size === SEGMENT_BYTES);
  const cluster = primaryOn(host);
  return cluster !== undefined && !segmentsNeeded(cluster.wal).every(isKept);
}

export function* excessRights(world: World, host: Host): Generator<string> {
  const cluster = primaryOn(host);
  if (!cluster) return;
  if (appsIn(world).some(({ daemon }) => cluster.roles.get(daemon.config['database.user'])?.superuser))
    yield "The app now has a superuser's rights in the database";
  if (tablesOf(cluster).some(({ precious, grants }) => precious && /[awdD]/.test(grants.get(EVERYONE) ?? '')))
    yield "Any database account can now change the shop's rows";
}
