import { KIB, MIB } from '../../text/sizes.ts';
import { SECOND } from '../../text/time.ts';
import type { Process } from '../processes.ts';
import { cpuOf, type Memory, memoryOf, residentBytes } from '../resources.ts';
import type { Host, World } from '../world.ts';

export const PAGE_KIB = 4;
export const TICKS_PER_SECOND = 100;
const MAPPED_LIBRARY_BYTES = 4 * MIB;
const MOST_SHARED_KIB = 14_336;
/** A process that uses this much of a core is more likely than not to be caught running. */
const RUNNING_CORES = 0.5;
/** The part of busy time that is spent in the kernel. */
export const SYSTEM_SHARE = 0.2;

/** What the kernel reports about one process. `ps`, `top`, `pgrep` and /proc all read this. */
export interface Figures {
  process: Process;
  state: 'R' | 'S' | 'D' | 'T' | 'I' | 'Z';
  residentKib: number;
  virtualKib: number;
  sharedKib: number;
  swappedKib: number;
  /** Of all memory, from 0 to 1. */
  memoryShare: number;
  session: number;
  group: number;
}

export const inKib = (bytes: number): number => Math.floor(bytes / KIB);
export const inTicks = (ms: number): number => Math.floor((ms * TICKS_PER_SECOND) / SECOND);
const inPagedKib = (bytes: number): number => Math.floor(bytes / KIB / PAGE_KIB) * PAGE_KIB;

/** Memory that is shared between processes or holds files in /run and /dev. */
export function sharedBytes(host: Host): number {
  const inMemory = [...host.disk.mounts.values()].filter(({ type }) => type.endsWith('tmpfs'));
  return inMemory.reduce((sum, mount) => sum + mount.usedBytes, 0);
}

/** A process and its ancestors, up to the one that began its session. */
function lineage(host: Host, process: Process): Process[] {
  const line = [process];
  let parent = host.processes.get(process.parent);
  for (; parent && parent.pid !== 1 && parent.tty === process.tty; parent = host.processes.get(parent.parent))
    line.push(parent);
  return line;
}

function stateOf(process: Process, isViewer: boolean, isPaging: boolean): Figures['state'] {
  if (process.zombie) return 'Z';
  if (process.stopped) return 'T';
  if (isViewer) return 'R';
  if (isPaging) return 'D';
  if (process.cpu >= RUNNING_CORES) return 'R';
  return process.role === 'kernel' && /^(kworker|rcu)/.test(process.name) ? 'I' : 'S';
}

/** `viewer` is the process that is looking, which is always caught running. */
export function figuresOf(host: Host, process: Process, viewer: number, memory: Memory = memoryOf(host)): Figures {
  const resident = residentBytes(memory, process);
  const residentKib = inPagedKib(resident);
  const isKernel = process.role === 'kernel';
  const isPaging = memory.swapUsed > 0 && (process.name === 'kswapd0' || resident > memory.total / 4);
  const line = isKernel ? [] : lineage(host, process);
  const session = line.at(-1)?.pid ?? 0;
  return {
    process,
    state: stateOf(process, process.pid === viewer, isPaging),
    residentKib,
    virtualKib: isKernel || process.zombie ? 0 : inPagedKib(process.memoryBytes * 1.3 + MAPPED_LIBRARY_BYTES),
    sharedKib: Math.min(MOST_SHARED_KIB, inPagedKib(resident * 0.7)),
    swappedKib: inPagedKib(process.memoryBytes - resident),
    memoryShare: resident / memory.total,
    session,
    // An interactive shell gives each command a process group of its own.
    group: process.tty ? (line.at(-2)?.pid ?? session) : session,
  };
}

/** Every process, in order of id. */
export function allFigures(host: Host, viewer: number): Figures[] {
  const memory = memoryOf(host);
  const processes = [...host.processes.values()].sort((a, b) => a.pid - b.pid);
  return processes.map((process) => figuresOf(host, process, viewer, memory));
}

/** Shares of all cores, which add up to 1. */
export interface CpuShares {
  user: number;
  system: number;
  waiting: number;
  idle: number;
}

export const sharesOf = (busy: number, waiting: number): CpuShares => ({
  user: busy * (1 - SYSTEM_SHARE),
  system: busy * SYSTEM_SHARE,
  waiting,
  idle: Math.max(0, 1 - busy - waiting),
});

export function cpuNow(host: Host): CpuShares {
  const { busy, waitingForDisk } = cpuOf(host);
  return sharesOf(busy, waitingForDisk);
}

export function cpuSinceBoot(world: World, host: Host): CpuShares {
  const availableMs = Math.max(1, (world.tickedAt - host.bootedAt) * host.cores);
  return sharesOf(host.totals.busyMs / availableMs, host.totals.waitingMs / availableMs);
}
