import type { FleetFile } from '../../fleets/fleet.ts';
import type { World } from '../world.ts';
import { endAddresses, LINK_BITS } from './addresses.ts';
import type { Route } from './routes.ts';

/** A queue starts to build at this share of a link's capacity, and is full at all of it. */
const QUEUEING_LOAD = 0.9;
const FULL_QUEUE_MS = 300;
const WORST_LOSS = 0.95;
export const BYTES_PER_MEGABIT = 125_000;

/** A token bucket filter. Only its rate acts. */
export interface Shaper {
  mbps: number;
  burstBytes: number;
  latencyMs: number;
}

/** Megabits a second that came to a port, and that it sent on. */
interface Flow {
  offered: number;
  carried: number;
}

/** One end of a link, and the direction that leaves from it. */
export interface Port {
  host: string;
  device: string;
  address: string;
  /** What `ip link set` last said. */
  isUp: boolean;
  shaper: Shaper | null;
  flow: Flow;
  lastFlow: Flow;
  sentBytes: number;
  droppedBytes: number;
}

export interface Link {
  /** `from--to`, by host. */
  name: string;
  network: string;
  ends: [Port, Port];
  /** In each direction. */
  mbps: number;
  /** There and back. */
  latencyMs: number;
  /** A fault's doing. No command mends it. */
  isCut: boolean;
  /** It has an end that is down in a healthy fleet. */
  isStandby: boolean;
}

/** A fleet without links has none: its hosts all reach each other. */
export interface Network {
  links: Link[];
  /** The static routes of each host. Change them with `setRoutes`. */
  routes: Map<string, readonly Route[]>;
}

/** A link as one of its hosts sees it. */
export interface Attachment {
  link: Link;
  near: Port;
  far: Port;
}

export function buildNetwork({ links: specs, hosts }: FleetFile): Network | null {
  if (specs.length === 0) return null;
  const links = specs.map(({ ends, network, mbps, ms, down }): Link => {
    const port = (side: 0 | 1): Port => ({
      ...ends[side],
      address: endAddresses(network)[side],
      isUp: !down.includes(ends[side].host),
      shaper: null,
      flow: { offered: 0, carried: 0 },
      lastFlow: { offered: 0, carried: 0 },
      sentBytes: 0,
      droppedBytes: 0,
    });
    const name = `${ends[0].host}--${ends[1].host}`;
    const shape = { network: `${network}/${LINK_BITS}`, mbps, latencyMs: ms };
    return { name, ends: [port(0), port(1)], ...shape, isCut: false, isStandby: down.length > 0 };
  });
  const network: Network = { links, routes: new Map() };
  for (const [host, { routes }] of hosts) {
    const table = [...routes].map(([prefix, via]): Route => {
      const device = attachmentsOf(network, host).find(({ far }) => far.address === via)?.near.device;
      return { prefix, type: 'unicast', via, device, metric: 0, protocol: 'static' };
    });
    network.routes.set(host, Object.freeze(table));
  }
  return network;
}

export function attachmentsOf({ links }: Network, host: string): Attachment[] {
  return links.flatMap((link) => {
    const [near, far] = link.ends[0].host === host ? link.ends : [link.ends[1], link.ends[0]];
    return near.host === host ? { link, near, far } : [];
  });
}

/** The link that has this device of this host at one end. */
export function attachmentAt({ network }: World, host: string, device: string): Attachment | undefined {
  return network ? attachmentsOf(network, host).find(({ near }) => near.device === device) : undefined;
}

export const hasCarrier = ({ isCut, ends }: Link): boolean => !isCut && ends[0].isUp && ends[1].isUp;

/** The most that bulk flows can have. */
export const bulkLimit = (link: Link, port: Port): number => Math.min(link.mbps, port.shaper?.mbps ?? Infinity);

/** What pressed on the wire in the last tick, as a share of its capacity. What a shaper holds back does not count. */
const loadOf = (link: Link, port: Port): number =>
  Math.min(port.lastFlow.offered, port.shaper?.mbps ?? Infinity) / link.mbps;

export function lossOf(link: Link, port: Port): number {
  const load = loadOf(link, port);
  return load > 1 ? Math.min(WORST_LOSS, 1 - 1 / load) : 0;
}

export function queueMs(link: Link, port: Port): number {
  const fullness = (loadOf(link, port) - QUEUEING_LOAD) / (1 - QUEUEING_LOAD);
  return FULL_QUEUE_MS * Math.max(0, Math.min(1, fullness));
}

export function linkStatus(link: Link): 'up' | 'congested' | 'down' {
  if (!hasCarrier(link)) return 'down';
  return link.ends.some((port) => loadOf(link, port) > QUEUEING_LOAD) ? 'congested' : 'up';
}

/** Closes a tick's accounts. What was offered in it sets the loss and delay of the next. */
export function settleLinks({ links }: Network, seconds: number): void {
  for (const { ends } of links) {
    for (const port of ends) {
      const { offered, carried } = port.flow;
      port.sentBytes += carried * seconds * BYTES_PER_MEGABIT;
      port.droppedBytes += (offered - carried) * seconds * BYTES_PER_MEGABIT;
      port.lastFlow = port.flow;
      port.flow = { offered: 0, carried: 0 };
    }
  }
}
