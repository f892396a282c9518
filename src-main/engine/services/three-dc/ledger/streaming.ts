import { offer } from '../../../world/network/bandwidth.ts';
import { BYTES_PER_MEGABIT } from '../../../world/network/links.ts';
import { WAL_BYTES_PER_ROW } from '../../postgres/cluster.ts';
import { postgres } from '../../postgres/postgres.ts';
import { dial } from '../peers.ts';
import { countOnlyIn } from './lineage.ts';
import { type Patroni, type Remark, say, serverOf } from './member.ts';
import { clusterOn, mirror, papersOf, rewind } from './replica.ts';

const CATCH_UP_MBPS = 200;

export const bytesBehind = (self: Patroni, leader: Patroni): number =>
  Math.max(0, countOnlyIn(papersOf(leader), papersOf(self)) * WAL_BYTES_PER_ROW - self.daemon.state.receivedBytes);

/** The log crosses the network as a bulk flow, and is replayed once all of it has come. */
function receive(self: Patroni, leader: Patroni, port: number, seconds: number): void {
  const { world, host, daemon } = self;
  const wanted = Math.min(CATCH_UP_MBPS, bytesBehind(self, leader) / BYTES_PER_MEGABIT / seconds);
  const mbps = offer(world, leader.host, { address: host.address, port }, wanted);
  daemon.state.receivedBytes += Math.ceil(mbps * seconds * BYTES_PER_MEGABIT);
  const lagBytes = bytesBehind(self, leader);
  const sentBytes = papersOf(leader).lastId * WAL_BYTES_PER_ROW - lagBytes;
  clusterOn(leader).standby = { name: daemon.config.name, address: host.address, sentBytes, heardAt: world.now };
  if (lagBytes > 0) return;
  daemon.state.receivedBytes = 0;
  mirror(self, leader);
}

/** A replica's tick, while it can hear the leader. */
export function follow(self: Patroni, leader: Patroni, seconds: number): Remark {
  const { config, state } = self.daemon;
  const { name } = leader.daemon.config;
  const port = serverOf(leader)?.daemon.config.port ?? 0;
  const upstream = dial(postgres, self, { name: leader.host.address, port });
  if (typeof upstream === 'string') return `WARNING: could not connect to the leader ${name}: ${upstream}`;
  const own = countOnlyIn(papersOf(self), papersOf(leader));
  if (own > 0 && (!config.postgresql?.use_pg_rewind || papersOf(self).isPaused)) {
    state.stream = 'diverged';
    return `WARNING: cannot follow ${name}: my timeline forked from it, and has ${own} writes of its own`;
  }
  if (own > 0) say(self, `WARNING: running pg_rewind from ${name}: ${rewind(self, leader)} writes discarded`);
  state.stream = 'streaming';
  receive(self, leader, port, seconds);
  return `INFO: no action. I am (${config.name}), a secondary, and following a leader (${name})`;
}
