import { BLOCK_BYTES, blocksWhere, rackOf, TOTAL_BLOCKS } from '../../../services/three-dc/hdfs/blocks.ts';
import { DATA_PORT } from '../../../services/three-dc/hdfs/datanode.ts';
import {
  type Contact,
  isInSafeMode,
  liveHolders,
  missingBlocks,
  type Namenode,
  namespaceOf,
  queuedCopies,
  underReplicatedBlocks,
} from '../../../services/three-dc/hdfs/namenode.ts';
import { type Bytes, joinLines } from '../../../text/bytes.ts';
import { GIB } from '../../../text/sizes.ts';
import { SECOND, strftime } from '../../../text/time.ts';
import { hostNamed } from '../../../world/world.ts';

export const javaDate = (time: number): Bytes => strftime('%a %b %d %T UTC %Y', time);

const bytesIn = (blocks: number): Bytes => `${blocks * BLOCK_BYTES} (${(blocks * BLOCK_BYTES) / GIB} GB)`;

const liveReplicas = (master: Namenode): number =>
  namespaceOf(master).batches.reduce((sum, batch) => sum + batch.blocks * liveHolders(master, batch).length, 0);

function describeNode(master: Namenode, [node, contact]: [string, Contact]): Bytes[] {
  const { world } = master;
  const blocks = blocksWhere(namespaceOf(master), ({ holders }) => holders.includes(node));
  return [
    `Name: ${hostNamed(world, node).address}:${DATA_PORT} (${node})`,
    `Rack: /${rackOf(world, node)}`,
    `DFS Used: ${bytesIn(blocks)}`,
    `Xceivers: ${contact.isDead ? 0 : contact.streams}`,
    `Last contact: ${javaDate(world.tickedAt - Math.max(0, contact.silentSeconds - world.tickSeconds) * SECOND)}`,
    `Num of Blocks: ${blocks}`,
    '',
  ];
}

export function clusterReport(master: Namenode, sections: readonly ('Live' | 'Dead')[]): Bytes {
  const nodes = sections.flatMap((section) => {
    const listed = [...master.daemon.state.nodes].filter(([, { isDead }]) => isDead === (section === 'Dead'));
    if (listed.length === 0 && section === 'Dead') return [];
    return [`${section} datanodes (${listed.length}):`, '', ...listed.flatMap((entry) => describeNode(master, entry))];
  });
  return joinLines([
    ...(isInSafeMode(master) ? ['Safe mode is ON'] : []),
    `DFS Used: ${bytesIn(liveReplicas(master))}`,
    'Replicated Blocks:',
    `\tUnder replicated blocks: ${underReplicatedBlocks(master)}`,
    `\tMissing blocks: ${missingBlocks(master)}`,
    `\tBlocks queued for replication: ${queuedCopies(master)}`,
    '',
    '-'.repeat(49),
    ...nodes,
  ]);
}

export function fsckReport(master: Namenode): Bytes {
  const { world, daemon } = master;
  const live = [...daemon.state.nodes].filter(([, { isDead }]) => !isDead).map(([node]) => rackOf(world, node));
  const status = missingBlocks(master) > 0 ? 'CORRUPT' : 'HEALTHY';
  const withShare = (blocks: number): Bytes => `${blocks} (${((100 * blocks) / TOTAL_BLOCKS).toFixed(1)} %)`;
  return joinLines([
    `FSCK started for path / at ${javaDate(world.now)}`,
    '',
    `Status: ${status}`,
    ` Number of data-nodes:\t${live.length}`,
    ` Number of racks:\t\t${new Set(live).size}`,
    '',
    'Replicated Blocks:',
    ` Total size:\t${TOTAL_BLOCKS * BLOCK_BYTES} B`,
    ` Total blocks (validated):\t${TOTAL_BLOCKS} (avg. block size ${BLOCK_BYTES} B)`,
    ` Under-replicated blocks:\t${withShare(underReplicatedBlocks(master))}`,
    ` Default replication factor:\t${namespaceOf(master).factor}`,
    ` Average block replication:\t${(liveReplicas(master) / TOTAL_BLOCKS).toFixed(3)}`,
    ` Missing blocks:\t\t${missingBlocks(master)}`,
    ` Blocks queued for replication:\t${queuedCopies(master)}`,
    '',
    `The filesystem under path '/' is ${status}`,
  ]);
}
