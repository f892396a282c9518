import type { Frame, HostHealth, ServiceHealth } from '#shared/panels.ts';
import type { ServiceSpec } from '../../fleets/fleet.ts';
import { DAY, SECOND } from '../../text/time.ts';
import { type Mount, usedShare } from '../../world/files/disk.ts';
import { CUSTOMERS, errorShare, p95Ms } from '../../world/meters.ts';
import { cpuOf, memoryOf } from '../../world/resources.ts';
import { type Host, hostNamed, type World } from '../../world/world.ts';
import { runningService } from '../kinds.ts';

export const ERROR_THRESHOLD = 0.05;
export const SLOW_MS = 1000;
/** The objective is that 99.9% of a month's requests are served. */
const ALLOWED_SHARE = 0.001;
const MONTH_SECONDS = (30 * DAY) / SECOND;

const rounded = (value: number, steps = 1000): number => Math.round(value * steps) / steps;

export const watchedMounts = (host: Host): Mount[] =>
  [...host.disk.mounts.values()].filter((mount) => mount.device.startsWith('/dev/'));

/** What a probe from outside can tell: that something answers on the service's port, or else that its process lives. */
export function probe(world: World, name: string, spec: ServiceSpec): ReturnType<typeof runningService> {
  const host = hostNamed(world, spec.host);
  const mainPid = host.units.get(name)?.mainPid;
  const listener = host.listeners.find(({ pid, port }) => pid === mainPid || port === spec.port);
  const process = host.processes.get((spec.port === undefined ? mainPid : listener?.pid) ?? 0);
  return process && !process.stopped ? runningService({ world, host, process }) : undefined;
}

function signalsOf(world: World, name: string): Pick<Frame, 'traffic' | 'errors' | 'p95Ms'> {
  const meter = world.meters.get(name);
  const traffic = rounded((meter?.requests ?? 0) / world.tickSeconds, 10);
  return { traffic, errors: rounded(errorShare(meter)), p95Ms: rounded(p95Ms(meter), 10) };
}

function serviceHealth(world: World, name: string, spec: ServiceSpec): ServiceHealth {
  const service = probe(world, name, spec);
  const signals = signalsOf(world, name);
  const whileUp = signals.errors > ERROR_THRESHOLD || signals.p95Ms > SLOW_MS ? 'degraded' : 'healthy';
  const saturation = rounded(service?.kind.saturation?.(service.self) ?? 0);
  return { name, host: spec.host, needs: spec.needs, status: service ? whileUp : 'down', ...signals, saturation };
}

function hostHealth(host: Host): HostHealth {
  const { used, total } = memoryOf(host);
  const { busy, waitingForDisk } = cpuOf(host);
  const disks = watchedMounts(host).map((mount) => ({ mount: mount.path, used: rounded(usedShare(mount)) }));
  return { name: host.name, cpu: rounded(busy + waitingForDisk), memory: rounded(used / total), disks };
}

/** What the panels and `incident status` show now. */
export function frameOf(world: World, pagedAt: number): Frame {
  const services = [...world.fleet.services].map(([name, spec]) => serviceHealth(world, name, spec));
  const hosts = [...world.hosts.values()].map(hostHealth);
  const allowance = world.fleet.traffic.perSecond * MONTH_SECONDS * ALLOWED_SHARE;
  const firing = [...world.alerts.values()].filter((alert) => alert.since <= world.now);
  return {
    ...signalsOf(world, CUSTOMERS),
    saturation: Math.max(
      ...services.map((service) => service.saturation),
      ...hosts.flatMap((host) => [host.cpu, host.memory]),
    ),
    budget: rounded(Math.max(0, 1 - world.tally.failed / allowance)),
    services,
    hosts,
    alerts: firing.map((alert) => ({ ...alert, since: alert.since - pagedAt })),
  };
}
