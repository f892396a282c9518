import { NotSimulated } from '../../errors.ts';
import { defineCommand } from '../../kernel/command.ts';
import { UsageError } from '../../kernel/options.ts';
import type { Proc } from '../../kernel/proc.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import { type Bytes, joinLines } from '../../text/bytes.ts';
import { SECOND } from '../../text/time.ts';
import { BLOCK_BYTES, type Mount } from '../../world/files/disk.ts';
import { absolutePath, isWithin } from '../../world/files/paths.ts';
import { fstabOf, mountVolume, unmountVolume, uuidOf, volumeNamed, volumesOf } from '../../world/files/volumes.ts';

export const MOUNT_FAILURE = 32;
const FSCK = { clean: 0, corrected: 1, uncorrected: 4, failed: 8 };
const CHECK_MS = 6 * SECOND;
const PASSES = [
  'Pass 1: Checking inodes, blocks, and sizes',
  'Pass 2: Checking directory structure',
  'Pass 3: Checking directory connectivity',
  'Pass 4: Checking reference counts',
  'Pass 5: Checking group summary information',
];

const isMounted = ({ host }: Proc, { device }: Mount): boolean => !host.disk.unmounted?.has(device);

function refuse(name: Bytes, reason: string): never {
  throw new CommandError(`${name}: ${reason}.`, MOUNT_FAILURE);
}

export function mountDevice(proc: Proc, source: Bytes, target: Bytes, readOnly: boolean): void {
  const { world, host } = proc;
  const volume = volumeNamed(world, host, source);
  if (!proc.isRoot) refuse(target, 'must be superuser to use mount');
  if (!volume)
    refuse(target, source.includes('=') ? `can't find ${source}` : `special device ${source} does not exist`);
  if (proc.files.peek(target)?.kind !== 'directory') refuse(target, 'mount point does not exist');
  const { path } = proc.files.find(target);
  if (isMounted(proc, volume) && volume.path === path) refuse(target, `${volume.device} already mounted on ${path}`);
  if (isMounted(proc, volume)) throw new NotSimulated('mounting a file system in two places');
  if ([...host.disk.mounts.keys()].some((other) => isWithin(other, path)))
    throw new NotSimulated('mounting over another file system');
  mountVolume(world, host, volume.device, path, readOnly);
  proc.changed('file', 'mounted', path);
}

/** `mount NAME`, and with no name `mount -a`, which passes over a missing device that is marked `nofail`. */
export function mountFromFstab(proc: Proc, name: Bytes | undefined, readOnly: boolean): void {
  const { world, host, process } = proc;
  const isNamed = (source: Bytes, path: Bytes): boolean =>
    name !== undefined &&
    (path === absolutePath(process.cwd, name) || volumeNamed(world, host, source)?.device === name);
  const entries = fstabOf(world, host).filter(({ source, path, options }) => {
    if (name !== undefined) return isNamed(source, path);
    const isMissing = options.includes('nofail') && !volumeNamed(world, host, source);
    return !host.disk.mounts.has(path) && !options.includes('noauto') && !isMissing;
  });
  if (name !== undefined && entries.length === 0) throw new CommandError(`${name}: can't find in /etc/fstab.`);
  for (const { source, path, type, options } of entries) {
    if (type !== 'ext4' && type !== 'auto') refuse(path, `wrong fs type, bad option, bad superblock on ${source}`);
    mountDevice(proc, source, path, readOnly || options.includes('ro'));
  }
}

function isBusy({ host }: Proc, { path }: Mount): boolean {
  const isInside = (other: Bytes): boolean => isWithin(other, path);
  const holdsFile = [...host.processes.values()].some(
    ({ cwd, files }) => isInside(cwd) || files.some(({ inode }) => host.disk.inodes.get(inode)?.mount === path),
  );
  // A database has its data open, though only its counts are kept.
  const hasServer = [...host.stores.keys()].some(
    (directory) =>
      isInside(directory) && [...host.processes.values()].some(({ daemon }) => daemon?.kind === 'postgres'),
  );
  return holdsFile || hasServer || [...host.disk.mounts.keys()].some((other) => other !== path && isInside(other));
}

export const umount = defineCommand({
  name: 'umount',
  summary: 'unmount a file system',
  usage: 'DIRECTORY|DEVICE...',
  notes: 'The file systems that a host was installed with cannot be unmounted.',
  options: { verbose: { flags: '-v --verbose', help: 'say what is done' } },
  notSimulated: '-a --all -A -c -d -f --force -i -l --lazy -n -O -q -r -R --recursive -t -h -V',
  *run(proc, { options, operands }): Run {
    if (operands.length === 0) throw new UsageError('bad usage');
    for (const name of operands) {
      const path = absolutePath(proc.process.cwd, name);
      const mount = [...proc.host.disk.mounts.values()].find((one) => one.path === path || one.device === name);
      if (!mount) refuse(name, 'not mounted');
      if (!proc.isRoot) refuse(mount.path, 'must be superuser to unmount');
      if (isBusy(proc, mount)) refuse(mount.path, 'target is busy');
      if (mount.covers === undefined) throw new NotSimulated(`unmounting ${mount.path}`);
      unmountVolume(proc.world, proc.host, mount, mount.covers);
      proc.changed('file', 'unmounted', mount.path);
      if (options.verbose) proc.warn(`${mount.path} unmounted`);
    }
    return 0;
  },
});

