import { KIB } from '../../text/sizes.ts';
import { allocatedBytes, createInode, type Mount, mountOf, writable } from '../../world/files/disk.ts';
import { treeOf, uuidOf, volumesOf } from '../../world/files/volumes.ts';
import type { Stage } from '../stage.ts';

const BYTES_PER_INODE = 16 * KIB;

function freeDevice({ host }: Stage): string {
  const taken = volumesOf(host.disk).map(({ device }) => device);
  return [...'defghijklm'].map((letter) => `/dev/sd${letter}1`).find((name) => !taken.includes(name)) ?? '/dev/sdz1';
}

/** Makes it so that a directory, with all that it holds, has always been a file system of its own. */
export function giveOwnVolume(stage: Stage, path: string, label: string, bytes: number, options = 'defaults'): Mount {
  const { world, host, files } = stage;
  const { disk } = host;
  files.makeDirectories(path);
  const top = files.stat(path);
  const outer = mountOf(disk, top);
  const hidden = createInode(
    disk,
    { kind: 'directory', mount: outer.path, mode: 0o755, uid: 0, gid: 0 },
    top.modifiedAt,
  );
  const mount: Mount = {
    ...outer,
    path,
    label,
    device: freeDevice(stage),
    covers: hidden.number,
    totalBytes: bytes,
    reservedBytes: 0,
    usedBytes: 0,
    totalInodes: bytes / BYTES_PER_INODE,
    usedInodes: 0,
    writtenBytes: 0,
  };
  for (const inode of treeOf(disk, top.number)) {
    writable(disk, inode.number).mount = path;
    outer.usedBytes -= allocatedBytes(inode);
    outer.usedInodes--;
    mount.usedBytes += allocatedBytes(inode);
    mount.usedInodes++;
  }
  disk.mounts.set(path, mount);
  const { modifiedAt } = files.stat('/etc/fstab');
  files.write('/etc/fstab', `UUID=${uuidOf(world, mount.device)}  ${path}  ext4  ${options}  0  2\n`, 'append');
  files.setModified('/etc/fstab', modifiedAt);
  return mount;
}
