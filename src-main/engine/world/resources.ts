import { MIB } from '../text/sizes.ts';
import type { Process } from './processes.ts';
import type { Host } from './world.ts';

const KERNEL_BYTES = 230 * MIB;
/** The kernel swaps rather than let free memory and cache fall below this. */
const FLOOR_BYTES = 110 * MIB;
/** With swap full, everything runs this many times slower. */
const THRASH_AT_FULL_SWAP = 400;
const USUAL_CACHE_SHARE = 0.4;
const CACHE_REFILL_SECONDS = 90;

/** In bytes, as `free` names them. `used` is total minus available. */
export interface Memory {
  total: number;
  used: number;
  available: number;
  free: number;
  buffers: number;
  cached: number;
  swapTotal: number;
  swapUsed: number;
  /** Wanted beyond memory and swap. The OOM killer acts when this is above zero. */
  shortfall: number;
}

/** The one account of memory, from which `free`, `top`, /proc and the panels all read. */
export function memoryOf(host: Host): Memory {
  let wanted = KERNEL_BYTES;
  for (const process of host.processes.values()) wanted += process.memoryBytes;
  const total = host.memoryBytes;
  const used = Math.min(wanted, total - FLOOR_BYTES);
  const swapUsed = Math.min(wanted - used, host.swapBytes);
  const available = total - used;
  const buffers = Math.floor(available / 32);
  const cached = Math.floor(available * (host.pageCache?.share ?? USUAL_CACHE_SHARE));
  const free = available - buffers - cached;
  return {
    total,
    used,
    available,
    free,
    buffers,
    cached,
    swapTotal: host.swapBytes,
    swapUsed,
    shortfall: wanted - used - swapUsed,
  };
}

/** Every process loses the same share of itself to swap. */
export function residentBytes(memory: Memory, process: Process): number {
  const wanted = memory.used + memory.swapUsed + memory.shortfall - KERNEL_BYTES;
  return Math.floor((process.memoryBytes * (memory.used - KERNEL_BYTES)) / Math.max(1, wanted));
}

/** Shares of all cores, from 0 to 1. */
export function cpuOf(host: Host): { busy: number; waitingForDisk: number } {
  let cores = 0;
  for (const process of host.processes.values()) cores += process.stopped ? 0 : process.cpu;
  const busy = Math.min(1, cores / host.cores);
  return { busy, waitingForDisk: (1 - busy) * (1 - 1 / Math.sqrt(thrashing(host))) * 0.9 };
}

/** How many times longer work takes because its pages are in swap. */
export function thrashing(host: Host): number {
  const { swapUsed, swapTotal } = memoryOf(host);
  return swapUsed === 0 ? 1 : 1 + (THRASH_AT_FULL_SWAP * swapUsed) / swapTotal;
}

/** What `vm.drop_caches` does. The files are read in again as they are used. */
export function dropCaches(host: Host): void {
  host.pageCache = { share: 0.02, settlesAt: host.pageCache?.settlesAt ?? USUAL_CACHE_SHARE };
}

export function accountTime(host: Host, seconds: number): void {
  for (const process of host.processes.values()) process.cpuMs += process.stopped ? 0 : process.cpu * seconds * 1000;
  const { busy, waitingForDisk } = cpuOf(host);
  host.totals.busyMs += busy * host.cores * seconds * 1000;
  host.totals.waitingMs += waitingForDisk * host.cores * seconds * 1000;
  const cache = host.pageCache;
  if (cache) cache.share += ((cache.settlesAt - cache.share) * seconds) / (CACHE_REFILL_SECONDS + seconds);
  // Tasks that wait for the disk count towards the load, several to a core.
  const running = host.cores * (busy + 4 * waitingForDisk);
  const average = (old: number, period: number): number => old + ((running - old) * seconds) / (period + seconds);
  host.load = [average(host.load[0], 60), average(host.load[1], 300), average(host.load[2], 900)];
}
