import type { Check } from '#shared/scorecard.ts';
import type { Scenario } from '../drills/scenario.ts';
import type { Repair } from '../faults/fault.ts';
import { isUp, isWell } from '../faults/signs.ts';
import type { Machine } from '../kernel/machine.ts';
import { differsFromDisk } from '../services/drift.ts';
import { Systemd } from '../services/systemd/units.ts';
import { MINUTE, SECOND } from '../text/time.ts';
import { type Process, sendSignal } from '../world/processes.ts';
import { type Host, hostNamed, type World } from '../world/world.ts';
import { TOLERATED_ERRORS } from './conduct.ts';
import { handsOff, runFor } from './hands-off.ts';
import { accessChecks, bootChecks, jobsCheck, jobWatchMs, staleJobs } from './upkeep.ts';

const SETTLE_MS = 20 * SECOND;
const WATCH_MS = 20 * SECOND;
const MARGIN_MS = 3 * MINUTE;

export interface Hold {
  /** Customers are served once things have settled. */
  served: Check;
  /** All else that must hold for the drill to be solved. */
  lasting: Check[];
}

export const CUSTOMERS_SERVED = 'Customers are served';
export const STILL_SERVED = 'They are still served';

function servedCheck(expected: string, share: number): Check {
  const saw = share === 0 ? 'no request failed' : `${Math.ceil(share * 100)}% of requests failed`;
  return { expected, saw, passed: share <= TOLERATED_ERRORS };
}

const holdsRemovedFile = (host: Host, { files }: Process): boolean =>
  files.some(({ inode }) => host.disk.inodes.get(inode)?.links === 0);

/** Restarts the services that the player touched, or whose files have changed or gone, and names them. */
function restartChanged(machine: Machine, touched: ReadonlySet<string>): string[] {
  const { world } = machine;
  const restarted: string[] = [];
  for (const [name, spec] of world.fleet.services) {
    const host = hostNamed(world, spec.host);
    const systemd = new Systemd(world, host);
    const process = host.processes.get(
      host.listeners.find(({ port }) => port === spec.port)?.pid ?? host.units.get(spec.unit)?.mainPid ?? 0,
    );
    if (!process) continue;
    if (!touched.has(name) && !holdsRemovedFile(host, process) && !differsFromDisk({ world, host, process })) continue;
    sendSignal(host, process.pid, 'TERM');
    machine.runUntil(world.now);
    systemd.reloadDefinitions();
    const unit = systemd.unit(spec.unit);
    if (typeof unit === 'object') systemd.restart(unit);
    restarted.push(name);
  }
  return restarted;
}

function allWellCheck(world: World, repairs: readonly Repair[]): Check {
  const writtenOff = repairs.flatMap(({ writesOff = [] }) => writesOff);
  const sick = [...world.fleet.services.keys()].filter((name) => !writtenOff.includes(name) && !isWell(world, name));
  const saw = sick.map((name) => `${name} is ${isUp(world, name) ? 'unhealthy' : 'down'}`).join(', ');
  return { expected: 'Every service is up and healthy', saw: saw || 'all are', passed: sick.length === 0 };
}

/** Runs on, and fails for services that keep being started again, as by a loop in cron. */
function watchServices(machine: Machine, ms: number): Check[] {
  const { world } = machine;
  const watched = [...world.fleet.services].map(([name, spec]) => ({ name, spec, pids: new Set<number>() }));
  machine.onTick = () => {
    for (const { spec, pids } of watched) {
      const pid = world.hosts.get(spec.host)?.units.get(spec.unit)?.mainPid;
      if (pid) pids.add(pid);
    }
  };
  const served = servedCheck(`${STILL_SERVED} over the next ${ms / MINUTE} minutes`, runFor(machine, ms));
  machine.onTick = undefined;
  const restless = watched.filter(({ pids }) => pids.size > 2).map(({ name }) => `${name} keeps being restarted`);
  if (restless.length === 0) return [served];
  return [served, { expected: 'Every service stays up by itself', saw: restless.join(', '), passed: false }];
}

/** Until `from`, a ticket may be left over from the incident. After it, a job has stopped or runs too seldom. */
function watchJobs(machine: Machine, from: number, ms: number): Check {
  const stale = new Set<string>();
  machine.onTick = () => {
    if (machine.world.now >= from) for (const ticket of staleJobs(machine.world)) stale.add(ticket);
  };
  runFor(machine, Math.max(MARGIN_MS, from + ms - machine.world.now));
  return jobsCheck(stale);
}

/** Tries a fix: hands off, under traffic, for longer than the faults need to return, and through a restart. */
export function runHold({ faults, world: start }: Scenario, world: World, touchedServices: ReadonlySet<string>): Hold {
  const machine = handsOff(world);
  const repairs = faults.flatMap((fault) => fault.repair ?? []);
  runFor(machine, SETTLE_MS);
  const since = machine.world.now;
  for (const repair of repairs) repair.setWork?.(machine.world);
  const served = servedCheck(CUSTOMERS_SERVED, runFor(machine, WATCH_MS));
  const holdMs = served.passed ? MARGIN_MS + Math.max(0, ...repairs.map((repair) => repair.returnsWithinMs ?? 0)) : 0;
  const lasting = served.passed ? watchServices(machine, holdMs) : [];
  // What takes time to show cannot be judged while customers are failing.
  const judged = repairs.filter(({ returnsWithinMs }) => served.passed || !returnsWithinMs);
  const done = judged.filter(({ isDone }) => isDone(machine.world, since));
  for (const repair of judged) {
    const passed = done.includes(repair);
    lasting.push({ expected: repair.goal, saw: passed ? 'yes' : (repair.shortfall?.(machine.world) ?? 'no'), passed });
  }
  const restarted = served.passed ? restartChanged(machine, touchedServices) : [];
  if (restarted.length > 0) {
    runFor(machine, SETTLE_MS);
    const check = servedCheck(`The fix survives a restart of ${restarted.join(', ')}`, runFor(machine, WATCH_MS));
    const cameBack = done.some(({ isDone }) => !isDone(machine.world, since));
    lasting.push(cameBack && check.passed ? { ...check, saw: 'the cause came back', passed: false } : check);
  }
  lasting.push(
    allWellCheck(machine.world, done),
    ...bootChecks(start, machine.world),
    ...accessChecks(start, machine.world),
  );
  const watchMs = holds({ served, lasting }) ? jobWatchMs(start, world) : 0;
  if (watchMs > 0) lasting.push(watchJobs(machine, world.now + watchMs, watchMs));
  return { served, lasting };
}

export const holds = ({ served, lasting }: Hold): boolean => served.passed && lasting.every((check) => check.passed);
