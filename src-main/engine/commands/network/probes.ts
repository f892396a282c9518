import type { Proc } from '../../kernel/proc.ts';
import { SECOND } from '../../text/time.ts';
import { chance } from '../../world/chance.ts';
import { BASTION, isLoopback } from '../../world/network/addresses.ts';
import { reach, type Target } from '../../world/network/connect.ts';
import type { Packet } from '../../world/network/firewall.ts';
import { answer, type Journey, type Quality, travel } from '../../world/network/journey.ts';
import type { Network } from '../../world/network/links.ts';
import { INITIAL_TTL, walkRoutes } from '../../world/network/routes.ts';
import { gatewayOf, isNeighbour } from './topology.ts';

const GATEWAY: Quality = { roundTripMs: 0.25, loss: 0 };
const BEYOND_GATEWAY: Quality = { roundTripMs: 0.5, loss: 0 };
/** A host gives up on a neighbour that does not answer ARP after this long. */
const NO_NEIGHBOUR: Quality = { roundTripMs: 3 * SECOND, loss: 0 };

export type IcmpError = 'host' | 'net' | 'port' | 'expired';

/** Who answered a probe, and how. Undefined is silence. */
export type Answer = (Quality & { from: string; ttl: number; error?: IcmpError | undefined }) | undefined;

const ERRORS: Partial<Record<Journey['end'], IcmpError>> = {
  'no-route': 'net',
  'no-neighbour': 'host',
  blackhole: 'net',
  expired: 'expired',
};

/** Only the idle part of a round trip varies much. */
export const jittered = ({ world }: Proc, ms: number, probe: number): number =>
  ms + Math.min(ms, 1 + ms / 20) * (0.6 * chance(world.seed, `echo ${probe}`, world.now) - 0.2);

export const isLost = ({ world }: Proc, { loss }: Quality, probe: number): boolean =>
  loss > 0 && chance(world.seed, `loss ${probe}`, world.now) < loss;

/** Besides the fleet's hosts, the machines that they depend on answer; there is no way out. */
function isOutsider({ world, host }: Proc, address: string): boolean {
  const gateways = world.network ? [] : [gatewayOf(host)];
  return [...gateways, world.fleet.dns.server, world.fleet.traffic.through, BASTION].includes(address);
}

function journeyOf({ world, host }: Proc, network: Network, target: Target): { packet: Packet; journey: Journey } {
  const packet = { ...target, source: walkRoutes(world, network, host, target.destination).source, interface: '' };
  return { packet, journey: travel(world, network, host, packet, 0) };
}

/** What the host at the end of some hops says, from the address that the packet came in by. */
function errorFrom(
  { world, host }: Proc,
  network: Network,
  packet: Packet,
  hops: Journey['hops'],
  error?: IcmpError,
): Answer {
  const last = hops.at(-1);
  const quality = answer(world, network, { hops, host: last?.host ?? host }, packet, 0);
  return quality && { ...quality, from: last?.far.address ?? host.address, ttl: INITIAL_TTL, error };
}

/** What one probe with all the time to live that it needs gets back. */
export function probe(proc: Proc, target: Target): Answer {
  const { world, host } = proc;
  const from = target.destination;
  const path = reach(world, host, target);
  const routers = isLoopback(from) || isNeighbour(host, from) ? 0 : 1;
  const ttl = INITIAL_TTL - routers;
  if (typeof path !== 'string') {
    const { roundTripMs, loss, hops } = path;
    return { roundTripMs, loss, from, ttl: world.network ? INITIAL_TTL - Math.max(0, hops.length - 1) : ttl };
  }
  if (path !== 'refused' && path !== 'unreachable') return undefined;
  if (path === 'unreachable' && isOutsider(proc, from)) return { ...BEYOND_GATEWAY, from, ttl };
  if (world.network && !isLoopback(from)) {
    const { packet, journey } = journeyOf(proc, world.network, target);
    return errorFrom(proc, world.network, packet, journey.hops, path === 'refused' ? 'port' : ERRORS[journey.end]);
  }
  if (path === 'refused') return { ...GATEWAY, from, ttl, error: 'port' };
  return routers > 0
    ? { ...GATEWAY, from: gatewayOf(host), ttl, error: 'net' }
    : { ...NO_NEIGHBOUR, from: host.address, ttl, error: 'host' };
}

/** What comes back for each time to live from 1 on. Unless the last is an answer, all later ones are silent too. */
export function trace(proc: Proc, target: Target): Answer[] {
  const { world, host } = proc;
  const { network } = world;
  const { destination } = target;
  const last = probe(proc, target);
  proc.consulted('path');
  if (isLoopback(destination) || (network ? isOutsider(proc, destination) : isNeighbour(host, destination)))
    return [last];
  if (!network)
    return last?.from === gatewayOf(host) ? [last] : [{ ...GATEWAY, from: gatewayOf(host), ttl: INITIAL_TTL }, last];
  const { packet, journey } = journeyOf(proc, network, target);
  const { hops, end } = journey;
  const passed = ['no-route', 'no-neighbour'].includes(end) ? hops : hops.slice(0, -1);
  return [...passed.map((_, index) => errorFrom(proc, network, packet, hops.slice(0, index + 1))), last];
}

export function spreadOf(times: readonly number[]): Record<'least' | 'mean' | 'most' | 'deviation', number> {
  const average = (values: readonly number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;
  const mean = average(times);
  const sorted = times.toSorted((a, b) => a - b);
  const deviation = Math.sqrt(average(times.map((ms) => (ms - mean) * (ms - mean))));
  return { least: sorted[0] ?? 0, mean, most: sorted.at(-1) ?? 0, deviation };
}
