import { NotSimulated } from '../../errors.ts';
import { defineCommand } from '../../kernel/command.ts';
import type { Proc } from '../../kernel/proc.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import { encodeUtf8 } from '../../text/bytes.ts';
import { humanSize } from '../../text/sizes.ts';
import { table } from '../../text/table.ts';
import { availableBytes, usedShare } from '../../world/files/disk.ts';
import { kernelName, uuidOf, volumesOf } from '../../world/files/volumes.ts';
import { SWAP_DEVICE } from '../../world/procfs/platform.ts';
import { numbersOfMount } from './numbers.ts';
import { MOUNT_FAILURE } from './volumes.ts';

const LEFT = [
  'NAME',
  'PATH',
  'MAJ:MIN',
  'TYPE',
  'FSTYPE',
  'FSVER',
  'LABEL',
  'UUID',
  'MOUNTPOINT',
  'MOUNTPOINTS',
] as const;
const RIGHT = ['RM', 'SIZE', 'RO', 'FSAVAIL', 'FSUSE%'] as const;
const USUAL = 'NAME,MAJ:MIN,RM,SIZE,RO,TYPE,MOUNTPOINTS';
const FILE_SYSTEMS = 'NAME,FSTYPE,FSVER,LABEL,UUID,FSAVAIL,FSUSE%,MOUNTPOINTS';

type Column = (typeof LEFT | typeof RIGHT)[number];
type Cells = Partial<Record<Column, string>>;

interface Partition {
  device: string;
  bytes: number;
  cells: Cells;
}

function partitionsOf({ world, host }: Proc, size: (bytes: number) => string): Partition[] {
  const partitions = volumesOf(host.disk).map((volume): Partition => {
    const { device, path, type, label, totalBytes } = volume;
    const use = {
      FSAVAIL: size(availableBytes(volume)),
      'FSUSE%': `${Math.round(usedShare(volume) * 100)}%`,
      MOUNTPOINTS: path,
    };
    const cells = { FSTYPE: type, FSVER: '1.0', LABEL: label, ...(host.disk.unmounted?.has(device) ? {} : use) };
    return { device, bytes: totalBytes, cells };
  });
  const swap = {
    device: SWAP_DEVICE,
    bytes: host.swapBytes,
    cells: { FSTYPE: 'swap', FSVER: '1', MOUNTPOINTS: '[SWAP]' },
  };
  return [...partitions, swap]
    .filter(({ bytes }) => bytes > 0)
    .map((each) => ({ ...each, cells: { ...each.cells, TYPE: 'part', UUID: uuidOf(world, each.device) } }));
}

function columnsOf(list: string): Column[] {
  return list
    .toUpperCase()
    .split(',')
    .map((name) => {
      const column = [...LEFT, ...RIGHT].find((each) => each === name);
      if (!column) throw new NotSimulated(`the column ${name}`);
      return column;
    });
}

const diskOf = ({ device }: Partition): string => device.replace(/\d+$/, '');

export const lsblk = defineCommand({
  name: 'lsblk',
  summary: 'list block devices',
  usage: '[OPTION]... [DEVICE]...',
  options: {
    bytes: { flags: '-b --bytes', help: 'sizes in bytes' },
    fileSystems: { flags: '-f --fs', help: 'file systems, with labels and UUIDs' },
    output: { flags: '-o --output', value: '[+]LIST', help: `any of ${[...LEFT, ...RIGHT].join(' ')}` },
    disksOnly: { flags: '-d --nodeps', help: 'leave out partitions' },
    list: { flags: '-l --list', help: 'a list, not a tree' },
    noHeadings: { flags: '-n --noheadings', help: 'leave out the headings' },
    paths: { flags: '-p --paths', help: 'whole paths of devices' },
  },
  notSimulated: '-A -a --all -D -E -e -I -i -J --json -M -m -O -P -r -S -s -T -t -w -x -z -h -V',
  *run(proc, { options, operands }): Run {
    const usual = options.fileSystems ? FILE_SYSTEMS : USUAL;
    const columns = columnsOf(options.output?.replace(/^\+/, `${usual},`) ?? usual);
    const size = (bytes: number): string => (options.bytes ? String(bytes) : humanSize(bytes).replace('.0', ''));
    const row = ({ device, bytes, cells }: Partition, mark = ''): string[] => {
      const [major, minor] = numbersOfMount({ device, path: cells.MOUNTPOINTS ?? '' });
      const all: Cells = {
        ...cells,
        NAME: (options.list ? '' : mark) + (options.paths ? device : kernelName(device)),
        PATH: device,
        'MAJ:MIN': `${String(major).padStart(3)}:${minor}`,
        RM: '0',
        RO: '0',
        SIZE: size(bytes),
        MOUNTPOINT: cells.MOUNTPOINTS,
      };
      return columns.map((column) => all[column] ?? '');
    };
    const partitions = partitionsOf(proc, size);
    const rowsOf = (device: string): string[][] => {
      const named = partitions.find((each) => each.device === device);
      if (named) return [row(named)];
      const own = partitions.filter((each) => diskOf(each) === device);
      if (own.length === 0) throw new CommandError(`${device}: not a block device`, MOUNT_FAILURE);
      const whole = row({ device, bytes: own.reduce((sum, { bytes }) => sum + bytes, 0), cells: { TYPE: 'disk' } });
      return [whole, ...(options.disksOnly ? [] : own).map((each) => row(each, each === own.at(-1) ? '`-' : '|-'))];
    };
    proc.consulted('mounts');
    const rows = (operands.length > 0 ? operands : [...new Set(partitions.map(diskOf))]).flatMap(rowsOf);
    const sides = columns.map((column) => (RIGHT.some((each) => each === column) ? 'r' : 'l')).join('');
    // The marks are laid out as ASCII, since the table counts bytes.
    const text = table(options.noHeadings ? rows : [columns, ...rows], sides);
    proc.print(text.replace(/[`|]-(?=\/dev|[a-z])/g, (mark) => encodeUtf8(mark === '`-' ? '└─' : '├─')));
    return 0;
  },
});
