import { LimitError } from '../../errors.ts';
import { STORED_BYTES_PER_HOST, STORED_INODES_PER_HOST } from '../../limits.ts';
import type { Bytes } from '../../text/bytes.ts';
import { humanSize } from '../../text/sizes.ts';
import { SystemError } from '../errno.ts';
import type { Host } from '../world.ts';
import { bound, filler, type Segment, sizeOf, sliceContent, textOf, weightOf } from './content.ts';
import type { InodeTable } from './inode-table.ts';
import type { ProcNode } from './proc-node.ts';

export const BLOCK_BYTES = 4096;
export const ROOT_INODE = 2;
/** Services read no further into a file of settings than this. */
export const CONFIG_BYTES = 256 * 1024;
/** Small writes join the last segment until it is this long. */
const JOINED_BYTES = 64 * 1024;

export interface Mount {
  path: string;
  device: string;
  type: string;
  totalBytes: number;
  /** Only root may use these, as on ext4. */
  reservedBytes: number;
  usedBytes: number;
  totalInodes: number;
  usedInodes: number;
  /** All that has ever been written, for `iostat`. */
  writtenBytes: number;
  readOnly: boolean;
  label?: string;
  /** The directory that it hides. A file system that the host was installed with has none. */
  covers?: number;
}

/** A frozen inode is shared with other worlds. Change one only through `writable`. */
export interface Inode {
  number: number;
  kind: 'file' | 'directory' | 'symlink' | 'device';
  /** The path of its mount. */
  mount: string;
  /** Permission bits, with set-id and sticky. */
  mode: number;
  uid: number;
  gid: number;
  links: number;
  modifiedAt: number;
  changedAt: number;
  /** Mounts are `noatime`, so only `touch` sets this. Until then it is the time of the last write. */
  accessedAt: number | null;
  size: number;
  /** The part of `size` that takes no disk. */
  sparseBytes: number;
  content: Segment[];
  entries: Map<Bytes, number> | null;
  /** Where a symbolic link points, or which device this is. */
  target: Bytes;
  /** Set for what is under /proc, which is made up as it is read. */
  generated: ProcNode | null;
}

/** All the storage of one host. */
export interface Disk {
  mounts: Map<string, Mount>;
  inodes: InodeTable;
  nextInode: number;
  storedBytes: number;
  /** By device: file systems that are not mounted, with their top directory. */
  unmounted?: Map<string, { mount: Mount; top: number }>;
  /** By device: file systems that need `fsck`, and when the kernel will next stumble on that. */
  damaged?: Map<string, number>;
}

export function inodeAt(disk: Disk, number: number): Inode {
  const inode = disk.inodes.get(number);
  if (!inode) throw new SystemError('ENOENT');
  return inode;
}

export function mountOf(disk: Disk, inode: Inode): Mount {
  const mount = disk.mounts.get(inode.mount);
  if (!mount) throw new Error(`inode ${inode.number} is on no mount`);
  return mount;
}

export function writable(disk: Disk, number: number): Inode {
  const inode = inodeAt(disk, number);
  if (!disk.inodes.isShared(number)) return inode;
  const own = { ...inode, content: inode.content.slice(), entries: inode.entries && new Map(inode.entries) };
  disk.inodes.set(number, own);
  return own;
}

const inBlocks = (bytes: number): number => Math.ceil(bytes / BLOCK_BYTES) * BLOCK_BYTES;

/** What `du` counts for one inode. */
export function allocatedBytes(inode: Inode): number {
  return inode.generated || inode.kind === 'symlink' ? 0 : inBlocks(inode.size - inode.sparseBytes);
}

/** What `df` shows as available, or with `uid` 0 what root can still write. */
export function availableBytes(mount: Mount, uid = 1): number {
  return Math.max(0, mount.totalBytes - mount.usedBytes - (uid === 0 ? 0 : mount.reservedBytes));
}

/** What `df` shows as Use%, from 0 to 1. */
export function usedShare(mount: Mount): number {
  return mount.usedBytes / Math.max(1, mount.usedBytes + availableBytes(mount));
}

export type InodeSeed = Pick<Inode, 'kind' | 'mount' | 'mode' | 'uid' | 'gid'> & { target?: Bytes };

export function blankInode(number: number, seed: InodeSeed, now: number): Inode {
  const isDirectory = seed.kind === 'directory';
  return {
    number,
    kind: seed.kind,
    mount: seed.mount,
    mode: seed.mode,
    uid: seed.uid,
    gid: seed.gid,
    links: isDirectory ? 2 : 1,
    modifiedAt: now,
    changedAt: now,
    accessedAt: null,
    size: { directory: BLOCK_BYTES, symlink: seed.target?.length ?? 0, file: 0, device: 0 }[seed.kind],
    sparseBytes: 0,
    content: [],
    entries: isDirectory ? new Map() : null,
    target: seed.target ?? '',
    generated: null,
  };
}

export function createInode(disk: Disk, seed: InodeSeed, now: number): Inode {
  if (disk.inodes.size >= STORED_INODES_PER_HOST) {
    throw new LimitError(`a host holds at most ${STORED_INODES_PER_HOST} files (the file limit)`);
  }
  const inode = blankInode(disk.nextInode, seed, now);
  const mount = mountOf(disk, inode);
  const fits = mount.usedInodes < mount.totalInodes && allocatedBytes(inode) <= availableBytes(mount, seed.uid);
  if (!fits) throw new SystemError('ENOSPC');
  disk.nextInode++;
  mount.usedInodes++;
  mount.usedBytes += allocatedBytes(inode);
  disk.inodes.set(inode.number, inode);
  return inode;
}

