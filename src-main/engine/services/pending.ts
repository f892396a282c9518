import { SECOND } from '../text/time.ts';
import { addProcess } from '../world/processes.ts';
import { hostNamed, type Pending, type World } from '../world/world.ts';
import { statusOf } from './monitoring/health.ts';

const LULL_MS = 6 * SECOND;

export function strike(world: World, pending: Pending): void {
  const host = hostNamed(world, pending.host);
  // As scenery it gets past the process limit.
  const process = addProcess(world, host, host.processes.get(1), { role: 'scenery', name: 'bash' });
  process.role = 'task';
  host.launches.push({ pid: process.pid, argv: ['/bin/bash', '-c', pending.script], journalAs: null });
}

/** Sets off each fault that has been waiting for a service to recover. */
export function strikeIfDue(world: World): void {
  world.pending = world.pending.filter((pending) => {
    pending.healthySince = statusOf(world, pending.healthy) === 'healthy' ? (pending.healthySince ?? world.now) : null;
    if (pending.healthySince === null || world.now < pending.healthySince + LULL_MS) return true;
    strike(world, pending);
    return false;
  });
}
