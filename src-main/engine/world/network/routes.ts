import { memoizedByParts } from '../../text/memoized.ts';
import { type Host, hostNamed, type World } from '../world.ts';
import { inNetwork } from './addresses.ts';
import { type Attachment, attachmentAt, attachmentsOf, type Network } from './links.ts';

export const INITIAL_TTL = 64;
const REMEMBERED_WALKS = 2000;

export interface Route {
  /** Always with its length: `0.0.0.0/0`, `10.2.0.0/16`, `10.1.0.11/32`. */
  prefix: string;
  type: 'unicast' | 'blackhole' | 'unreachable';
  via?: string | undefined;
  device?: string | undefined;
  metric: number;
  /** Who made it: the kernel for a link's own network, the fleet's file, or a command. */
  protocol: 'kernel' | 'static' | 'boot';
}

/** One step of a packet, and the host that it comes to. */
export interface Hop extends Attachment {
  host: Host;
}

/** Where the routing tables send a packet, whatever the state of the links. */
export interface Walk {
  hops: readonly Hop[];
  end: 'arrived' | 'no-route' | 'no-neighbour' | 'blackhole' | 'expired';
  /** The address that the sender puts on it. */
  source: string;
}

/** Derived from the tables, so it is no part of the world. A copy starts with none. */
const walks = new WeakMap<Network, Map<string, Walk>>();
const walkKey = memoizedByParts((from: string, destination: string) => `${from} ${destination}`);

export const prefixLength = ({ prefix }: Pick<Route, 'prefix'>): number => Number(prefix.split('/')[1]);

export function routingTable(network: Network, host: string): Route[] {
  const connected = attachmentsOf(network, host).flatMap(({ link, near }): Route[] =>
    near.isUp ? [{ prefix: link.network, type: 'unicast', device: near.device, metric: 0, protocol: 'kernel' }] : [],
  );
  return [...(network.routes.get(host) ?? []), ...connected];
}

export function setRoutes(network: Network, host: string, routes: readonly Route[]): void {
  network.routes.set(host, Object.freeze([...routes]));
  walks.delete(network);
}

/** As in Linux, a device that is taken down loses its routes, and does not get them back. */
export function setPortUp(network: Network, { near }: Attachment, isUp: boolean): void {
  near.isUp = isUp;
  const routes = network.routes.get(near.host) ?? [];
  setRoutes(network, near.host, isUp ? routes : routes.filter((route) => route.device !== near.device));
}

/** The longest prefix wins, then the lowest metric. As in Linux, a route whose link has no carrier still counts. */
export function bestOf(routes: readonly Route[], destination: string): Route | undefined {
  return routes
    .filter((route) => inNetwork(destination, route.prefix))
    .sort((a, b) => prefixLength(b) - prefixLength(a) || a.metric - b.metric)[0];
}

const ownsAddress = (network: Network, host: Host, address: string): boolean =>
  host.address === address || attachmentsOf(network, host.name).some(({ near }) => near.address === address);

function nextHop(world: World, network: Network, host: Host, destination: string): Hop | Walk['end'] {
  if (ownsAddress(network, host, destination)) return 'arrived';
  const route = bestOf(routingTable(network, host.name), destination);
  if (route?.type === 'blackhole') return 'blackhole';
  const attachment = route?.device === undefined ? undefined : attachmentAt(world, host.name, route.device);
  if (!attachment) return 'no-route';
  const hop = { ...attachment, host: hostNamed(world, attachment.far.host) };
  return ownsAddress(network, hop.host, route?.via ?? destination) ? hop : 'no-neighbour';
}

function walkAfresh(world: World, network: Network, from: Host, destination: string): Walk {
  const hops: Hop[] = [];
  let next = nextHop(world, network, from, destination);
  // A neighbour's end of a link is spoken to from our own, so that it can answer with no route at all.
  const source = typeof next !== 'string' && next.far.address === destination ? next.near.address : from.address;
  while (typeof next !== 'string' && hops.length < INITIAL_TTL) {
    hops.push(next);
    next = nextHop(world, network, next.host, destination);
  }
  return { hops, source, end: typeof next === 'string' ? next : 'expired' };
}

export function walkRoutes(world: World, network: Network, from: Host, destination: string): Walk {
  let known = walks.get(network);
  if (!known || known.size > REMEMBERED_WALKS) {
    known = new Map();
    walks.set(network, known);
  }
  const key = walkKey(from.name, destination);
  const remembered = known.get(key);
  if (remembered) return remembered;
  const walk = walkAfresh(world, network, from, destination);
  known.set(key, walk);
  return walk;
}
