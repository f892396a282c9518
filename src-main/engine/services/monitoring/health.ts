import {
  type CallHealth,
  ERROR_THRESHOLD,
  type Frame,
  type HostHealth,
  type LinkHealth,
  type ServiceHealth,
} from '#shared/panels.ts';
import type { ServiceSpec } from '../../fleets/fleet.ts';
import { DAY, SECOND } from '../../text/time.ts';
import { type Mount, usedShare } from '../../world/files/disk.ts';
import { CUSTOMERS, callMeter, errorShare, type Meter, p95Ms } from '../../world/meters.ts';
import { hasCarrier, type Link, linkStatus, queueMs } from '../../world/network/links.ts';
import { cpuOf, memoryOf } from '../../world/resources.ts';
import { type Host, hostNamed, type World } from '../../world/world.ts';
import { runningService } from '../kinds.ts';

export const SLOW_MS = 1000;
/** The objective is that 99.9% of a month's requests are served. */
const ALLOWED_SHARE = 0.001;
const MONTH_SECONDS = (30 * DAY) / SECOND;

const rounded = (value: number, steps = 1000): number => Math.round(value * steps) / steps;

export const watchedMounts = (host: Host): Mount[] =>
  [...host.disk.mounts.values()].filter((mount) => mount.device.startsWith('/dev/'));

/** What a probe from outside can tell: that something answers on the service's port, or else that its process lives. */
export function probe(world: World, spec: ServiceSpec): ReturnType<typeof runningService> {
  const host = hostNamed(world, spec.host);
  const mainPid = host.units.get(spec.unit)?.mainPid;
  const listener = host.listeners.find(({ pid, port }) => pid === mainPid || port === spec.port);
  const process = host.processes.get((spec.port === undefined ? mainPid : listener?.pid) ?? 0);
  return process && !process.stopped ? runningService({ world, host, process }) : undefined;
}

export function statusOf(world: World, name: string): ServiceHealth['status'] {
  const spec = world.fleet.services.get(name);
  const service = spec && probe(world, spec);
  if (!service) return 'down';
  const meter = world.meters.get(name);
  const isFailing =
    errorShare(meter) > ERROR_THRESHOLD || p95Ms(meter) > SLOW_MS || service.kind.isFailing?.(service.self);
  return isFailing || service.kind.problem?.(service.self) ? 'degraded' : 'healthy';
}

function flowOf(world: World, meter: Meter | undefined): Pick<Frame, 'traffic' | 'errors'> {
  return { traffic: rounded((meter?.requests ?? 0) / world.tickSeconds, 10), errors: rounded(errorShare(meter)) };
}

function signalsOf(world: World, name: string): Pick<Frame, 'traffic' | 'errors' | 'p95Ms'> {
  const meter = world.meters.get(name);
  return { ...flowOf(world, meter), p95Ms: rounded(p95Ms(meter), 10) };
}

function serviceHealth(world: World, name: string, spec: ServiceSpec): ServiceHealth {
  const service = probe(world, spec);
  return {
    name,
    host: spec.host,
    group: spec.group ?? null,
    needs: spec.needs,
    status: statusOf(world, name),
    role: service?.kind.role?.(service.self) ?? null,
    gauges: service?.kind.gauges?.(service.self) ?? [],
    saturation: rounded(service?.kind.saturation?.(service.self) ?? 0),
    ...signalsOf(world, name),
  };
}

/** A service with only one caller need not keep a meter for it: its own says the same, unless it is down. */
function callsOf(world: World): CallHealth[] {
  const pairs = [...world.fleet.services].flatMap(([from, { needs }]) => needs.map((to) => ({ from, to })));
  return pairs.map(({ from, to }) => {
    const isOnlyCaller = (): boolean => pairs.every((pair) => pair.to !== to || pair.from === from);
    const meter = world.meters.get(callMeter(from, to));
    if (meter || !isOnlyCaller()) return { from, to, ...flowOf(world, meter) };
    if (statusOf(world, to) === 'down') return { from, to, traffic: 0, errors: 1 };
    return { from, to, ...flowOf(world, world.meters.get(to)) };
  });
}

function hostHealth(world: World, host: Host): HostHealth {
  const { used, total } = memoryOf(host);
  const { busy, waitingForDisk } = cpuOf(host);
  // Rounded up, as df does.
  const disks = watchedMounts(host).map((mount) => ({
    mount: mount.path,
    used: Math.ceil(usedShare(mount) * 100) / 100,
  }));
  const group = world.fleet.hosts.get(host.name)?.group ?? null;
  return { name: host.name, group, cpu: rounded(busy + waitingForDisk), memory: rounded(used / total), disks };
}

function linkHealth(link: Link): LinkHealth {
  const [from, to] = link.ends;
  const isLit = hasCarrier(link);
  return {
    device: from.device,
    from: from.host,
    to: to.host,
    status: linkStatus(link),
    isStandby: link.isStandby,
    used: isLit ? rounded(Math.max(from.lastFlow.carried, to.lastFlow.carried), 10) : 0,
    capacity: link.mbps,
    latencyMs: rounded(link.latencyMs + (isLit ? queueMs(link, from) + queueMs(link, to) : 0), 10),
  };
}

/** What the panels and `incident status` show now. */
export function frameOf(world: World, pagedAt: number): Frame {
  const services = [...world.fleet.services].map(([name, spec]) => serviceHealth(world, name, spec));
  const hosts = [...world.hosts.values()].map((host) => hostHealth(world, host));
  const allowance = world.fleet.traffic.perSecond * MONTH_SECONDS * ALLOWED_SHARE;
  const firing = [...world.alerts.values()].filter((alert) => alert.since <= world.now);
  const signals = signalsOf(world, CUSTOMERS);
  const healthy = services.filter((service) => service.status === 'healthy').length;
  return {
    ...signals,
    health: rounded((healthy / Math.max(1, services.length)) * (1 - signals.errors)),
    saturation: Math.max(
      ...services.map((service) => service.saturation),
      ...hosts.flatMap((host) => [host.cpu, host.memory]),
    ),
    budget: rounded(Math.max(0, 1 - world.tally.failed / allowance)),
    services,
    calls: callsOf(world),
    links: world.network?.links.map(linkHealth) ?? [],
    hosts,
    alerts: firing.map((alert) => ({ ...alert, since: alert.since - pagedAt })),
  };
}
