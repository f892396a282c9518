import type { Process } from '../processes.ts';
import type { Host, World } from '../world.ts';
import { isLoopback, LOOPBACK } from './addresses.ts';
import { filter, type Packet } from './firewall.ts';
import { answer, type Quality, travel } from './journey.ts';
import type { Network } from './links.ts';
import { type NameFailure, resolveName } from './names.ts';
import { type Hop, walkRoutes } from './routes.ts';
import { type Listener, listenerAt } from './sockets.ts';

const LAN_ROUND_TRIP_MS = 0.4;
const LOOPBACK_ROUND_TRIP_MS = 0.04;
/** With this much loss TCP gets nowhere. With less, it waits to send some packets of each exchange again. */
const STALLING_LOSS = 0.5;
const RETRANSMIT_MS = 200;
const PACKETS_PER_EXCHANGE = 4;
const NO_HOPS: readonly Hop[] = Object.freeze([]);

/** A host of the fleet, or the address of someone outside it. */
export type Origin = Host | string;

export type ConnectFailure = NameFailure | 'refused' | 'timeout' | 'unreachable';

export interface Path extends Quality {
  host: Host;
  /** The address that the far end sees. */
  source: string;
  /** The links on the way there. */
  hops: readonly Hop[];
}

export interface Connection extends Path {
  address: string;
  listener: Listener;
  process: Process;
}

export type Target = Pick<Packet, 'protocol' | 'destination' | 'port'>;

/** Spelt out, since adding fields to a spread object is many times slower, and all traffic comes this way. */
function packetTo({ protocol, destination, port }: Target, source: string, device: string): Packet {
  return { protocol, source, destination, port, interface: device };
}

function hostAt(world: World, address: string): Host | undefined {
  for (const host of world.hosts.values()) if (host.address === address) return host;
  return undefined;
}

function reachByRoutes(
  world: World,
  network: Network,
  from: Host,
  target: Target,
  count: number,
): Path | ConnectFailure {
  const { source, hops: planned } = walkRoutes(world, network, from, target.destination);
  const packet = packetTo(target, source, planned[0]?.near.device ?? 'lo');
  let verdict = filter(from.firewall.OUTPUT, packet, count);
  if (verdict !== 'ACCEPT') return verdict === 'DROP' ? 'timeout' : 'refused';
  const journey = travel(world, network, from, packet, count);
  const { host, hops, end } = journey;
  if (end === 'arrived')
    verdict = filter(host.firewall.INPUT, packetTo(target, source, hops.at(-1)?.far.device ?? 'lo'), count);
  const isSilent = verdict === 'DROP' || end === 'dropped' || (end === 'blackhole' && host !== from);
  const quality = isSilent ? undefined : answer(world, network, journey, packet, count);
  if (!quality) return 'timeout';
  if (verdict === 'REJECT' || end === 'rejected') return 'refused';
  if (end !== 'arrived') return 'unreachable';
  return { host, source, hops, loss: quality.loss, roundTripMs: quality.roundTripMs || LOOPBACK_ROUND_TRIP_MS };
}

/** Takes a packet through routing and both firewalls to the host that has the address. */
export function reach(world: World, from: Origin, target: Target, count = 1): Path | ConnectFailure {
  const sender = typeof from === 'string' ? undefined : from;
  const toLoopback = isLoopback(target.destination);
  // Those outside the fleet come in by each host's own uplink, and use no link.
  if (world.network && sender && !toLoopback) return reachByRoutes(world, world.network, sender, target, count);
  const host = toLoopback ? sender : hostAt(world, target.destination);
  const isLocal = host !== undefined && host === sender;
  const ownAddress = typeof from === 'string' ? from : from.address;
  const source = toLoopback ? LOOPBACK : ownAddress;
  const packet = packetTo(target, source, isLocal ? 'lo' : 'eth0');
  let verdict = sender ? filter(sender.firewall.OUTPUT, packet, count) : 'ACCEPT';
  if (verdict === 'ACCEPT' && host) verdict = filter(host.firewall.INPUT, packet, count);
  if (verdict !== 'ACCEPT') return verdict === 'DROP' ? 'timeout' : 'refused';
  if (!host) return 'unreachable';
  const oneWay = isLocal ? 1 : (1 - (host.badCable?.loss ?? 0)) * (1 - (sender?.badCable?.loss ?? 0));
  return {
    host,
    source,
    hops: NO_HOPS,
    loss: 1 - oneWay * oneWay,
    roundTripMs: isLocal ? LOOPBACK_ROUND_TRIP_MS : LAN_ROUND_TRIP_MS,
  };
}

/** Whether a connection that is already open still works. The firewalls at its ends judge only new ones. */
export function stillCarries(world: World, from: Host, { source, address, listener }: Connection): boolean {
  const { network } = world;
  if (!network || isLoopback(address)) return true;
  const packet: Packet = {
    protocol: 'tcp',
    source,
    destination: address,
    port: listener.port,
    interface: '',
    isReply: true,
  };
  const journey = travel(world, network, from, packet, 0);
  return journey.end === 'arrived' && (answer(world, network, journey, packet, 0)?.loss ?? 1) < STALLING_LOSS;
}

/** Opens a TCP connection. `curl`, `psql`, services and customers all take this one path. */
export function connect(
  world: World,
  from: Origin,
  name: string,
  port: number,
  count = 1,
): Connection | ConnectFailure {
  const resolved =
    typeof from === 'string' ? { address: world.fleet.dns.records.get(name) ?? name } : resolveName(world, from, name);
  if (typeof resolved === 'string') return resolved;
  const address = resolved.address === '0.0.0.0' ? LOOPBACK : resolved.address;
  const path = reach(world, from, { protocol: 'tcp', destination: address, port }, count);
  if (typeof path === 'string') return path;
  const { host, source, hops, loss } = path;
  if (loss >= STALLING_LOSS) return 'timeout';
  const roundTripMs = path.roundTripMs + (PACKETS_PER_EXCHANGE * RETRANSMIT_MS * loss) / (1 - loss);
  const listener = listenerAt(host, { address, port });
  const process = listener && host.processes.get(listener.pid);
  return listener && process ? { host, source, hops, loss, roundTripMs, address, listener, process } : 'refused';
}
