import { type Bytes, linesOf, wordsOf } from '../../text/bytes.ts';
import { MINUTE } from '../../text/time.ts';
import { Dice } from '../chance.ts';
import { logKernel } from '../journal.ts';
import type { Host, World } from '../world.ts';
import { type Disk, type Inode, inodeAt, type Mount, writable } from './disk.ts';
import { filesAsRoot } from './files.ts';

/** How long a damaged file system is used before something touches the damage. */
const UNTIL_NOTICED_MS = 2 * MINUTE;

export interface FstabEntry {
  source: Bytes;
  path: Bytes;
  type: Bytes;
  options: Bytes[];
}

export function fstabOf(world: World, host: Host): FstabEntry[] {
  const files = filesAsRoot(world, host);
  const lines = files.peek('/etc/fstab')?.kind === 'file' ? linesOf(files.read('/etc/fstab')) : [];
  return lines
    .map(wordsOf)
    .flatMap(([source, path, type = 'auto', options = 'defaults']) =>
      source && path && !source.startsWith('#') && type !== 'swap'
        ? { source, path: path.replace(/(.)\/$/, '$1'), type, options: options.split(',') }
        : [],
    );
}

/** Every file system on a disk, mounted or not. */
export const volumesOf = ({ mounts, unmounted }: Disk): Mount[] =>
  [...mounts.values(), ...[...(unmounted?.values() ?? [])].map(({ mount }) => mount)].filter(({ device }) =>
    device.startsWith('/dev/'),
  );

export const uuidOf = ({ seed }: World, device: string): string => new Dice(seed, device).uuid();

/** The file system that a device's name, `UUID=…` or `LABEL=…` stands for. */
export function volumeNamed(world: World, host: Host, source: Bytes): Mount | undefined {
  const plain = source.replaceAll('"', '');
  return volumesOf(host.disk).find(({ device, label }) =>
    [device, `UUID=${uuidOf(world, device)}`, label && `LABEL=${label}`].includes(plain),
  );
}

/** A directory and all below it on the same file system. */
export function treeOf(disk: Disk, top: number): Inode[] {
  const first = inodeAt(disk, top);
  const tree = [first];
  for (const { entries } of tree) {
    for (const number of entries?.values() ?? []) {
      const inode = inodeAt(disk, number);
      if (inode.mount === first.mount) tree.push(inode);
    }
  }
  return tree;
}

export const kernelName = (device: string): string => device.slice('/dev/'.length);

/** Puts an inode in a directory's place, and gives the one that was there. */
function swapIn(world: World, host: Host, path: Bytes, number: number): number {
  const { parent, name, inode } = filesAsRoot(world, host).find(path);
  writable(host.disk, parent.number).entries?.set(name, number);
  return inode.number;
}

/** Mounts a file system that is not mounted. What the directory held is hidden until it is unmounted. */
export function mountVolume(world: World, host: Host, device: string, path: Bytes, readOnly: boolean): void {
  const { disk } = host;
  const volume = disk.unmounted?.get(device);
  if (!volume) throw new Error(`${device} is mounted already`);
  for (const { number, mount } of treeOf(disk, volume.top)) if (mount !== path) writable(disk, number).mount = path;
  disk.mounts.set(path, { ...volume.mount, path, readOnly, covers: swapIn(world, host, path, volume.top) });
  disk.unmounted?.delete(device);
  const prefix = `EXT4-fs (${kernelName(device)}):`;
  if (disk.damaged?.has(device)) {
    disk.damaged.set(device, world.now + UNTIL_NOTICED_MS);
    logKernel(world, host, 'warning', `${prefix} warning: mounting fs with errors, running e2fsck is recommended`);
  }
  logKernel(world, host, 'info', `${prefix} mounted filesystem with ordered data mode. Quota mode: none.`);
}

export function unmountVolume(world: World, host: Host, mount: Mount, covers: number): void {
  const { disk } = host;
  const top = swapIn(world, host, mount.path, covers);
  disk.mounts.delete(mount.path);
  disk.unmounted ??= new Map();
  disk.unmounted.set(mount.device, { mount, top });
  logKernel(world, host, 'info', `EXT4-fs (${kernelName(mount.device)}): unmounting filesystem.`);
}

/** `errors=remount-ro`: the kernel stops writing to a file system as soon as it finds that damaged. */
export function noticeDamage(world: World, host: Host): void {
  for (const mount of host.disk.mounts.values()) {
    if (mount.readOnly || (host.disk.damaged?.get(mount.device) ?? Infinity) > world.now) continue;
    const name = kernelName(mount.device);
    const error = 'ext4_validate_block_bitmap:390: comm kworker/u8:2: bg 272: bad block bitmap checksum';
    logKernel(world, host, 'crit', `EXT4-fs error (device ${name}): ${error}`);
    logKernel(world, host, 'err', `Aborting journal on device ${name}-8.`);
    logKernel(world, host, 'crit', `EXT4-fs (${name}): Remounting filesystem read-only`);
    mount.readOnly = true;
  }
}
