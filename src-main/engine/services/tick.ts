import { noticeDamage } from '../world/files/volumes.ts';
import { settleChurn } from '../world/network/churn.ts';
import { settleLinks } from '../world/network/links.ts';
import { accountTime } from '../world/resources.ts';
import type { Host, World } from '../world/world.ts';
import { signalResident } from './daemons.ts';
import { runningService } from './kinds.ts';
import { evaluateAlerts } from './monitoring/alerts.ts';
import { killIfOutOfMemory } from './out-of-memory.ts';
import { strikeIfDue } from './pending.ts';
import { forwardJournal } from './rsyslog.ts';
import { Systemd } from './systemd/units.ts';
import { serveCustomers } from './traffic/customers.ts';
import { redial } from './traffic/phones.ts';
import { send } from './traffic/send.ts';

export const TICK_MS = 2000;

/** Delivers what is waiting for daemons, systemd and rsyslog. The scheduler has already taken its own signals. */
export function settle(world: World, host: Host): void {
  for (const { pid, signal } of host.signals.splice(0)) {
    const process = host.processes.get(pid);
    if (process) signalResident({ world, host, process }, signal);
  }
  new Systemd(world, host).reap();
  forwardJournal(world, host);
}

export function tickHosts(world: World, seconds: number): void {
  for (const host of world.hosts.values()) {
    for (const process of host.processes.values()) {
      const service = process.daemon && !process.stopped && runningService({ world, host, process });
      if (service) service.kind.tick?.(service.self, seconds, send);
    }
    if (host.churn && seconds > 0) settleChurn(world, host, host.churn, seconds);
    if (host.disk.damaged) noticeDamage(world, host);
    killIfOutOfMemory(world, host);
    new Systemd(world, host).tick();
    accountTime(host, seconds);
  }
  if (world.network) settleLinks(world.network, seconds);
}

/** Accounts for the time since the last tick: the traffic that came in it, and all that services do by themselves. */
export function tick(world: World): void {
  const seconds = (world.now - world.tickedAt) / 1000;
  world.tickSeconds = seconds;
  world.meters.clear();
  serveCustomers(world, seconds);
  if (world.phones) redial(world, world.phones, seconds);
  tickHosts(world, seconds);
  evaluateAlerts(world);
  if (world.pending.length > 0) strikeIfDue(world);
  world.tickedAt = world.now;
}
