import { PROCESSES_PER_HOST } from '../limits.ts';
import type { Bytes } from '../text/bytes.ts';
import { MIB } from '../text/sizes.ts';
import { SystemError } from './errno.ts';
import { freeIfUnused } from './files/disk.ts';
import type { Caller } from './files/lookup.ts';
import { closeListeners } from './network/sockets.ts';
import type { Signal } from './signals.ts';
import type { Host, World } from './world.ts';

export interface OpenFile {
  fd: number;
  inode: number;
  /** Where it was when it was opened. It may have been moved or deleted since. */
  path: Bytes;
  access: 'r' | 'w';
}

/** A service's part of its main process. `config` is what it loaded, which may no longer be what is on disk. */
export interface Daemon<Config = unknown, State = unknown> {
  kind: string;
  build: string;
  argv: readonly Bytes[];
  config: Config;
  state: State;
}

export interface Process extends Caller {
  parent: number;
  /**
   * A `task` is run by the scheduler: a shell, a command, a script. A `daemon` is a service's main process and a `worker`
   * one of its children. The rest are `scenery`, which hold resources and do nothing else.
   */
  role: 'task' | 'daemon' | 'worker' | 'scenery' | 'kernel';
  /** The short name, as `top` shows it, and the whole command line, as `ps aux` does. */
  name: Bytes;
  title: Bytes;
  env: ReadonlyMap<string, Bytes>;
  tty: string | null;
  unit: string | null;
  startedAt: number;
  stopped: boolean;
  /** Resident and swapped together. */
  memoryBytes: number;
  /** Cores in use now, and the time used so far. */
  cpu: number;
  cpuMs: number;
  /** For how long its unit's quota has been too small, and how much of that it was kept off the processors. */
  throttled?: { duringMs: number; heldMs: number };
  niceness: number;
  openFilesLimit: number;
  /** The hard limit, where a unit or `prlimit` set one. */
  hardOpenFilesLimit?: number;
  /** From -1000, which the OOM killer never picks, to 1000. */
  oomAdjustment?: number;
  /** It has exited, and its parent has not waited for it. */
  zombie?: true;
  files: OpenFile[];
  daemon: Daemon | null;
  /** The real path of a service's program when it started. A link to it may have been switched since. */
  executable?: Bytes;
}

export type Exit = { status: number } | { signal: Signal; outOfMemory?: true };

const NO_ENV: ReadonlyMap<string, Bytes> = Object.freeze(new Map());
const PID_MAX = 4_194_304;

/** Adds a process that inherits from `parent`, as `fork` does. */
export function addProcess(
  world: World,
  host: Host,
  parent: Process | undefined,
  own: Pick<Process, 'role' | 'name'> & Partial<Process>,
): Process {
  if (own.role === 'task' && host.processes.size >= PROCESSES_PER_HOST) throw new SystemError('EAGAIN');
  while (host.processes.has(host.nextPid)) host.nextPid++;
  const process: Process = {
    pid: own.pid ?? host.nextPid++ % PID_MAX,
    parent: parent?.pid ?? 0,
    uid: parent?.uid ?? 0,
    gid: parent?.gid ?? 0,
    groups: parent?.groups ?? [0],
    cwd: parent?.cwd ?? '/',
    umask: parent?.umask ?? 0o022,
    title: own.name,
    env: parent?.env ?? NO_ENV,
    tty: parent?.tty ?? null,
    unit: parent?.unit ?? null,
    startedAt: world.now,
    stopped: false,
    memoryBytes: 3 * MIB,
    cpu: 0,
    cpuMs: 0,
    niceness: parent?.niceness ?? 0,
    openFilesLimit: parent?.openFilesLimit ?? 1024,
    hardOpenFilesLimit: parent?.hardOpenFilesLimit,
    oomAdjustment: parent?.oomAdjustment,
    files: [],
    daemon: null,
    ...own,
  };
  host.processes.set(process.pid, process);
  return process;
}

export const asNiceness = (wanted: number): number => Math.max(-20, Math.min(19, Math.trunc(wanted) || 0));

export const childrenOf = (host: Host, pid: number): Process[] =>
  [...host.processes.values()].filter((process) => process.parent === pid);

export function holdFile(process: Process, { inode, path, access }: Omit<OpenFile, 'fd'>): OpenFile {
  const taken = new Set(process.files.map((held) => held.fd));
  let fd = 3;
  while (taken.has(fd)) fd++;
  const open = { inode, path, access, fd };
  process.files.push(open);
  return open;
}

export function releaseFile(host: Host, process: Process, file: OpenFile): void {
  process.files = process.files.filter((held) => held !== file);
  freeIfUnused(host, file.inode);
}

export function releaseFiles(host: Host, process: Process): void {
  const { files } = process;
  process.files = [];
  for (const file of files) freeIfUnused(host, file.inode);
}

/** Removes a process with all that it holds. Workers go with it, and other children pass to init. */
export function endProcess(host: Host, process: Process, exit: Exit): void {
  if (!host.processes.delete(process.pid)) return;
  releaseFiles(host, process);
  if (process.role !== 'task') closeListeners(host, process);
  for (const child of host.processes.values()) {
    if (child.parent !== process.pid) continue;
    if (child.role === 'worker') endProcess(host, child, exit);
    else child.parent = 1;
  }
  if (process.unit) host.exits.push({ unit: process.unit, pid: process.pid, exit });
}

/** Queues a signal. It is delivered as soon as the sender next yields. */
export function sendSignal(host: Host, pid: number, signal: Signal): void {
  host.signals.push({ pid, signal });
}
