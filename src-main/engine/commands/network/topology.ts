import { DAY, SECOND } from '../../text/time.ts';
import { asNumber, inNetwork, LINK_BITS, LOOPBACK, networkBase } from '../../world/network/addresses.ts';
import { type Attachment, attachmentsOf, hasCarrier, type Port } from '../../world/network/links.ts';
import { prefixLength, type Route, routingTable } from '../../world/network/routes.ts';
import type { Host, World } from '../../world/world.ts';

const SUBNET_BITS = 24;
const MTU = 1500;
const PACKETS_PER_REQUEST = 6;

export interface Interface {
  index: number;
  name: string;
  isLoopback: boolean;
  address: string;
  bits: number;
  state: 'up' | 'no-carrier' | 'down';
  qdisc: 'noqueue' | 'fq_codel' | 'tbf';
  mtu: number;
  mac: string;
  received: Traffic;
  sent: Traffic;
}

export interface Traffic {
  packets: number;
  bytes: number;
  dropped?: number;
  /** Frames whose checksum was wrong. */
  errors?: number;
}

const withLastPart = (address: string, part: number): string => address.replace(/\d+$/, String(part));

export const gatewayOf = (host: Host): string => withLastPart(host.address, 1);
export const broadcastOf = ({ address, bits }: Interface): string =>
  withLastPart(address, (asNumber(address) % 256) | (255 >> (bits - SUBNET_BITS)));
export const maskOf = (bits: number): string => networkBase('255.255.255.255', bits);
export const isNeighbour = (host: Host, address: string): boolean =>
  inNetwork(address, `${host.address}/${SUBNET_BITS}`);

export function macOf(address: string): string {
  return ['42', '01', ...address.split('.').map((part) => Number(part).toString(16).padStart(2, '0'))].join(':');
}

/** `usual` is a count of small packets, which come on top of the bulk flows. */
function sentBy({ sentBytes, droppedBytes }: Port, usual: number): Traffic {
  const packets = usual + Math.floor(sentBytes / MTU);
  return { packets, bytes: usual * 159 + Math.floor(sentBytes), dropped: Math.floor(droppedBytes / MTU) };
}

function interfaceAt({ link, near, far }: Attachment, index: number, usual: number): Interface {
  const lit = hasCarrier(link) ? 'up' : 'no-carrier';
  return {
    index,
    name: near.device,
    isLoopback: false,
    address: near.address,
    bits: LINK_BITS,
    state: near.isUp ? lit : 'down',
    qdisc: near.shaper ? 'tbf' : 'fq_codel',
    mtu: MTU,
    mac: macOf(near.address),
    received: { ...sentBy(far, link.isStandby ? 0 : usual), dropped: 0 },
    sent: sentBy(near, link.isStandby ? 0 : usual),
  };
}

/** Packets are not simulated one by one, so the counters are what the fleet's usual traffic comes to since boot. */
export function interfacesOf(world: World, host: Host): Interface[] {
  const perSecond = world.fleet.traffic.perSecond * PACKETS_PER_REQUEST;
  const packets = Math.floor(((world.now - host.bootedAt) / SECOND) * perSecond);
  const inside = { packets: 2 * packets, bytes: 2 * packets * 203 };
  const loopback: Interface = {
    index: 1,
    name: 'lo',
    isLoopback: true,
    address: LOOPBACK,
    bits: 8,
    state: 'up',
    qdisc: 'noqueue',
    mtu: 65_536,
    mac: '00:00:00:00:00:00',
    received: inside,
    sent: inside,
  };
  if (world.network) {
    // Which link the small packets took is not recorded, so each shows the same past, and only bulk flows add to it.
    const past = Math.floor(((world.now - (world.now % DAY) - host.bootedAt) / SECOND) * perSecond);
    return [
      loopback,
      ...attachmentsOf(world.network, host.name).map((each, index) => interfaceAt(each, index + 2, past)),
    ];
  }
  const { loss = 0, since = 0 } = host.badCable ?? {};
  const ethernet: Interface = {
    index: 2,
    name: 'eth0',
    isLoopback: false,
    address: host.address,
    bits: SUBNET_BITS,
    state: 'up',
    qdisc: 'fq_codel',
    mtu: MTU,
    mac: macOf(host.address),
    received: { packets, bytes: packets * 131, errors: Math.floor(((world.now - since) / SECOND) * perSecond * loss) },
    sent: { packets, bytes: packets * 187 },
  };
  return [loopback, ethernet];
}

/** In the order in which the kernel lists them. */
export function routesOf({ network }: World, host: Host): Route[] {
  const onEthernet = { type: 'unicast', device: 'eth0', metric: 0 } as const;
  const baseOf = ({ prefix }: Route): number => asNumber(prefix.split('/')[0] ?? '');
  if (network) {
    return routingTable(network, host.name).sort(
      (a, b) => baseOf(a) - baseOf(b) || prefixLength(b) - prefixLength(a) || a.metric - b.metric,
    );
  }
  return [
    { ...onEthernet, prefix: '0.0.0.0/0', via: gatewayOf(host), protocol: 'boot' },
    { ...onEthernet, prefix: `${networkBase(host.address, SUBNET_BITS)}/${SUBNET_BITS}`, protocol: 'kernel' },
  ];
}
