import { SECOND } from '../../text/time.ts';
import { countAttempts } from '../../world/network/churn.ts';
import type { Connection, Origin } from '../../world/network/connect.ts';
import type { World } from '../../world/world.ts';
import { portion, type Reply, type Target } from './http.ts';

/** What it cost to open a connection for each request. */
export interface Opening {
  lost: Reply[];
  /** How many got through, and how long they waited on average. */
  count: number;
  ms: number;
}

/** A first packet that gets no answer is sent again after 1, 3, 7, 15 seconds and so on. */
function retransmit(droppedShare: number, patienceMs: number): { lostShare: number; meanMs: number } {
  let [lostShare, totalMs] = [1, 0];
  for (let sentAt = 0; sentAt < patienceMs; sentAt = 2 * sentAt + SECOND) {
    totalMs += lostShare * (1 - droppedShare) * sentAt;
    lostShare *= droppedShare;
  }
  return { lostShare, meanMs: lostShare < 1 ? totalMs / (1 - lostShare) : 0 };
}

/** Takes a local port, and a place in both hosts' tables, for each request. Undefined if none was hindered. */
export function openConnections(
  world: World,
  from: Origin,
  { host, source, address }: Connection,
  { port, connections, timeoutMs, connectMs = timeoutMs }: Target,
  count: number,
): Opening | undefined {
  const client = typeof from === 'string' ? undefined : from;
  if (client === host || connections === 'kept') return undefined;
  if (connections !== 'one each' && !host.churn && !client?.churn) return undefined;
  const starvedShare = client ? countAttempts(client, source, address, port, count).starvedShare : 0;
  const starved = portion(world, count, starvedShare, `ports ${address}`);
  countAttempts(host, source, address, port, count - starved);
  const droppedShare = 1 - (1 - (client?.churn?.droppedShare ?? 0)) * (1 - (host.churn?.droppedShare ?? 0));
  if (starved === 0 && droppedShare === 0) return undefined;
  const { lostShare, meanMs } = retransmit(droppedShare, connectMs);
  const dropped = portion(world, count - starved, lostShare, `tracking ${address}`);
  const lost: Reply[] = [
    { count: starved, ms: 0, failure: 'no-port' },
    { count: dropped, ms: connectMs, failure: 'timeout' },
  ];
  return { lost: lost.filter((reply) => reply.count > 0), count: count - starved - dropped, ms: meanMs };
}
