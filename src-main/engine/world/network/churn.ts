import { SECOND } from '../../text/time.ts';
import { logKernel } from '../journal.ts';
import type { Host, World } from '../world.ts';

export const PORT_RANGE = 'net.ipv4.ip_local_port_range';
export const CONNTRACK_MAX = 'net.netfilter.nf_conntrack_max';
export const CONNTRACK_LINGER = 'net.netfilter.nf_conntrack_tcp_timeout_time_wait';
export const TW_REUSE = 'net.ipv4.tcp_tw_reuse';

export const CHURN_SETTINGS = {
  [PORT_RANGE]: '32768\t60999',
  [CONNTRACK_MAX]: '262144',
  [CONNTRACK_LINGER]: '120',
  [TW_REUSE]: '2',
};

/** Linux has no setting for this. */
const TIME_WAIT_SECONDS = 60;
const WARNING_EVERY_MS = 5 * SECOND;

/** Short connections between one address and one port, as one of their two ends sees them. */
export interface Series {
  source: string;
  destination: string;
  port: number;
  /** In this tick. */
  attempts: number;
  /** Closed ones that the table of tracked connections still holds. */
  tracked: number;
  /** Closed ones that still hold a local port, and the share of new ones that found none. Only at the end that opens. */
  waiting: number;
  starvedShare: number;
}

export interface Churn {
  series: Map<string, Series>;
  /** The share of first packets that the full table dropped in the last tick, and how many since boot. */
  droppedShare: number;
  drops: number;
}

const settingOn = (host: Host, key: keyof typeof CHURN_SETTINGS): string => host.sysctl.get(key) ?? CHURN_SETTINGS[key];

export function portRangeOf(host: Host): { first: number; count: number } {
  const [first = 0, last = 0] = settingOn(host, PORT_RANGE).split('\t').map(Number);
  return { first, count: last - first + 1 };
}

export const lingerSeconds = (host: Host): number => Number(settingOn(host, CONNTRACK_LINGER));

export const seriesOn = (host: Host): Series[] => [...(host.churn?.series.values() ?? [])];

export const trackedOn = (host: Host): number =>
  seriesOn(host).reduce((sum, { tracked }) => sum + Math.floor(tracked), 0);

/** Counts connections at one of their ends. */
export function countAttempts(host: Host, source: string, destination: string, port: number, count: number): Series {
  host.churn ??= { series: new Map(), droppedShare: 0, drops: 0 };
  const key = `${source}>${destination}:${port}`;
  let series = host.churn.series.get(key);
  if (!series) {
    series = { source, destination, port, attempts: 0, tracked: 0, waiting: 0, starvedShare: 0 };
    host.churn.series.set(key, series);
  }
  series.attempts += count;
  return series;
}

/** The share of `wanted` that does not fit into `room`. */
const excess = (wanted: number, room: number): number =>
  wanted > Math.max(0, room) ? 1 - Math.max(0, room) / wanted : 0;

/** A local port must be unique for each destination only, so every series has the whole range. */
function allotPorts(host: Host, series: Series, seconds: number): void {
  const { count } = portRangeOf(host);
  series.waiting *= Math.max(0, 1 - seconds / TIME_WAIT_SECONDS);
  // With reuse, a port is free again after a second.
  const room = settingOn(host, TW_REUSE) === '1' ? count * seconds : count - series.waiting;
  series.starvedShare = excess(series.attempts, room);
  series.attempts *= 1 - series.starvedShare;
  series.waiting = Math.min(count, series.waiting + series.attempts);
}

/** Closes a tick's accounts. What found no room in it sets the shares that fail in the next. */
export function settleChurn(world: World, host: Host, churn: Churn, seconds: number): void {
  const kept = Math.max(0, 1 - seconds / lingerSeconds(host));
  let [attempts, held] = [0, 0];
  for (const series of churn.series.values()) {
    if (series.source === host.address) allotPorts(host, series, seconds);
    series.tracked *= kept;
    attempts += series.attempts;
    held += series.tracked;
  }
  // Entries that live for less than a tick make room for others within it.
  const turns = Math.max(1, seconds / lingerSeconds(host));
  churn.droppedShare = excess(attempts / turns, Number(settingOn(host, CONNTRACK_MAX)) - held);
  churn.drops += Math.round(attempts * churn.droppedShare);
  for (const series of churn.series.values()) {
    series.tracked += (series.attempts / turns) * (1 - churn.droppedShare);
    series.attempts = 0;
  }
  if (
    churn.droppedShare > 0 &&
    Math.floor(world.now / WARNING_EVERY_MS) > Math.floor(world.tickedAt / WARNING_EVERY_MS)
  )
    logKernel(world, host, 'warning', 'nf_conntrack: nf_conntrack: table full, dropping packet');
}
