import { NotSimulated } from '../../errors.ts';
import { defineCommand } from '../../kernel/command.ts';
import type { Proc } from '../../kernel/proc.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import { type Bytes, encodeUtf8, joinLines } from '../../text/bytes.ts';
import { humanSize } from '../../text/sizes.ts';
import { table } from '../../text/table.ts';
import type { Mount } from '../../world/files/disk.ts';
import { absolutePath } from '../../world/files/paths.ts';
import { SWAP_DEVICE } from '../../world/procfs/platform.ts';
import { numbersOfMount } from './numbers.ts';

const MOUNT_FAILURE = 32;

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
  mount.readOnly = readOnly;
  proc.changed('file', `remounted ${readOnly ? 'read-only' : 'read-write'}`, mount.path);
}

export const mount = defineCommand({
  name: 'mount',
  summary: 'list file systems, or remount one',
  usage: '[-t TYPE] | -o remount,ro|rw TARGET',
  options: {
    options: { flags: '-o --options', value: 'LIST', repeats: true, help: 'remount, with ro or rw' },
    types: { flags: '-t --types', value: 'LIST', help: 'list these types only' },
  },
  notSimulated: `-a --all -B --bind -c -f --fake -F --fork -i -l -L --label -m --mkdir -M --move -n --no-mtab -N -O -r
    --read-only -R --rbind -s -T --fstab -U --uuid -v --verbose -w --rw --source --target -h -V`,
  *run(proc, { options, operands }): Run {
    const words = options.options.flatMap((list) => list.split(','));
    const target = operands.at(-1);
    if (target === undefined && words.length === 0) {
      const mounts = mountsOf(proc).filter(({ type }) => options.types?.split(',').includes(type) ?? true);
      proc.print(joinLines(mounts.map((one) => `${one.device} on ${one.path} type ${one.type} (${optionsOf(one)})`)));
      return 0;
    }
    const access = words.filter((word) => word !== 'remount');
    if (target === undefined || !words.includes('remount') || !access.every((word) => /^r[ow]$/.test(word))) {
      throw new NotSimulated('any mounting but -o remount,ro and -o remount,rw');
    }
    remount(proc, target, access.at(-1) === 'ro');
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

export const lsblk = defineCommand({
  name: 'lsblk',
  summary: 'list block devices',
  usage: '[OPTION]...',
  options: { bytes: { flags: '-b --bytes', help: 'sizes in bytes' } },
  notSimulated: `-A -a --all -D -d --nodeps -E -e -f --fs -I -i -J --json -l --list -M -m -n --noheadings -O -o --output -P
    -p --paths -r -S -s -T -t -w -x -z -h -V`,
  *run(proc, { options, operands }): Run {
    if (operands.length > 0) throw new NotSimulated('naming a device');
    const swap = { device: SWAP_DEVICE, totalBytes: proc.host.swapBytes, path: '[SWAP]' };
    const parts = [...mountsOf(proc), swap].filter(
      ({ device, totalBytes }) => device.startsWith('/dev/') && totalBytes > 0,
    );
    const diskOf = ({ device }: Pick<Mount, 'device'>): string => device.replace(/\d+$/, '');
    const row = (mark: string, device: string, bytes: number, path: string): string[] => {
      const [major, minor] = numbersOfMount({ device, path });
      const size = options.bytes ? String(bytes) : humanSize(bytes).replace('.0', '');
      const numbers = `${String(major).padStart(3)}:${minor}`;
      return [mark + device.slice('/dev/'.length), numbers, '0', size, '0', path ? 'part' : 'disk', path];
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
