import type { Bytes } from '../../text/bytes.ts';
import { hash } from '../chance.ts';
import { type Disk, type Inode, ROOT_INODE } from '../files/disk.ts';
import { directoryName, joinPath, namesIn } from '../files/paths.ts';
import type { OpenFile, Process } from '../processes.ts';
import type { Host } from '../world.ts';

/** One open descriptor, as `lsof` and /proc/PID/fd show it. */
export interface Descriptor {
  fd: number;
  access: 'r' | 'w' | 'u';
  /** A path, or such as `socket:[20931]`. */
  target: Bytes;
  /** Set for a file on disk. */
  inode?: Inode;
}

export const socketNumber = (pid: number, port: number): number => 15_000 + (hash(pid, 'socket', port) % 80_000);

function inodeAtPath(disk: Disk, path: Bytes): Inode | undefined {
  let inode = disk.inodes.get(ROOT_INODE);
  for (const name of namesIn(path)) inode = disk.inodes.get(inode?.entries?.get(name) ?? 0);
  return inode;
}

function searchBelow(disk: Disk, top: Bytes, wanted: number): Bytes | undefined {
  const pending = [{ path: top, inode: inodeAtPath(disk, top) }];
  for (const { path, inode } of pending) {
    for (const [name, number] of inode?.entries ?? []) {
      if (number === wanted) return joinPath(path, name);
      const child = disk.inodes.get(number);
      if (child?.entries) pending.push({ path: joinPath(path, name), inode: child });
    }
  }
  return undefined;
}

/** The kernel follows an open file through renames, which is how a log that was rotated but not reopened shows. */
function presentPath({ disk }: Host, { path }: OpenFile, { number, links, mount }: Inode): Bytes {
  if (links === 0) return `${path} (deleted)`;
  if (inodeAtPath(disk, path)?.number === number) return path;
  return searchBelow(disk, directoryName(path), number) ?? searchBelow(disk, mount, number) ?? `${path} (deleted)`;
}

function standardDescriptors({ role, tty, pid, zombie }: Process): Descriptor[] {
  if (role === 'kernel' || zombie) return [];
  return [0, 1, 2].map((fd): Descriptor => {
    if (tty) return { fd, access: 'u', target: `/dev/${tty}` };
    if (fd === 0) return { fd, access: 'r', target: '/dev/null' };
    return { fd, access: 'u', target: `socket:[${socketNumber(pid, 0)}]` };
  });
}

export function descriptorsOf(host: Host, process: Process): Descriptor[] {
  const open = new Map(standardDescriptors(process).map((descriptor) => [descriptor.fd, descriptor]));
  for (const file of process.files) {
    const inode = host.disk.inodes.get(file.inode);
    if (inode) open.set(file.fd, { fd: file.fd, access: file.access, target: presentPath(host, file, inode), inode });
  }
  return [...open.values()].sort((a, b) => a.fd - b.fd);
}
