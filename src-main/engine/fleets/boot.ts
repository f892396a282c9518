import { COMMANDS } from '../commands/index.ts';
import { Machine } from '../kernel/machine.ts';
import { WANTED_AT_BOOT } from '../services/systemd/unit-file.ts';
import { Systemd } from '../services/systemd/units.ts';
import { settle, TICK_MS, tickHosts } from '../services/tick.ts';
import { MIB } from '../text/sizes.ts';
import { DAY, HOUR, SECOND } from '../text/time.ts';
import { Accounts } from '../world/accounts.ts';
import { Dice } from '../world/chance.ts';
import { filesAsRoot } from '../world/files/files.ts';
import { logKernel } from '../world/journal.ts';
import { addProcess } from '../world/processes.ts';
import type { Host, World } from '../world/world.ts';
import type { Fleet } from './fleet.ts';
import { DRILL_DAY, installedWorld } from './template.ts';

const KERNEL_THREADS = [
  'rcu_sched',
  'ksoftirqd/0',
  'migration/0',
  'kswapd0',
  'kworker/0:1-events',
  'kworker/u8:2-flush-8:0',
  'jbd2/sda1-8',
];

const SYSTEM_PROCESSES = [
  { name: 'systemd-journal', title: '/lib/systemd/systemd-journald', user: 'root', memoryBytes: 31 * MIB },
  { name: 'systemd-udevd', title: '/lib/systemd/systemd-udevd', user: 'root', memoryBytes: 6 * MIB },
  {
    name: 'dbus-daemon',
    title: '/usr/bin/dbus-daemon --system --address=systemd: --nofork',
    user: 'messagebus',
    memoryBytes: 5 * MIB,
  },
  { name: 'systemd-logind', title: '/lib/systemd/systemd-logind', user: 'root', memoryBytes: 8 * MIB },
];

function startKernel(world: World, host: Host, dice: Dice): void {
  host.bootedAt = world.now;
  logKernel(
    world,
    host,
    'notice',
    'Linux version 6.1.0-37-amd64 (gcc-12 (Debian 12.2.0-14) 12.2.0) #1 SMP PREEMPT_DYNAMIC Debian 6.1.140-1',
  );
  logKernel(world, host, 'info', 'Command line: BOOT_IMAGE=/vmlinuz-6.1.0-37-amd64 root=/dev/sda1 ro quiet');
  logKernel(world, host, 'info', `smp: Brought up 1 node, ${host.cores} CPUs`);
  for (const { device, type } of host.disk.mounts.values()) {
    if (type === 'ext4')
      logKernel(
        world,
        host,
        'info',
        `EXT4-fs (${device.slice('/dev/'.length)}): mounted filesystem with ordered data mode. Quota mode: none.`,
      );
  }
  const init = addProcess(world, host, undefined, {
    role: 'scenery',
    name: 'systemd',
    title: '/sbin/init',
    memoryBytes: 12 * MIB,
  });
  const kthreadd = addProcess(world, host, undefined, {
    role: 'kernel',
    name: 'kthreadd',
    title: '[kthreadd]',
    memoryBytes: 0,
  });
  for (const name of KERNEL_THREADS) {
    host.nextPid += dice.between(1, 12);
    addProcess(world, host, kthreadd, { role: 'kernel', name, title: `[${name}]`, memoryBytes: 0 });
  }
  const accounts = new Accounts(world, host);
  for (const { user, ...own } of SYSTEM_PROCESSES) {
    const account = accounts.user(user);
    host.nextPid += dice.between(30, 90);
    addProcess(world, host, init, { role: 'scenery', ...own, ...(account && accounts.credentials(account)) });
  }
}

function startUnits(machine: Machine, host: Host, dice: Dice): void {
  const { world } = machine;
  const systemd = new Systemd(world, host);
  const names = filesAsRoot(world, host)
    .list(WANTED_AT_BOOT)
    .map((file) => file.replace(/\.service$/, ''));
  // The logger goes first, so that the files under /var/log hold the others' start.
  for (const name of names.sort((a, b) => Number(b === 'rsyslog') - Number(a === 'rsyslog'))) {
    const unit = systemd.unit(name);
    host.nextPid =
      world.fleet.services.get(world.fleet.serviceNames.get(host.name)?.get(name) ?? '')?.pid ??
      host.nextPid + dice.between(2, 20);
    if (typeof unit !== 'object') continue;
    // The id that the fleet names is the main process's, and the helpers run before it.
    host.nextPid -= unit.definition.settings.get('ExecStartPre')?.length ?? 0;
    systemd.start(unit);
    settle(world, host);
    machine.runUntil(world.now);
  }
  host.nextPid = dice.between(21_000, 48_000);
}

/**
 * A healthy fleet that booted days ago. The quiet days are skipped, so its logs begin this morning, as after a
 * nightly rotation.
 */
export function bootFleet(fleet: Fleet, seed: number): Machine {
  const world = installedWorld(fleet, seed);
  const machine = new Machine(world, COMMANDS);
  const dice = new Dice(seed, 'boot');
  world.now = DRILL_DAY - dice.between(2 * DAY, 3 * DAY - HOUR);
  world.tickedAt = world.now;
  for (const host of world.hosts.values()) {
    startKernel(world, host, dice);
    startUnits(machine, host, dice);
  }
  // Services finish starting before the load balancer sends anyone.
  world.now += TICK_MS;
  tickHosts(world, TICK_MS / SECOND);
  machine.runUntil(world.now);
  const morning = DRILL_DAY + 8 * HOUR + dice.between(0, 3600) * 2 * SECOND;
  world.now = morning;
  world.tickedAt = morning;
  world.alerts.clear();
  for (const host of world.hosts.values()) {
    host.load = [0.4, 0.4, 0.4];
    host.totals.busyMs = (morning - host.bootedAt) * host.load[0];
    for (const process of host.processes.values())
      process.cpuMs = (morning - process.startedAt) * (process.daemon ? 0.002 : 0.00002);
  }
  return machine;
}
