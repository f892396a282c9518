import { NotSimulated } from '../../errors.ts';
import type { Bytes } from '../../text/bytes.ts';
import type { ProcNode } from '../files/proc-node.ts';
import type { Process } from '../processes.ts';
import type { Host, World } from '../world.ts';
import { type Descriptor, descriptorsOf, socketNumber } from './descriptors.ts';
import { figuresOf } from './figures.ts';
import { HOST_FILES, PRESSURE_FILES } from './host-files.ts';
import { executableOf, PROCESS_FILES } from './process-files.ts';
import { settingsDirectory } from './settings.ts';

type Entry = [name: string, node: ProcNode];

const LINK_MODES = { r: 0o500, w: 0o300, u: 0o700 } as const;

const directory = (entries: () => Entry[], owner: { uid?: number; mode?: number } = {}): ProcNode => {
  return { kind: 'directory', ...owner, children: () => new Map(entries()) };
};

function descriptorLinks(host: Host, process: Process): Entry[] {
  const files = descriptorsOf(host, process);
  const firstFree = (files.at(-1)?.fd ?? 0) + 1;
  const sockets = host.listeners
    .filter(({ pid }) => pid === process.pid)
    .map(({ pid, port }, index): Descriptor => {
      return { fd: firstFree + index, access: 'u', target: `socket:[${socketNumber(pid, port)}]` };
    });
  return [...files, ...sockets].map(({ fd, access, target, inode }) => [
    String(fd),
    { kind: 'symlink', uid: process.uid, mode: LINK_MODES[access], target, inode: inode?.number },
  ]);
}

function processFile(name: string, uid: number, read: () => Bytes): ProcNode {
  if (name !== 'oom_score_adj') return { kind: 'file', uid, mode: name === 'environ' ? 0o400 : 0o444, read };
  const write = (): void => {
    throw new NotSimulated('changing oom_score_adj');
  };
  return { kind: 'file', uid, mode: 0o644, read, write };
}

function processEntries(world: World, host: Host, process: Process, viewer: number): Entry[] {
  const { uid } = process;
  const link = (target: Bytes): ProcNode => ({ kind: 'symlink', uid, target });
  const files = Object.entries(PROCESS_FILES).map(([name, render]): Entry => {
    return [name, processFile(name, uid, () => render(figuresOf(host, process, viewer), host))];
  });
  return [
    ...files,
    ...hostEntries(HOST_FILES, world, host, viewer).filter(([name]) => name === 'mounts'),
    ...(process.role === 'kernel' ? [] : [['exe', link(executableOf(host, process))] satisfies Entry]),
    ['cwd', link(process.cwd)],
    ['fd', directory(() => descriptorLinks(host, process), { uid, mode: 0o500 })],
  ];
}

function hostEntries(files: typeof HOST_FILES, world: World, host: Host, viewer: number): Entry[] {
  return Object.entries(files).map(([name, render]) => [
    name,
    { kind: 'file', read: () => render(world, host, viewer) },
  ]);
}

/** /proc as the process `viewer` sees it. */
export function procRoot(world: World, host: Host, viewer: number): ProcNode {
  const processDirectory = (process: Process): Entry => [
    String(process.pid),
    directory(() => processEntries(world, host, process, viewer), { uid: process.uid }),
  ];
  return directory(() => [
    ...hostEntries(HOST_FILES, world, host, viewer),
    ['pressure', directory(() => hostEntries(PRESSURE_FILES, world, host, viewer))],
    ['self', { kind: 'symlink', target: String(viewer) }],
    ['sys', settingsDirectory(host)],
    ...[...host.processes.values()].map(processDirectory),
  ]);
}
