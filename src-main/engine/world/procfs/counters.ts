import { SECOND } from '../../text/time.ts';
import type { Mount } from '../files/disk.ts';
import type { Host, World } from '../world.ts';
import { inKib, PAGE_KIB } from './figures.ts';

/** How much a host swaps, in each direction, for each millisecond that its cores wait for the disk. */
const SWAPPED_KIB_PER_WAITING_MS = 12;
const IDLE_INTERRUPTS_PER_CORE_SECOND = 35;
const INTERRUPTS_PER_BUSY_MS = 2;
const SWITCHES_PER_INTERRUPT = 1.8;

/** Running totals since boot. `vmstat` and `iostat` print the difference between two readings. */
export interface Counters {
  elapsedMs: number;
  busyMs: number;
  waitingMs: number;
  swappedKib: number;
  writtenKib: number;
  interrupts: number;
  switches: number;
  dataBusyMs: number;
  dataReadKib: number;
  dataWrittenKib: number;
}

export const diskMounts = ({ disk }: Host): Mount[] =>
  [...disk.mounts.values()].filter(({ device }) => device.startsWith('/dev/'));

/** The totals stand as they were at the last tick, which is when the services did their work. */
export function countersOf(world: World, host: Host): Counters {
  const { busyMs, waitingMs } = host.totals;
  const elapsedMs = world.tickedAt - host.bootedAt;
  const idleInterrupts = (elapsedMs / SECOND) * host.cores * IDLE_INTERRUPTS_PER_CORE_SECOND;
  const interrupts = Math.floor(idleInterrupts + (busyMs + waitingMs) * INTERRUPTS_PER_BUSY_MS);
  return {
    elapsedMs,
    busyMs,
    waitingMs,
    swappedKib: Math.floor((waitingMs * SWAPPED_KIB_PER_WAITING_MS) / PAGE_KIB) * PAGE_KIB,
    writtenKib: inKib(diskMounts(host).reduce((sum, mount) => sum + mount.writtenBytes, 0)),
    interrupts,
    switches: Math.floor(interrupts * SWITCHES_PER_INTERRUPT),
    dataBusyMs: host.dataDisk?.busyMs ?? 0,
    dataReadKib: host.dataDisk?.readKib ?? 0,
    dataWrittenKib: host.dataDisk?.writtenKib ?? 0,
  };
}
