import {
  type CallHealth,
  ERROR_THRESHOLD,
  type Frame,
  type HostHealth,
  type LinkHealth,
  type ServiceHealth,
} from '#shared/panels.ts';
import type { Fleet, ServiceSpec } from '../../fleets/fleet.ts';
import { memoizedByParts } from '../../text/memoized.ts';
import { DAY, SECOND } from '../../text/time.ts';
import { usedShare } from '../../world/files/disk.ts';
import { CUSTOMERS, callMeter, errorShare, type Meter, p95Ms } from '../../world/meters.ts';
import { hasCarrier, type Link, linkStatus, queueMs } from '../../world/network/links.ts';
import { diskMounts } from '../../world/procfs/counters.ts';
import { cpuOf, memoryOf } from '../../world/resources.ts';
import { type Host, hostNamed, type World } from '../../world/world.ts';
import { runningService } from '../kinds.ts';

export const SLOW_MS = 1000;
/** The objective is that 99.9% of a month's requests are served. */
const ALLOWED_SHARE = 0.001;
const MONTH_SECONDS = (30 * DAY) / SECOND;

const rounded = (value: number, steps = 1000): number => Math.round(value * steps) / steps;

/** What a probe from outside can tell: that something answers on the service's port, or else that its process lives. */
export function probe(world: World, spec: ServiceSpec): ReturnType<typeof runningService> {
  const host = hostNamed(world, spec.host);
  const mainPid = host.units.get(spec.unit)?.mainPid;
  const listener = host.listeners.find(({ pid, port }) => pid === mainPid || port === spec.port);
  const process = host.processes.get((spec.port === undefined ? mainPid : listener?.pid) ?? 0);
  return process && !process.stopped ? runningService({ world, host, process }) : undefined;
}

function statusOfProbed(service: ReturnType<typeof probe>, meter: Meter | undefined): ServiceHealth['status'] {
  if (!service) return 'down';
  const isFailing =
    errorShare(meter) > ERROR_THRESHOLD || p95Ms(meter) > SLOW_MS || service.kind.isFailing?.(service.self);
  return isFailing || service.kind.problem?.(service.self) ? 'degraded' : 'healthy';
}

export function statusOf(world: World, name: string): ServiceHealth['status'] {
  const spec = world.fleet.services.get(name);
  return statusOfProbed(spec && probe(world, spec), world.meters.get(name));
}

const trafficOf = (world: World, meter: Meter | undefined): number =>
  rounded((meter?.requests ?? 0) / world.tickSeconds, 10);
const errorsOf = (meter: Meter | undefined): number => rounded(errorShare(meter));
const latencyOf = (meter: Meter | undefined): number => rounded(p95Ms(meter), 10);

function serviceHealth(world: World, name: string, spec: ServiceSpec): ServiceHealth {
  const service = probe(world, spec);
  const meter = world.meters.get(name);
  return {
    name,
    host: spec.host,
    group: spec.group ?? null,
    needs: spec.needs,
    status: statusOfProbed(service, meter),
    role: service?.kind.role?.(service.self) ?? null,
    gauges: service?.kind.gauges?.(service.self) ?? [],
    saturation: rounded(service?.kind.saturation?.(service.self) ?? 0),
    traffic: trafficOf(world, meter),
    errors: errorsOf(meter),
    p95Ms: latencyOf(meter),
  };
}

const pairsIn = memoizedByParts((services: Fleet['services']) => {
  const pairs = [...services].flatMap(([from, { needs }]) => needs.map((to) => ({ from, to })));
  const byCallee = Map.groupBy(pairs, ({ to }) => to);
  return pairs.map(({ from, to }) => {
    const isOnlyCaller = byCallee.get(to)?.every((pair) => pair.from === from);
    return { from, to, meterName: callMeter(from, to), isOnlyCaller };
  });
});

/** A service with only one caller need not keep a meter for it: its own says the same, unless it is down. */
function callsOf(world: World): CallHealth[] {
  return pairsIn(world.fleet.services).map(({ from, to, meterName, isOnlyCaller }) => {
    const own = world.meters.get(meterName);
    const borrows = !own && isOnlyCaller;
    if (borrows && statusOf(world, to) === 'down') return { from, to, traffic: 0, errors: 1 };
    const meter = borrows ? world.meters.get(to) : own;
    return { from, to, traffic: trafficOf(world, meter), errors: errorsOf(meter) };
  });
}

function hostHealth(world: World, host: Host): HostHealth {
  const { used, total } = memoryOf(host);
  const { busy, waitingForDisk } = cpuOf(host);
  // Rounded up, as df does.
  const disks = diskMounts(host).map((mount) => ({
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
  const customers = world.meters.get(CUSTOMERS);
  const errors = errorsOf(customers);
  const healthy = services.filter((service) => service.status === 'healthy').length;
  return {
    traffic: trafficOf(world, customers),
    errors,
    p95Ms: latencyOf(customers),
    health: rounded((healthy / Math.max(1, services.length)) * (1 - errors)),
    saturation: Math.max(
      ...services.map((service) => service.saturation),
      ...hosts.map((host) => Math.max(host.cpu, host.memory)),
    ),
    budget: rounded(Math.max(0, 1 - world.tally.failed / allowance)),
    services,
    calls: callsOf(world),
    links: world.network?.links.map(linkHealth) ?? [],
    hosts,
    alerts: firing.map((alert) => ({ ...alert, since: alert.since - pagedAt })),
  };
}