export const mountpoint = defineCommand({
  name: 'mountpoint',
  summary: 'see if a directory is a mount point',
  usage: '[-q] DIRECTORY',
  options: { quiet: { flags: '-q --quiet', help: 'print nothing' } },
  notSimulated: '-d --fs-devno -x --devno --nofollow -h -V',
  *run(proc, { options, operands: [name] }): Run {
    if (name === undefined) throw new UsageError('bad usage');
    if (!proc.files.peek(name)) throw new CommandError(`${name}: No such file or directory`);
    proc.consulted('mounts');
    const isOne = proc.host.disk.mounts.has(proc.files.find(name).path);
    if (!options.quiet) proc.print(`${name} is ${isOne ? '' : 'not '}a mountpoint\n`);
    return isOne ? 0 : MOUNT_FAILURE;
  },
});

export const blkid = defineCommand({
  name: 'blkid',
  summary: "print file systems' labels and UUIDs",
  usage: '[-s TAG] [-o value] [DEVICE]...',
  admin: true,
  options: {
    tags: { flags: '-s --match-tag', value: 'TAG', repeats: true, help: 'show only this tag' },
    output: { flags: '-o --output', value: 'FORMAT', help: 'full or value' },
  },
  notSimulated: '-c -d -g -i -k -l -L --label -p -t -U --uuid -h -V',
  *run(proc, { options: { tags, output = 'full' }, operands }): Run {
    if (output !== 'full' && output !== 'value') throw new NotSimulated(`the format ${output}`);
    proc.consulted('mounts');
    const volumes = volumesOf(proc.host.disk).filter(
      ({ device }) => operands.length === 0 || operands.includes(device),
    );
    for (const { device, label, type } of volumes) {
      const all = { LABEL: label, UUID: uuidOf(proc.world, device), BLOCK_SIZE: BLOCK_BYTES, TYPE: type };
      const shown = Object.entries(all).filter(([tag, value]) => value && (tags.length === 0 || tags.includes(tag)));
      if (output === 'value') proc.print(joinLines(shown.map(([, value]) => `${value}`)));
      else proc.print(`${device}: ${shown.map(([tag, value]) => `${tag}="${value}"`).join(' ')}\n`);
    }
    return volumes.length > 0 ? 0 : 2;
  },
});

function volumeToCheck(proc: Proc, name: Bytes): Mount {
  const { world, host } = proc;
  const listed = fstabOf(world, host).find(({ path }) => path === absolutePath(proc.process.cwd, name));
  const volume = volumeNamed(world, host, listed?.source ?? name);
  if (volume && proc.isRoot) return volume;
  const reason = volume ? 'Permission denied' : 'No such file or directory';
  throw new CommandError(`${reason} while trying to open ${name}`, FSCK.failed);
}

export const fsck = defineCommand({
  name: 'fsck',
  aliases: ['e2fsck', 'fsck.ext4'],
  summary: 'check and repair a file system',
  usage: '[-f] [-y|-n|-p] DEVICE|DIRECTORY',
  notes: 'It asks no questions: give -y, -p or -n for a file system with errors.',
  admin: true,
  options: {
    force: { flags: '-f', help: 'check even if it seems clean' },
    yes: { flags: '-y -p -a', help: 'make the repairs' },
    no: { flags: '-n', help: 'change nothing' },
  },
  notSimulated: '-A -b -B -c -C -D -E -l -M -N -r -R -t -T -v -V -z',
  usageStatus: 16,
  *run(proc, { options, operands: [name] }): Run {
    if (name === undefined) throw new NotSimulated('checking every file system');
    if (proc.name === 'fsck') proc.print('fsck from util-linux 2.38.1\n');
    proc.print('e2fsck 1.47.0 (5-Feb-2023)\n');
    const volume = volumeToCheck(proc, name);
    const { device, label = device, usedInodes, totalInodes, usedBytes, totalBytes } = volume;
    proc.consulted('mounts');
    if (isMounted(proc, volume)) {
      proc.print(`${options.no ? 'Warning!  ' : ''}${device} is mounted.\n`);
      if (!options.no) throw new CommandError('Cannot continue, aborting.', FSCK.failed);
    }
    const hasErrors = proc.host.disk.damaged?.has(device) ?? false;
    const usage = `${usedInodes}/${totalInodes} files, ${usedBytes / BLOCK_BYTES}/${totalBytes / BLOCK_BYTES} blocks`;
    if (!hasErrors && !options.force) {
      proc.print(`${label}: clean, ${usage}\n`);
      return FSCK.clean;
    }
    if (hasErrors && !options.yes && !options.no) throw new NotSimulated('answering its questions (give -y or -n)');
    if (hasErrors) proc.print(`${label} contains a file system with errors, check forced.\n`);
    yield* proc.sleep(CHECK_MS);
    const mends = hasErrors && !options.no && !isMounted(proc, volume);
    const outcome = mends
      ? `${label}: ***** FILE SYSTEM WAS MODIFIED *****`
      : `${label}: ********** WARNING: Filesystem still has errors **********`;
    const repair = [
      'Block bitmap differences: Group 272 block bitmap does not match checksum.',
      `Fix? ${mends ? 'yes' : 'no'}`,
      '',
      outcome,
    ];
    proc.print(joinLines([...PASSES, ...(hasErrors ? repair : []), `${label}: ${usage}`]));
    if (!mends) return hasErrors ? FSCK.uncorrected : FSCK.clean;
    proc.host.disk.damaged?.delete(device);
    proc.changed('file', 'repaired', device);
    return FSCK.corrected;
  },
});