const weightOfAll = (content: readonly Segment[]): number => content.reduce((sum, part) => sum + weightOf(part), 0);

function resize(disk: Disk, inode: Inode, size: number, sparseBytes: number, now: number): void {
  const before = allocatedBytes(inode);
  inode.size = size;
  inode.sparseBytes = sparseBytes;
  inode.modifiedAt = now;
  inode.changedAt = now;
  const mount = mountOf(disk, inode);
  mount.usedBytes += allocatedBytes(inode) - before;
  mount.writtenBytes += Math.max(0, allocatedBytes(inode) - before);
}

/** How many more bytes `uid` can add to a file. */
export function roomFor(disk: Disk, inode: Inode, uid: number): number {
  const mount = mountOf(disk, inode);
  if (mount.readOnly) return 0;
  const freeBlocks = Math.floor(availableBytes(mount, uid) / BLOCK_BYTES) * BLOCK_BYTES;
  return freeBlocks + allocatedBytes(inode) - (inode.size - inode.sparseBytes);
}

/** Appends as much as fits, and says whether that was all of it. */
export function append(disk: Disk, number: number, segment: Segment, uid: number, now: number): boolean {
  const size = sizeOf(segment);
  const written = Math.min(size, roomFor(disk, inodeAt(disk, number), uid));
  if (written === 0) return size === 0;
  const inode = writable(disk, number);
  for (const piece of written === size ? [segment] : sliceContent([segment], 0, written)) {
    const last = inode.content.at(-1);
    const joins = typeof piece === 'string' && typeof last === 'string' && last.length < JOINED_BYTES;
    if (joins) inode.content[inode.content.length - 1] = last + piece;
    else inode.content.push(piece);
    disk.storedBytes += weightOf(piece);
  }
  resize(disk, inode, inode.size + written, inode.sparseBytes, now);
  return written === size;
}

/** Swaps a file's last segment for a longer one, if the difference fits. */
export function extendLast(disk: Disk, number: number, longer: Segment, uid: number, now: number): boolean {
  const inode = writable(disk, number);
  const growth = sizeOf(longer) - sizeOf(inode.content.at(-1) ?? '');
  if (growth > roomFor(disk, inode, uid)) return false;
  inode.content[inode.content.length - 1] = longer;
  resize(disk, inode, inode.size + growth, inode.sparseBytes, now);
  return true;
}

/** Makes a log smaller in memory. Its newest segment stays, since that is what is extended and what `tail` reads. */
export function compact(disk: Disk, number: number): void {
  const inode = writable(disk, number);
  const content = [...bound(inode.content.slice(0, -1)), ...inode.content.slice(-1)];
  disk.storedBytes += weightOfAll(content) - weightOfAll(inode.content);
  inode.content = content;
}

export function refuseIfMemoryIsFull(disk: Disk, segment: Segment): void {
  if (disk.storedBytes + weightOf(segment) <= STORED_BYTES_PER_HOST) return;
  throw new LimitError(
    `a host holds at most ${humanSize(STORED_BYTES_PER_HOST)} of distinct content (the storage limit)`,
  );
}

/** Cuts a file, or lengthens it with a hole. */
export function truncate(disk: Disk, number: number, size: number, now: number): void {
  const inode = writable(disk, number);
  const growth = size - inode.size;
  const content = growth > 0 ? [...inode.content, ...filler('\0', growth)] : sliceContent(inode.content, 0, size);
  disk.storedBytes += weightOfAll(content) - weightOfAll(inode.content);
  inode.content = content;
  resize(disk, inode, size, Math.max(0, inode.sparseBytes + growth), now);
}

/** A file's space comes back only when it has no name left and no process holds it open. */
export function freeIfUnused(host: Host, number: number): void {
  const inode = host.disk.inodes.get(number);
  if (!inode || inode.links > 0) return;
  for (const process of host.processes.values()) {
    if (process.files.some((file) => file.inode === number)) return;
  }
  const mount = mountOf(host.disk, inode);
  mount.usedBytes -= allocatedBytes(inode);
  mount.usedInodes--;
  host.disk.storedBytes -= weightOfAll(inode.content);
  host.disk.inodes.delete(number);
}

const parsed = new WeakMap<(text: Bytes) => unknown, WeakMap<Segment[], { size: number; value: unknown }>>();

/** Parses a small file that is read on every tick, such as /etc/hosts, once for each version of it. */
export function parseOnce<Value>(inode: Inode, parse: (text: Bytes) => Value): Value {
  let versions = parsed.get(parse);
  if (!versions) {
    versions = new WeakMap();
    parsed.set(parse, versions);
  }
  // Only an append keeps the same array, and an append changes the size.
  const known = versions.get(inode.content);
  if (known?.size === inode.size) return known.value as Value;
  const value = parse(textOf(sliceContent(inode.content, 0, CONFIG_BYTES)));
  versions.set(inode.content, { size: inode.size, value });
  return value;
}
