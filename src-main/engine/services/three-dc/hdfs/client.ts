import { callMeter, meterFor, record } from '../../../world/meters.ts';
import { serviceNameOf } from '../../service.ts';
import type { Flow } from '../../shop/flow.ts';
import { type Member, unavailable } from '../../shop/role.ts';
import type { Address } from '../../shop/settings.ts';
import { portion } from '../../traffic/http.ts';
import { dial } from '../peers.ts';
import { rackOf } from './blocks.ts';
import { type Datanode, dataAddress, datanode } from './datanode.ts';
import { liveHolders, type Namenode, namenode, namespaceOf } from './namenode.ts';

const FILE_MEGABITS = 64;
const IDLE_READ_MS = 8;
/** Keeps the wait for a disk that is never idle at four seconds. */
const BUSIEST = 0.998;

type Replica = Datanode & { roundTripMs: number };

/** How many blocks the client would read from each datanode: one in its own rack if it can. Undefined stands for none. */
function sourcesFor(self: Member, master: Namenode): Map<Replica | undefined, number> {
  const { world } = self;
  const rack = rackOf(world, self.host.name);
  const dialled = new Map<string, Replica | undefined>();
  const answers = (node: string): boolean => {
    const replica = dialled.has(node) ? dialled.get(node) : dial(datanode, self, dataAddress(world, node));
    dialled.set(node, typeof replica === 'string' ? undefined : replica);
    return typeof replica === 'object';
  };
  const sources = new Map<Replica | undefined, number>();
  for (const batch of namespaceOf(master).batches) {
    const live = liveHolders(master, batch);
    const source = dialled.get(live.find((n) => rackOf(world, n) === rack && answers(n)) ?? live.find(answers) ?? '');
    sources.set(source, (sources.get(source) ?? 0) + batch.blocks);
  }
  return sources;
}

/** Gives the time that the reads took, summed over those that succeeded. */
function readFrom(self: Member, flow: Flow, replica: Replica, count: number): number {
  const { state } = replica.daemon;
  const { address } = self.host;
  const limitMs = self.config.timeout_ms;
  const ms = replica.roundTripMs + IDLE_READ_MS / (1 - Math.min(state.diskBusy, BUSIEST));
  record(meterFor(self.world, serviceNameOf(replica)), count, Math.min(ms, limitMs), ms >= limitMs);
  if (ms >= limitMs) {
    flow.fail({ status: 504, message: `hdfs: read from datanode ${replica.host.name} timed out` }, count, limitMs);
    return 0;
  }
  state.readMegabits.set(address, (state.readMegabits.get(address) ?? 0) + count * FILE_MEGABITS);
  return count * ms;
}

/** Has each request of the flow read a file: its place from the namenode, and then its block from a datanode. */
export function readFiles(self: Member, flow: Flow, at: Address): void {
  const { world, config } = self;
  if (flow.alive === 0) return;
  const master = dial(namenode, self, at);
  const isLost = typeof master === 'string';
  const ms = isLost ? config.timeout_ms : master.roundTripMs;
  record(meterFor(world, callMeter(serviceNameOf(self), 'namenode')), flow.alive, ms, isLost);
  if (isLost) {
    flow.fail(unavailable(`hdfs: namenode ${at.name}:${at.port}: ${master}`), flow.alive, ms);
    return;
  }
  record(meterFor(world, serviceNameOf(master)), flow.alive, ms, false);
  flow.ms += ms;
  const sources = sourcesFor(self, master);
  let blocksLeft = [...sources.values()].reduce((sum, blocks) => sum + blocks, 0);
  let readsLeft = flow.alive;
  let spentMs = 0;
  for (const [replica, blocks] of sources) {
    const count = portion(world, readsLeft, blocks / blocksLeft, `blocks ${blocksLeft}`);
    readsLeft -= count;
    blocksLeft -= blocks;
    if (!replica) flow.fail(unavailable('hdfs: could not obtain block: no live node has it'), count);
    else if (count > 0) spentMs += readFrom(self, flow, replica, count);
  }
  flow.ms += spentMs / Math.max(1, flow.alive);
}
