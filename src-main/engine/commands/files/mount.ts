import { NotSimulated } from '../../errors.ts';
import { defineCommand } from '../../kernel/command.ts';
import type { Proc } from '../../kernel/proc.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import { type Bytes, encodeUtf8, joinLines } from '../../text/bytes.ts';
import { humanSize } from '../../text/sizes.ts';
import { table } from '../../text/table.ts';
import { availableBytes, type Mount, usedShare } from '../../world/files/disk.ts';
import { absolutePath } from '../../world/files/paths.ts';
import { kernelName, uuidOf, volumesOf } from '../../world/files/volumes.ts';
import { SWAP_DEVICE } from '../../world/procfs/platform.ts';
import { numbersOfMount } from './numbers.ts';
import { MOUNT_FAILURE, mountDevice, mountFromFstab } from './volumes.ts';

const optionsOf = ({ readOnly, device }: Mount): string =>
  `${readOnly ? 'ro' : 'rw'}${device.startsWith('/dev/') ? '' : ',nosuid'},noatime`;

/** The mark before one of several entries in a drawn tree. */
const branch = (isLast: boolean): Bytes => encodeUtf8(isLast ? '└─' : '├─');

function mountsOf(proc: Proc): Mount[] {
  proc.consulted('mounts');
  return [...proc.host.disk.mounts.values()];
}

function mountNamed(proc: Proc, name: Bytes): Mount | undefined {
  const path = absolutePath(proc.process.cwd, name);
  return mountsOf(proc).find((mount) => mount.path === path || mount.device === name);
}

function remount(proc: Proc, name: Bytes, readOnly: boolean): void {
  const mount = mountNamed(proc, name);
  if (!proc.isRoot) throw new CommandError(`${name}: must be superuser to use mount.`, MOUNT_FAILURE);
  if (!mount) throw new CommandError(`${name}: mount point not mounted or bad option.`, MOUNT_FAILURE);
  const open = [...proc.host.processes.values()].flatMap((process) => process.files);
  const isBusy = open.some(
    (file) => file.access === 'w' && proc.host.disk.inodes.get(file.inode)?.mount === mount.path,
  );
  if (readOnly && !mount.readOnly && isBusy)
    throw new CommandError(`${mount.path}: mount point is busy.`, MOUNT_FAILURE);
  if (!readOnly && mount.readOnly && proc.host.disk.damaged?.has(mount.device))
    throw new CommandError(
      `${mount.path}: cannot remount ${mount.device} read-write, is write-protected.`,
      MOUNT_FAILURE,
    );
  mount.readOnly = readOnly;
  proc.changed('file', `remounted ${readOnly ? 'read-only' : 'read-write'}`, mount.path);
}

export const mount = defineCommand({
  name: 'mount',
  summary: 'list file systems, or mount one',
  usage: '[-t TYPE] | -a | [-o OPTIONS] [DEVICE] DIRECTORY',
  options: {
    all: { flags: '-a --all', help: 'mount what /etc/fstab lists' },
    options: { flags: '-o --options', value: 'LIST', repeats: true, help: 'remount, ro, rw, defaults and noatime' },
    types: { flags: '-t --types', value: 'LIST', help: 'list these types only' },
  },
  notSimulated: `-B --bind -c -f --fake -F --fork -i -l -L --label -m --mkdir -M --move -n --no-mtab -N -O -r
    --read-only -R --rbind -s -T --fstab -U --uuid -v --verbose -w --rw --source --target -h -V`,
  *run(proc, { options, operands }): Run {
    const words = options.options.flatMap((list) => list.split(','));
    const [first, second] = operands;
    const unknown = words.find((word) => !/^(remount|r[ow]|defaults|noatime)$/.test(word));
    const readOnly = words.findLast((word) => /^r[ow]$/.test(word)) === 'ro';
    if (unknown !== undefined) throw new NotSimulated(`the mount option ${unknown}`);
    if (first === undefined && !options.all) {
      const mounts = mountsOf(proc).filter(({ type }) => options.types?.split(',').includes(type) ?? true);
      proc.print(joinLines(mounts.map((one) => `${one.device} on ${one.path} type ${one.type} (${optionsOf(one)})`)));
    } else if (options.types !== undefined && options.types !== 'ext4')
      throw new NotSimulated(`mounting ${options.types}`);
    else if (first !== undefined && words.includes('remount')) remount(proc, second ?? first, readOnly);
    else if (first !== undefined && second !== undefined) mountDevice(proc, first, second, readOnly);
    else mountFromFstab(proc, first, readOnly);
    return 0;
  },
});

const FINDMNT_COLUMNS: ReadonlyMap<string, (mount: Mount) => string> = new Map([
  ['TARGET', ({ path }: Mount): string => path],
  ['SOURCE', ({ device }: Mount): string => device],
  ['FSTYPE', ({ type }: Mount): string => type],
  ['OPTIONS', optionsOf],
]);

