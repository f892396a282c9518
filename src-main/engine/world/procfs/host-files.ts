import { type Bytes, joinLines } from '../../text/bytes.ts';
import { SECOND } from '../../text/time.ts';
import { cpuOf, memoryOf } from '../resources.ts';
import type { Host, World } from '../world.ts';
import { countersOf } from './counters.ts';
import { allFigures, cpuSinceBoot, inKib, inTicks, PAGE_KIB, sharedBytes } from './figures.ts';
import { KERNEL_RELEASE, KERNEL_VERSION, PROCESSOR, SWAP_DEVICE } from './platform.ts';

type Render = (world: World, host: Host, viewer: number) => Bytes;

const countIn = (host: Host, viewer: number, state: string): number =>
  allFigures(host, viewer).filter((row) => row.state === state).length;

function meminfo(_world: World, host: Host): Bytes {
  const memory = memoryOf(host);
  const rows = allFigures(host, 0);
  const anonymous = rows.reduce((sum, row) => sum + row.memoryShare * memory.total, 0);
  const sizes = {
    MemTotal: memory.total,
    MemFree: memory.free,
    MemAvailable: memory.available,
    Buffers: memory.buffers,
    Cached: memory.cached,
    SwapCached: 0,
    Active: anonymous + memory.buffers,
    Inactive: memory.cached,
    SwapTotal: memory.swapTotal,
    SwapFree: memory.swapTotal - memory.swapUsed,
    Dirty: 0,
    Writeback: 0,
    AnonPages: anonymous,
    Shmem: sharedBytes(host),
    Slab: memory.used - anonymous,
    SReclaimable: 0,
    SUnreclaim: memory.used - anonymous,
    CommitLimit: memory.swapTotal + memory.total / 2,
    Committed_AS: rows.reduce((sum, row) => sum + row.process.memoryBytes, 0),
  };
  return joinLines(
    Object.entries(sizes).map(([name, bytes]) => `${`${name}:`.padEnd(16)}${String(inKib(bytes)).padStart(8)} kB`),
  );
}

function cpuinfo(_world: World, { cores }: Host): Bytes {
  const describe = (core: number): Bytes =>
    joinLines([
      `processor\t: ${core}`,
      `vendor_id\t: ${PROCESSOR.vendor}`,
      `cpu family\t: ${PROCESSOR.family}`,
      `model\t\t: ${PROCESSOR.model}`,
      `model name\t: ${PROCESSOR.name}`,
      `stepping\t: ${PROCESSOR.stepping}`,
      `cpu MHz\t\t: ${PROCESSOR.megahertz.toFixed(3)}`,
      'physical id\t: 0',
      `siblings\t: ${cores}`,
      `core id\t\t: ${core}`,
      `cpu cores\t: ${cores}`,
      `flags\t\t: ${PROCESSOR.flags}`,
      `bogomips\t: ${(2 * PROCESSOR.megahertz).toFixed(2)}`,
      `address sizes\t: ${PROCESSOR.addressSizes}`,
      '',
    ]);
  return Array.from({ length: cores }, (_, core) => describe(core)).join('');
}

function loadavg(_world: World, host: Host, viewer: number): Bytes {
  const averages = host.load.map((average) => average.toFixed(2)).join(' ');
  return `${averages} ${countIn(host, viewer, 'R')}/${host.processes.size} ${host.nextPid - 1}\n`;
}

function uptime(world: World, host: Host): Bytes {
  const seconds = (world.now - host.bootedAt) / SECOND;
  return `${seconds.toFixed(2)} ${(seconds * host.cores * cpuSinceBoot(world, host).idle).toFixed(2)}\n`;
}

function mounts(_world: World, { disk }: Host): Bytes {
  const lines = [...disk.mounts.values()].map(({ device, path, type, readOnly }) => {
    const guards = device.startsWith('/dev/') ? '' : ',nosuid';
    return `${device} ${path} ${type} ${readOnly ? 'ro' : 'rw'}${guards},noatime 0 0`;
  });
  return joinLines(lines);
}

