import type { Host, World } from '../world.ts';
import { filter, type Packet } from './firewall.ts';
import { hasCarrier, lossOf, type Network, queueMs } from './links.ts';
import { type Hop, type Walk, walkRoutes } from './routes.ts';

export const IP_FORWARD = 'net.ipv4.ip_forward';

/** What became of a packet in one direction. `hops` are those that it made, and `host` is where it ended. */
export interface Journey {
  hops: readonly Hop[];
  host: Host;
  end: Walk['end'] | 'dropped' | 'rejected';
}

export interface Quality {
  roundTripMs: number;
  /** The share of packets that get no answer, from 0 to 1. */
  loss: number;
}

/** Carries a packet along its routes, for as long as links have a carrier and hosts pass it on. */
export function travel(world: World, network: Network, from: Host, packet: Packet, count: number): Journey {
  const { hops, end } = walkRoutes(world, network, from, packet.destination);
  let host = from;
  let made = 0;
  const stop = (reason: Journey['end']): Journey => ({ hops: hops.slice(0, made), host, end: reason });
  for (const hop of hops) {
    if (!hasCarrier(hop.link)) return stop('no-neighbour');
    host = hop.host;
    if (++made === hops.length && end === 'arrived') break;
    if (host.sysctl.get(IP_FORWARD) !== '1') return stop('dropped');
    const chain = host.firewall.FORWARD;
    // Few routers have a rule, and only a rule looks at the packet.
    const verdict = filter(chain, chain.rules.length > 0 ? { ...packet, interface: hop.far.device } : packet, count);
    if (verdict !== 'ACCEPT') return stop(verdict === 'DROP' ? 'dropped' : 'rejected');
  }
  return { hops, host, end };
}

/** Sends an answer or an ICMP error from where a packet ended. The way back has routes of its own, and may not exist. */
export function answer(
  world: World,
  network: Network,
  { hops, host }: Pick<Journey, 'hops' | 'host'>,
  packet: Packet,
  count: number,
): Quality | undefined {
  const { protocol, source: destination, destination: source } = packet;
  const reply: Packet = { protocol, source, destination, port: 0, interface: packet.interface, isReply: true };
  const back = travel(world, network, host, reply, count);
  if (back.end !== 'arrived') return undefined;
  let roundTripMs = 0;
  let surviving = 1;
  for (const { link, near } of hops.concat(back.hops)) {
    roundTripMs += link.latencyMs / 2 + queueMs(link, near);
    surviving *= 1 - lossOf(link, near);
  }
  return { roundTripMs, loss: 1 - surviving };
}
