import { MIB } from '../../../text/sizes.ts';
import { SECOND } from '../../../text/time.ts';
import { BYTES_PER_MEGABIT } from '../../../world/network/links.ts';
import { type Instance, report, type ServiceKind } from '../../service.ts';
import { stored } from '../../shop/role.ts';
import { openPort } from '../peers.ts';
import { type Batch, BLOCK_BYTES, batchOn, blocksWhere, firstNamespace, move, type Namespace } from './blocks.ts';
import {
  type HdfsConfig,
  loadHdfsSite,
  MAX_STREAMS,
  RECHECK_INTERVAL,
  type Reconfigurable,
  WORK_MULTIPLIER,
} from './settings.ts';

export const BLOCK_MEGABITS = BLOCK_BYTES / BYTES_PER_MEGABIT;
const NAME_DIRECTORY = '/data/hdfs/name';
const HEARTBEAT_SECONDS = 3;
/** After a start, datanodes get this long to report before their blocks count as lost. */
const STARTUP_SECONDS = 30;

/** What a datanode last said of itself. */
export interface Contact {
  silentSeconds: number;
  isDead: boolean;
  streams: number;
  /** A new limit for the balancer, which goes out with the next heartbeat. */
  balancerBytes: number | null;
}

/** Copies that have been queued for a datanode. They are made even if the missing replica comes back. */
export interface Copy {
  holders: readonly string[];
  source: string;
  target: string;
  blocks: number;
  /** Towards the next whole block. */
  megabits: number;
}

export interface NamenodeState extends Reconfigurable {
  nodes: Map<string, Contact>;
  queue: Copy[];
  startupSecondsLeft: number;
  isHeldInSafeMode: boolean;
}

export type Namenode = Instance<HdfsConfig, NamenodeState>;

export const namespaceOf = (self: Namenode): Namespace =>
  stored(self, NAME_DIRECTORY, () => firstNamespace(self.world, self.host.name));

export const isInSafeMode = ({ daemon: { state } }: Namenode): boolean =>
  state.isHeldInSafeMode || state.startupSecondsLeft > 0;

const isLive = (self: Namenode, node: string): boolean => self.daemon.state.nodes.get(node)?.isDead === false;

export const liveHolders = (self: Namenode, { holders }: Batch): string[] => holders.filter((n) => isLive(self, n));

export const missingBlocks = (self: Namenode): number =>
  blocksWhere(namespaceOf(self), (batch) => !batch.holders.some((node) => isLive(self, node)));

export function underReplicatedBlocks(self: Namenode): number {
  const namespace = namespaceOf(self);
  return blocksWhere(namespace, (batch) => liveHolders(self, batch).length < namespace.factor) - missingBlocks(self);
}

export const queuedCopies = ({ daemon }: Namenode): number =>
  daemon.state.queue.reduce((sum, { blocks }) => sum + blocks, 0);

function creditCopies(self: Namenode, copy: Copy, megabits: number): void {
  copy.megabits += megabits;
  const done = Math.min(copy.blocks, Math.floor(copy.megabits / BLOCK_MEGABITS));
  if (done === 0) return;
  const namespace = namespaceOf(self);
  const batch = batchOn(namespace, copy.holders);
  copy.megabits -= done * BLOCK_MEGABITS;
  copy.blocks -= done;
  if (batch) move(namespace, batch, Math.min(done, batch.blocks), [...batch.holders, copy.target]);
}

export interface Orders {
  copy?: { target: string; streams: number };
  balancerBytes: number | null;
}

/** Takes a datanode's heartbeat, with what it has copied since the last, and gives it its orders. */
export function heartbeat(self: Namenode, node: string, streams: number, copiedMegabits: number): Orders {
  const { config, state } = self.daemon;
  const balancerBytes = state.nodes.get(node)?.balancerBytes ?? null;
  if (!isLive(self, node)) report(self, `INFO net.NetworkTopology: Adding a new node: ${node}`);
  state.nodes.set(node, { silentSeconds: 0, isDead: false, streams, balancerBytes: null });
  const copy = state.queue.find(({ source, blocks }) => source === node && blocks > 0);
  if (copy) creditCopies(self, copy, copiedMegabits);
  if (!copy || isInSafeMode(self)) return { balancerBytes };
  return { balancerBytes, copy: { target: copy.target, streams: Math.min(copy.blocks, config[MAX_STREAMS]) } };
}

function watchDatanodes(self: Namenode, seconds: number): void {
  const { config, state } = self.daemon;
  const deadAfter = (2 * config[RECHECK_INTERVAL]) / SECOND + 10 * HEARTBEAT_SECONDS;
  for (const [node, contact] of state.nodes) {
    if (!contact.isDead && contact.silentSeconds > deadAfter) {
      contact.isDead = true;
      report(self, `WARN hdfs.StateChange: BLOCK* removeDeadDatanode: lost heartbeat from ${node}`, {
        priority: 'warning',
      });
    }
    contact.silentSeconds += seconds;
  }
}

function queueCopies(self: Namenode, batch: Batch, source: string): void {
  const { config, state } = self.daemon;
  if (state.queue.some(({ holders }) => holders.join() === batch.holders.join())) return;
  const live = [...state.nodes.keys()].filter((node) => isLive(self, node));
  const target = live.find((node) => !batch.holders.includes(node));
  if (target === undefined) return;
  const blocks = Math.min(batch.blocks, config[WORK_MULTIPLIER] * live.length);
  state.queue.push({ holders: batch.holders, source, target, blocks, megabits: 0 });
  report(self, `INFO BlockStateChange: BLOCK* ask ${source} to replicate ${blocks} blocks to ${target}`);
}

function keepFactor(self: Namenode): void {
  const { state } = self.daemon;
  const namespace = namespaceOf(self);
  state.queue = state.queue.filter((copy) => copy.blocks > 0 && isLive(self, copy.source) && isLive(self, copy.target));
  for (const batch of namespace.batches) {
    const live = liveHolders(self, batch);
    const [source] = live;
    if (source !== undefined && live.length < namespace.factor) queueCopies(self, batch, source);
    if (live.length <= namespace.factor) continue;
    const kept = batch.holders.filter((node) => node !== live.at(-1));
    move(namespace, batch, batch.blocks, kept);
  }
}

/** Knows where every block is, and has blocks copied when a datanode that held them goes silent. */
export const namenode: ServiceKind<HdfsConfig, NamenodeState> = {
  program: 'hdfs-namenode',
  load: loadHdfsSite,
  start(placed, config) {
    openPort(placed, config.namenode.port);
    placed.process.memoryBytes = 2100 * MIB;
    placed.process.cpu = 0.05;
    report(placed, `INFO namenode.NameNode: RPC up at ${config.namenode.name}:${config.namenode.port}`);
    return { nodes: new Map(), queue: [], startupSecondsLeft: STARTUP_SECONDS, isHeldInSafeMode: false };
  },
  tick(self, seconds) {
    const { state } = self.daemon;
    state.startupSecondsLeft = Math.max(0, state.startupSecondsLeft - seconds);
    watchDatanodes(self, seconds);
    if (!isInSafeMode(self)) keepFactor(self);
  },
  problem(self) {
    if (self.daemon.state.isHeldInSafeMode) return 'safe mode is on';
    return missingBlocks(self) > 0 ? 'blocks are missing' : undefined;
  },
  gauges: (self) => [
    { name: 'Under-replicated', value: underReplicatedBlocks(self), unit: 'blocks', limit: null },
    { name: 'Copies queued', value: queuedCopies(self), unit: 'blocks', limit: null },
  ],
};
