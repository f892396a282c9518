import type { Process } from '../processes.ts';
import type { Host, World } from '../world.ts';
import { isLoopback, LOOPBACK } from './addresses.ts';
import { filter, type Packet } from './firewall.ts';
import { type NameFailure, resolveName } from './names.ts';
import { type Listener, listenerAt } from './sockets.ts';

const LAN_ROUND_TRIP_MS = 0.4;
const LOOPBACK_ROUND_TRIP_MS = 0.04;

/** A host of the fleet, or the address of someone outside it. */
export type Origin = Host | string;

export type ConnectFailure = NameFailure | 'refused' | 'timeout' | 'unreachable';

export interface Path {
  host: Host;
  /** The address that the far end sees. */
  source: string;
  roundTripMs: number;
}

export interface Connection extends Path {
  address: string;
  listener: Listener;
  process: Process;
}

/** Takes a packet through routing and both firewalls to the host that has the address. */
export function reach(
  world: World,
  from: Origin,
  target: Pick<Packet, 'protocol' | 'destination' | 'port'>,
  count = 1,
): Path | ConnectFailure {
  const sender = typeof from === 'string' ? undefined : from;
  const toLoopback = isLoopback(target.destination);
  const host = toLoopback ? sender : [...world.hosts.values()].find(({ address }) => address === target.destination);
  const isLocal = host !== undefined && host === sender;
  const ownAddress = typeof from === 'string' ? from : from.address;
  const source = toLoopback ? LOOPBACK : ownAddress;
  const packet: Packet = { ...target, source, interface: isLocal ? 'lo' : 'eth0' };
  let verdict = sender ? filter(sender.firewall.OUTPUT, packet, count) : 'ACCEPT';
  if (verdict === 'ACCEPT' && host) verdict = filter(host.firewall.INPUT, packet, count);
  if (verdict !== 'ACCEPT') return verdict === 'DROP' ? 'timeout' : 'refused';
  if (!host) return 'unreachable';
  return { host, source, roundTripMs: isLocal ? LOOPBACK_ROUND_TRIP_MS : LAN_ROUND_TRIP_MS };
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
  const listener = listenerAt(path.host, { address, port });
  const process = listener && path.host.processes.get(listener.pid);
  return listener && process ? { ...path, address, listener, process } : 'refused';
}
