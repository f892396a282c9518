import type { Proc } from '../../kernel/proc.ts';
import { SECOND } from '../../text/time.ts';
import { inNetwork, LOOPBACK, networkBase } from '../../world/network/addresses.ts';
import { type ConnectFailure, reach } from '../../world/network/connect.ts';
import type { Host, World } from '../../world/world.ts';

/** Where people log in from. */
export const BASTION = '10.0.0.9';
export const SUBNET_BITS = 24;
const ROUTED_ROUND_TRIP_MS = 0.5;
const PACKETS_PER_REQUEST = 6;

export interface Interface {
  index: number;
  name: string;
  isLoopback: boolean;
  address: string;
  bits: number;
  mtu: number;
  mac: string;
  received: Traffic;
  sent: Traffic;
}

export interface Traffic {
  packets: number;
  bytes: number;
}

const withLastPart = (address: string, part: number): string => address.replace(/\d+$/, String(part));

export const gatewayOf = (host: Host): string => withLastPart(host.address, 1);
export const broadcastOf = (host: Host): string => withLastPart(host.address, 255);
export const subnetOf = (host: Host): string => networkBase(host.address, SUBNET_BITS);
export const maskOf = (bits: number): string => networkBase('255.255.255.255', bits);
export const isNeighbour = (host: Host, address: string): boolean =>
  inNetwork(address, `${host.address}/${SUBNET_BITS}`);

export function macOf(address: string): string {
  return ['42', '01', ...address.split('.').map((part) => Number(part).toString(16).padStart(2, '0'))].join(':');
}

/** Packets are not simulated one by one, so the counters are what the fleet's usual traffic comes to since boot. */
export function interfacesOf(world: World, host: Host): Interface[] {
  const packets = Math.floor(
    ((world.now - host.bootedAt) / SECOND) * world.fleet.traffic.perSecond * PACKETS_PER_REQUEST,
  );
  const inside = { packets: 2 * packets, bytes: 2 * packets * 203 };
  return [
    {
      index: 1,
      name: 'lo',
      isLoopback: true,
      address: LOOPBACK,
      bits: 8,
      mtu: 65_536,
      mac: '00:00:00:00:00:00',
      received: inside,
      sent: inside,
    },
    {
      index: 2,
      name: 'eth0',
      isLoopback: false,
      address: host.address,
      bits: SUBNET_BITS,
      mtu: 1500,
      mac: macOf(host.address),
      received: { packets, bytes: packets * 131 },
      sent: { packets, bytes: packets * 187 },
    },
  ];
}

/** One echo request. Besides the fleet's hosts, the machines that they depend on answer; there is no way out. */
export function echo({ world, host }: Proc, address: string): { roundTripMs: number } | ConnectFailure {
  const path = reach(world, host, { protocol: 'icmp', destination: address, port: 0 });
  const others = [gatewayOf(host), world.fleet.dns.server, world.fleet.traffic.through, BASTION];
  return path === 'unreachable' && others.includes(address) ? { roundTripMs: ROUTED_ROUND_TRIP_MS } : path;
}
