import type { Alert } from '#shared/panels.ts';
import { ERROR_THRESHOLD } from '#shared/panels.ts';
import { MINUTE, SECOND } from '../../text/time.ts';
import { usedShare } from '../../world/files/disk.ts';
import { filesAsRoot } from '../../world/files/files.ts';
import { CUSTOMERS, errorShare, p95Ms } from '../../world/meters.ts';
import { linkStatus } from '../../world/network/links.ts';
import { diskMounts } from '../../world/procfs/counters.ts';
import { memoryOf } from '../../world/resources.ts';
import { type Host, hostNamed, type World } from '../../world/world.ts';
import { instancesOf } from '../service.ts';
import { recentFailedLogins, sshd } from '../sshd.ts';
import { probe, SLOW_MS } from './health.ts';
import { localConditions } from './local-checks.ts';

/** A condition must hold this long before it fires, so that a restart pages nobody. */
const PENDING_MS = 20 * SECOND;
export const NEARLY_FULL = 0.9;
const FAILED_LOGINS = 25;

type Condition = Omit<Alert, 'since'>;

const page = (name: string, summary: string): Condition => ({ name, summary, severity: 'page' });
const ticket = (name: string, summary: string): Condition => ({ name, summary, severity: 'ticket' });

/** When the newest file with anything in it was written. */
function newestIn(world: World, host: Host, directory: string): number {
  let newest = 0;
  for (const number of filesAsRoot(world, host).peek(directory)?.entries?.values() ?? []) {
    const inode = host.disk.inodes.get(number);
    if (inode?.size) newest = Math.max(newest, inode.modifiedAt);
  }
  return newest;
}

function* hostConditions(world: World, host: Host): Generator<Condition> {
  for (const mount of diskMounts(host)) {
    if (usedShare(mount) > NEARLY_FULL) yield ticket('DiskAlmostFull', `A disk on ${host.name} is over 90% full`);
  }
  if (host.localChecks) yield* localConditions(world, host);
  const { used, total } = memoryOf(host);
  if (used / total > NEARLY_FULL) yield ticket('MemoryAlmostFull', `Memory on ${host.name} is over 90% used`);
  if (instancesOf(sshd, world, host).some((server) => recentFailedLogins(server) > FAILED_LOGINS)) {
    yield ticket('ManyFailedLogins', `Many failed logins on ${host.name}`);
  }
}

function* linkConditions({ network }: World): Generator<Condition> {
  for (const link of network?.links ?? []) {
    const status = linkStatus(link);
    if (status === 'down' && !link.isStandby) yield ticket('LinkDown', `The link ${link.name} is down`);
    if (status === 'congested') yield ticket('LinkCongested', `The link ${link.name} is over 90% full`);
  }
}

function* conditions(world: World): Generator<Condition> {
  const customers = world.meters.get(CUSTOMERS);
  if (errorShare(customers) > ERROR_THRESHOLD) yield page('HighErrorRate', 'Over 5% of customer requests are failing');
  if (p95Ms(customers) > SLOW_MS) yield page('HighLatency', 'The slowest 5% of requests take over a second');
  for (const [name, spec] of world.fleet.services) {
    const service = probe(world, spec);
    if (!service) yield page('ServiceDown', `${name} does not answer its probe`);
    else if (service.kind.problem?.(service.self)) yield ticket('HealthCheckFailing', `${name} fails its health check`);
  }
  for (const host of world.hosts.values()) yield* hostConditions(world, host);
  yield* linkConditions(world);
  for (const { alert, summary, host, directory, minutes } of world.fleet.freshness) {
    if (world.now - newestIn(world, hostNamed(world, host), directory) > minutes * MINUTE) yield ticket(alert, summary);
  }
}

export function evaluateAlerts(world: World): void {
  const holding = new Map<string, Alert>();
  for (const condition of conditions(world)) {
    holding.set(
      condition.summary,
      world.alerts.get(condition.summary) ?? { ...condition, since: world.now + PENDING_MS },
    );
  }
  world.alerts = holding;
}
