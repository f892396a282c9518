import { KIB, MIB } from '../../../text/sizes.ts';
import { MINUTE, SECOND } from '../../../text/time.ts';
import { isNewPeriod } from '../../../world/clock.ts';
import { offer } from '../../../world/network/bandwidth.ts';
import { BYTES_PER_MEGABIT } from '../../../world/network/links.ts';
import { hostNamed, type World } from '../../../world/world.ts';
import { type Instance, report, type ServiceKind } from '../../service.ts';
import type { Address } from '../../shop/settings.ts';
import { hail, openPort } from '../peers.ts';
import { BLOCK_MEGABITS, heartbeat, namenode } from './namenode.ts';
import { type HdfsConfig, loadHdfsSite, type Reconfigurable, TRANSFER_BANDWIDTH } from './settings.ts';

export const DATA_PORT = 9866;
const IPC_PORT = 9867;
const STREAM_MBPS = 50;
const DISK_MBPS = 2500;
/** The share of the disk's time that goes on seeking for each stream, however slowly it flows. */
const SEEK_SHARE = 0.02;
const SATURATED = 0.9;

export interface DatanodeState extends Reconfigurable {
  /** The copies in flight. Without word from the namenode, it finishes them. */
  copy: { target: string; streams: number; megabitsLeft: number } | null;
  unreportedMegabits: number;
  /** In this tick: what clients have read, by their address, and what other datanodes have sent. */
  readMegabits: Map<string, number>;
  incomingMbps: number;
  /** From 0 to 1. */
  diskBusy: number;
  isHeard: boolean;
  balancerBytes: number;
}

export type Datanode = Instance<HdfsConfig, DatanodeState>;

export const dataAddress = (world: World, node: string): Address => ({
  name: hostNamed(world, node).address,
  port: DATA_PORT,
});

const limitMbps = ({ daemon }: Datanode): number => daemon.config[TRANSFER_BANDWIDTH] / BYTES_PER_MEGABIT || Infinity;

/** How many of the streams that it is told to run its own limit leaves room for. */
export const allowedStreams = (self: Datanode, ordered: number): number =>
  Math.min(ordered, Math.ceil(limitMbps(self) / STREAM_MBPS));

function takeOrders(self: Datanode): void {
  const { config, state } = self.daemon;
  const master = hail(namenode, self, config.namenode);
  state.isHeard = master !== undefined;
  if (!master) {
    const message = `WARN ipc.Client: Retrying connect to server: ${config.namenode.name}:${config.namenode.port}`;
    if (isNewPeriod(self.world, MINUTE)) report(self, message, { priority: 'warning' });
    return;
  }
  const { copy, balancerBytes } = heartbeat(master, self.host.name, state.copy?.streams ?? 0, state.unreportedMegabits);
  const streams = allowedStreams(self, copy?.streams ?? 0);
  state.copy = copy ? { target: copy.target, streams, megabitsLeft: streams * BLOCK_MEGABITS } : null;
  state.unreportedMegabits = 0;
  state.balancerBytes = balancerBytes ?? state.balancerBytes;
}

/** Gives the megabits a second that arrived. */
function sendCopies(self: Datanode, seconds: number): number {
  const { world, host, daemon } = self;
  const { copy } = daemon.state;
  const target = copy && hail(datanode, self, dataAddress(world, copy.target));
  if (!copy || !target) return 0;
  const wanted = Math.min(copy.streams * STREAM_MBPS, limitMbps(self), DISK_MBPS);
  const mbps = offer(world, host, { address: target.host.address, port: DATA_PORT }, wanted);
  target.daemon.state.incomingMbps += mbps;
  daemon.state.unreportedMegabits += mbps * seconds;
  copy.megabitsLeft -= mbps * seconds;
  if (copy.megabitsLeft <= 0) daemon.state.copy = null;
  return mbps;
}

function sendReads({ world, host, daemon: { state } }: Datanode, seconds: number): number {
  let total = 0;
  for (const [address, megabits] of state.readMegabits) {
    // These are answers on connections that the clients opened, which the firewall knows by this port.
    if (address !== host.address) offer(world, host, { address, port: DATA_PORT }, megabits / seconds);
    total += megabits / seconds;
  }
  state.readMegabits.clear();
  return total;
}

function useDisk({ host, process, daemon: { state } }: Datanode, readMbps: number, seconds: number): void {
  const inKib = (mbps: number): number => (mbps * seconds * BYTES_PER_MEGABIT) / KIB;
  state.diskBusy = Math.min(1, (readMbps + state.incomingMbps) / DISK_MBPS + (state.copy?.streams ?? 0) * SEEK_SHARE);
  process.cpu = 0.02 + state.diskBusy;
  host.dataDisk ??= { busyMs: 0, readKib: 0, writtenKib: 0 };
  host.dataDisk.busyMs += state.diskBusy * seconds * SECOND;
  host.dataDisk.readKib += inKib(readMbps);
  host.dataDisk.writtenKib += inKib(state.incomingMbps);
  state.incomingMbps = 0;
}

/** Holds blocks, and serves clients and copies to other datanodes from one disk. */
export const datanode: ServiceKind<HdfsConfig, DatanodeState> = {
  program: 'hdfs-datanode',
  load: loadHdfsSite,
  start(placed) {
    for (const port of [DATA_PORT, IPC_PORT]) openPort(placed, port);
    placed.process.memoryBytes = 1100 * MIB;
    report(placed, `INFO datanode.DataNode: Opened streaming server at /0.0.0.0:${DATA_PORT}`);
    const idle = { copy: null, unreportedMegabits: 0, incomingMbps: 0, diskBusy: 0 };
    return { ...idle, readMegabits: new Map(), isHeard: true, balancerBytes: 100 * MIB };
  },
  tick(self, seconds) {
    const { state } = self.daemon;
    takeOrders(self);
    useDisk(self, sendReads(self, seconds) + sendCopies(self, seconds), seconds);
    const streams = state.copy?.streams ?? 0;
    if (state.diskBusy < SATURATED || !isNewPeriod(self.world, MINUTE)) return;
    const message = `WARN datanode.DataNode: Slow disk: ${streams} block transfers to ${state.copy?.target ?? 'none'} are running`;
    report(self, message, { priority: 'warning' });
  },
  saturation: ({ daemon }) => daemon.state.diskBusy,
  problem({ daemon: { state } }) {
    if (!state.isHeard) return 'no contact with the namenode';
    return state.diskBusy >= SATURATED ? 'the disk is saturated' : undefined;
  },
  gauges: ({ daemon }) => [{ name: 'Disk I/O', value: Math.round(daemon.state.diskBusy * 100), unit: '%', limit: 100 }],
};