function swaps(_world: World, host: Host): Bytes {
  const { swapTotal, swapUsed } = memoryOf(host);
  const row = `${SWAP_DEVICE.padEnd(40)}partition\t${inKib(swapTotal)}\t\t${inKib(swapUsed)}\t\t-2\n`;
  return `Filename\t\t\t\tType\t\tSize\t\tUsed\t\tPriority\n${swapTotal > 0 ? row : ''}`;
}

function stat(world: World, host: Host, viewer: number): Bytes {
  const { user, system, idle, waiting } = cpuSinceBoot(world, host);
  const { elapsedMs, interrupts, switches } = countersOf(world, host);
  const ticks = (cores: number): string =>
    [user, 0, system, idle, waiting, 0, 0, 0, 0, 0].map((share) => inTicks(share * elapsedMs * cores)).join(' ');
  return joinLines([
    `cpu  ${ticks(host.cores)}`,
    ...Array.from({ length: host.cores }, (_, core) => `cpu${core} ${ticks(1)}`),
    `intr ${interrupts}`,
    `ctxt ${switches}`,
    `btime ${Math.floor(host.bootedAt / SECOND)}`,
    `processes ${host.nextPid - 1}`,
    `procs_running ${countIn(host, viewer, 'R')}`,
    `procs_blocked ${countIn(host, viewer, 'D')}`,
  ]);
}

function vmstat(world: World, host: Host): Bytes {
  const { free, buffers, cached } = memoryOf(host);
  const { swappedKib, writtenKib } = countersOf(world, host);
  const counts = {
    nr_free_pages: inKib(free) / PAGE_KIB,
    nr_file_pages: inKib(buffers + cached) / PAGE_KIB,
    pgpgin: swappedKib,
    pgpgout: swappedKib + writtenKib,
    pswpin: swappedKib / PAGE_KIB,
    pswpout: swappedKib / PAGE_KIB,
    pgmajfault: swappedKib / PAGE_KIB,
    oom_kill: host.totals.outOfMemoryKills,
  };
  return joinLines(Object.entries(counts).map(([name, count]) => `${name} ${Math.floor(count)}`));
}

/** The longer averages lag behind the present as the load averages do. */
function pressure({ load }: Host, some: number, full: number, totalMs: number): Bytes {
  const lag = Math.min(1, load[1] / Math.max(0.01, load[0]));
  const line = (kind: string, share: number): string => {
    const [now, earlier] = [share, share * lag].map((value) => (100 * value).toFixed(2));
    return `${kind} avg10=${now} avg60=${now} avg300=${earlier} total=${Math.floor(totalMs * 1000)}\n`;
  };
  return line('some', some) + line('full', full);
}

function stalledOnSwap(_world: World, host: Host): Bytes {
  const { waitingForDisk } = cpuOf(host);
  return pressure(host, waitingForDisk, waitingForDisk * 0.8, host.totals.waitingMs / host.cores);
}

function stalledOnCpu(_world: World, host: Host): Bytes {
  const wanted = [...host.processes.values()].reduce((sum, { cpu, stopped }) => sum + (stopped ? 0 : cpu), 0);
  return pressure(host, wanted > host.cores ? 1 - host.cores / wanted : 0, 0, 0);
}

export const PRESSURE_FILES: Readonly<Record<string, Render>> = {
  cpu: stalledOnCpu,
  io: stalledOnSwap,
  memory: stalledOnSwap,
};

export const HOST_FILES: Readonly<Record<string, Render>> = {
  cmdline: () => `BOOT_IMAGE=/vmlinuz-${KERNEL_RELEASE} root=/dev/sda1 ro quiet\n`,
  cpuinfo,
  loadavg,
  meminfo,
  mounts,
  stat,
  swaps,
  uptime,
  version: () => `Linux version ${KERNEL_RELEASE} (gcc-12 (Debian 12.2.0-14) 12.2.0) ${KERNEL_VERSION}\n`,
  vmstat,
};
