import { COMMANDS } from '../commands/index.ts';
import { COARSE_TICK_MS } from '../faults/stage.ts';
import { Machine } from '../kernel/machine.ts';
import { Systemd } from '../services/systemd/units.ts';
import { TICK_MS } from '../services/tick.ts';
import { MINUTE } from '../text/time.ts';
import { endProcess } from '../world/processes.ts';
import type { World } from '../world/world.ts';
import { copyWorld } from '../world/world.ts';
import { failedShare } from './conduct.ts';

/** A copy of the world that runs by itself. The player's jobs are gone, and units that run a script start it afresh. */
export function handsOff(world: World): Machine {
  const copy = copyWorld(world);
  for (const host of copy.hosts.values()) {
    const systemd = new Systemd(copy, host);
    const tasks = [...host.processes.values()].filter((process) => process.role === 'task');
    const isRunBy = (pid: number | null): boolean => tasks.some((task) => task.pid === pid);
    const interrupted = [...host.units.values()].filter(
      (unit) => isRunBy(unit.mainPid) || (unit.state === 'activating' && isRunBy(unit.controlPid)),
    );
    host.launches = [];
    for (const task of tasks) endProcess(host, task, { signal: 'HUP' });
    for (const unit of interrupted) systemd.restart(unit);
  }
  return new Machine(copy, COMMANDS);
}

/** Gives the share of requests that failed meanwhile. After the first minute, ticks are long. */
export function runFor(machine: Machine, ms: number): number {
  const { world } = machine;
  const before = { ...world.tally };
  const end = world.now + ms;
  machine.runUntil(Math.min(end, world.now + MINUTE));
  machine.tickMs = COARSE_TICK_MS;
  machine.runUntil(end);
  machine.tickMs = TICK_MS;
  return failedShare(before, world.tally);
}
