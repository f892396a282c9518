import { GIB } from '../../../text/sizes.ts';
import type { World } from '../../../world/world.ts';

export const TOTAL_BLOCKS = 1000;
export const BLOCK_BYTES = GIB;
const USUAL_FACTOR = 3;
/** The share of blocks whose third replica is in the first of the other datacenters. */
const FIRST_RACK_SHARE = 0.4;

/** Blocks are counted, not kept: those that lie on the same hosts are one batch. Copies are read from the first. */
export interface Batch {
  holders: readonly string[];
  blocks: number;
}

/** What the namenode keeps on disk. */
export interface Namespace {
  factor: number;
  batches: Batch[];
}

export const rackOf = (world: World, host: string): string => world.fleet.hosts.get(host)?.group ?? 'default-rack';

/** HDFS's own placement: two replicas in the rack where the files were written, and one in another. */
export function firstNamespace(world: World, namenodeHost: string): Namespace {
  const nodes = [...world.fleet.services.values()].filter(({ unit }) => unit === 'datanode').map(({ host }) => host);
  const home = nodes.filter((node) => rackOf(world, node) === rackOf(world, namenodeHost));
  const away = nodes.filter((node) => !home.includes(node));
  const batches = away.flatMap((third, index) => {
    const share = index === 0 ? FIRST_RACK_SHARE : (1 - FIRST_RACK_SHARE) / (away.length - 1);
    return [home, home.toReversed()].map((pair) => ({
      holders: [...pair, third],
      blocks: Math.round((TOTAL_BLOCKS * share) / 2),
    }));
  });
  return { factor: USUAL_FACTOR, batches };
}

export const batchOn = ({ batches }: Namespace, holders: readonly string[]): Batch | undefined =>
  batches.find((batch) => batch.holders.length === holders.length && batch.holders.every((h, at) => h === holders[at]));

/** Records that some of a batch's blocks now lie on other hosts. */
export function move(namespace: Namespace, from: Batch, blocks: number, holders: readonly string[]): void {
  if (blocks === 0) return;
  const to = batchOn(namespace, holders);
  from.blocks -= blocks;
  if (to) to.blocks += blocks;
  else namespace.batches.push({ holders, blocks });
  namespace.batches = namespace.batches.filter((batch) => batch.blocks > 0);
}

export const blocksWhere = ({ batches }: Namespace, matches: (batch: Batch) => boolean): number =>
  batches.reduce((sum, batch) => sum + (matches(batch) ? batch.blocks : 0), 0);