export const findmnt = defineCommand({
  name: 'findmnt',
  summary: 'find a file system',
  usage: '[OPTION]... [DEVICE|MOUNTPOINT]',
  notes: 'The mounts are always shown as a list.',
  options: {
    target: { flags: '-T --target', value: 'PATH', help: 'the mount that holds this path' },
    types: { flags: '-t --types', value: 'LIST', help: 'these types only' },
    output: { flags: '-o --output', value: 'LIST', help: 'any of TARGET, SOURCE, FSTYPE and OPTIONS' },
    noHeadings: { flags: '-n --noheadings', help: 'leave out the headings' },
    list: { flags: '-l --list', help: 'a list, not a tree, as always here' },
  },
  notSimulated: `-A -a -b -C -c -D --df -d -e -F -f -i -J --json -k -M --mountpoint -m -N -O --options -P -p -R -r --raw
    -S --source -s --fstab -U -u -v -w -x --verify --real --pseudo -h -V`,
  *run(
    proc,
    { options: { target, types, output = 'TARGET,SOURCE,FSTYPE,OPTIONS', noHeadings }, operands: [name] },
  ): Run {
    const headings = output.toUpperCase().split(',');
    const unknown = headings.find((heading) => !FINDMNT_COLUMNS.has(heading));
    if (unknown !== undefined) throw new NotSimulated(`the column ${unknown}`);
    const mounts = mountsOf(proc)
      .filter((one) => name === undefined || one === mountNamed(proc, name))
      .filter(({ path }) => target === undefined || path === proc.files.peek(target)?.mount)
      .filter(({ type }) => types?.split(',').includes(type) ?? true);
    if (mounts.length === 0) return 1;
    const rows = mounts.map((one) => headings.map((heading) => FINDMNT_COLUMNS.get(heading)?.(one) ?? ''));
    proc.print(table(noHeadings ? rows : [headings, ...rows], ''));
    return 0;
  },
});

function describeFileSystems(proc: Proc): Bytes {
  const mounted = mountsOf(proc);
  const rows = volumesOf(proc.host.disk).map((one) => {
    const use = [humanSize(availableBytes(one)), `${Math.round(usedShare(one) * 100)}%`, one.path];
    const identity = [kernelName(one.device), one.type, '1.0', one.label ?? '', uuidOf(proc.world, one.device)];
    return [...identity, ...(mounted.includes(one) ? use : [])];
  });
  return table([['NAME', 'FSTYPE', 'FSVER', 'LABEL', 'UUID', 'FSAVAIL', 'FSUSE%', 'MOUNTPOINTS'], ...rows], 'lllllrrl');
}

export const lsblk = defineCommand({
  name: 'lsblk',
  summary: 'list block devices',
  usage: '[OPTION]...',
  options: {
    bytes: { flags: '-b --bytes', help: 'sizes in bytes' },
    fileSystems: { flags: '-f --fs', help: 'a list of file systems, with labels and UUIDs' },
  },
  notSimulated: `-A -a --all -D -d --nodeps -E -e -I -i -J --json -l --list -M -m -n --noheadings -O -o --output -P
    -p --paths -r -S -s -T -t -w -x -z -h -V`,
  *run(proc, { options, operands }): Run {
    if (operands.length > 0) throw new NotSimulated('naming a device');
    const unmounted = [...(proc.host.disk.unmounted?.values() ?? [])].map(({ mount: one }) => ({ ...one, path: '' }));
    if (options.fileSystems) {
      proc.print(describeFileSystems(proc));
      return 0;
    }
    const swap = { device: SWAP_DEVICE, totalBytes: proc.host.swapBytes, path: '[SWAP]' };
    const parts = [...mountsOf(proc), ...unmounted, swap].filter(
      ({ device, totalBytes }) => device.startsWith('/dev/') && totalBytes > 0,
    );
    const diskOf = ({ device }: Pick<Mount, 'device'>): string => device.replace(/\d+$/, '');
    const row = (mark: string, device: string, bytes: number, path: string): string[] => {
      const [major, minor] = numbersOfMount({ device, path });
      const size = options.bytes ? String(bytes) : humanSize(bytes).replace('.0', '');
      const numbers = `${String(major).padStart(3)}:${minor}`;
      return [mark + device.slice('/dev/'.length), numbers, '0', size, '0', mark ? 'part' : 'disk', path];
    };
    const rows = [...new Set(parts.map(diskOf))].flatMap((disk) => {
      const own = parts.filter((part) => diskOf(part) === disk);
      const whole = row(
        '',
        disk,
        own.reduce((sum, part) => sum + part.totalBytes, 0),
        '',
      );
      return [
        whole,
        ...own.map((part) => row(part === own.at(-1) ? '`-' : '|-', part.device, part.totalBytes, part.path)),
      ];
    });
    const text = table([['NAME', 'MAJ:MIN', 'RM', 'SIZE', 'RO', 'TYPE', 'MOUNTPOINTS'], ...rows], 'llrrrll');
    proc.print(text.replace(/^[`|]-/gm, (mark) => branch(mark === '`-')));
    return 0;
  },
});
