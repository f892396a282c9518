import { defineCommand } from '../../kernel/command.ts';
import { type Arguments, UsageError } from '../../kernel/options.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import type { Bytes } from '../../text/bytes.ts';
import { humanSize, KIB } from '../../text/sizes.ts';
import { table } from '../../text/table.ts';
import { availableBytes, type Mount, mountOf, usedShare } from '../../world/files/disk.ts';
import { eachPath } from '../operands.ts';
import type { SizeUnit } from './size-units.ts';
import { sizeUnitIn, unitOf } from './size-units.ts';

const OPTIONS = {
  all: { flags: '-a --all', help: 'include file systems that have no size' },
  human: { flags: '-h --human-readable', help: 'sizes such as 1.5G' },
  si: { flags: '-H --si', help: 'the same, in powers of 1000' },
  kibibytes: { flags: '-k', help: 'in KiB' },
  mebibytes: { flags: '-m', help: 'in MiB' },
  blockSize: { flags: '-B --block-size', value: 'SIZE', help: 'in this unit' },
  inodes: { flags: '-i --inodes', help: 'show inodes, not space' },
  showType: { flags: '-T --print-type', help: 'show the type' },
  portable: { flags: '-P --portability', help: 'use the headings of POSIX' },
  local: { flags: '-l --local', help: 'local file systems only, which all are' },
  only: { flags: '-t --type', value: 'TYPE', repeats: true, help: 'this type only' },
  except: { flags: '-x --exclude-type', value: 'TYPE', repeats: true, help: 'all but this type' },
  output: { flags: '--output', value: 'FIELDS', optional: true, help: 'these columns, such as source,pcent,target' },
  total: { flags: '--total', help: 'add a grand total' },
} as const;

type Options = Arguments<typeof OPTIONS>['options'];
type Row = Mount & { file: Bytes };

interface Column {
  heading: string;
  /** Its least width. Negative for text, which is aligned left. */
  width: number;
  value(row: Row): string;
}

const percent = (share: number, total: number): string => (total === 0 ? '-' : `${Math.ceil(share * 100 - 1e-9)}%`);

function columnsFor(unit: SizeUnit, { portable, output }: Options): Map<string, Column> {
  const count = unit.bytes === 0 ? unit.format : String;
  const posix = portable && unit.bytes > 0;
  const blocks = posix
    ? `${unit.bytes}-blocks`
    : `${humanSize(unit.bytes).replace('.0', '').replace(/\d$/, '$&B')}-blocks`;
  const available = unit.bytes === 0 || output !== undefined ? 'Avail' : 'Available';
  const columns: Record<string, Column> = {
    source: { heading: 'Filesystem', width: -14, value: (row) => row.device },
    fstype: { heading: 'Type', width: -4, value: (row) => row.type },
    itotal: { heading: 'Inodes', width: 5, value: (row) => count(row.totalInodes) },
    iused: { heading: 'IUsed', width: 5, value: (row) => count(row.usedInodes) },
    iavail: { heading: 'IFree', width: 5, value: (row) => count(row.totalInodes - row.usedInodes) },
    ipcent: { heading: 'IUse%', width: 4, value: (row) => percent(row.usedInodes / row.totalInodes, row.totalInodes) },
    size: { heading: unit.bytes === 0 ? 'Size' : blocks, width: 5, value: (row) => unit.format(row.totalBytes) },
    used: { heading: 'Used', width: 5, value: (row) => unit.format(row.usedBytes) },
    avail: { heading: available, width: 5, value: (row) => unit.format(availableBytes(row)) },
    pcent: { heading: posix ? 'Capacity' : 'Use%', width: 4, value: (row) => percent(usedShare(row), row.totalBytes) },
    file: { heading: 'File', width: -1, value: (row) => row.file },
    target: { heading: 'Mounted on', width: -1, value: (row) => row.path },
  };
  return new Map(Object.entries(columns));
}

function chosenColumns(unit: SizeUnit, options: Options): Column[] {
  const columns = columnsFor(unit, options);
  if (options.output !== undefined && (options.inodes || options.showType || options.portable)) {
    throw new UsageError('options -i, -T and -P and --output are mutually exclusive');
  }
  if (options.output === '') return [...columns.values()];
  const figures = options.inodes ? 'itotal,iused,iavail,ipcent' : 'size,used,avail,pcent';
  return (options.output ?? `source,${options.showType ? 'fstype,' : ''}${figures},target`).split(',').map((name) => {
    const column = columns.get(name);
    if (!column) throw new UsageError(`option --output: field '${name}' unknown`);
    return column;
  });
}

function totalOf(rows: readonly Row[]): Row {
  const sum = (of: (row: Row) => number): number => rows.reduce((total, row) => total + of(row), 0);
  return {
    device: 'total',
    type: '-',
    path: '-',
    file: '-',
    readOnly: false,
    totalBytes: sum((row) => row.totalBytes),
    usedBytes: sum((row) => row.usedBytes),
    reservedBytes: sum((row) => row.totalBytes - row.usedBytes - availableBytes(row)),
    totalInodes: sum((row) => row.totalInodes),
    usedInodes: sum((row) => row.usedInodes),
    writtenBytes: sum((row) => row.writtenBytes),
  };
}

export const df = defineCommand({
  name: 'df',
  summary: 'report file system space usage',
  usage: '[OPTION]... [FILE]...',
  options: OPTIONS,
  notSimulated: '--sync --no-sync -v',
  *run(proc, { options, operands, given }): Run {
    const { disk } = proc.host;
    const columns = chosenColumns(sizeUnitIn(given) ?? unitOf(KIB), options);
    proc.consulted('mounts');
    const mounts = [...disk.mounts.values()];
    const listed = operands.length > 0 ? [] : mounts.filter((mount) => options.all || mount.totalBytes > 0);
    const found: Row[] = listed.map((mount) => ({ ...mount, file: '-' }));
    const status = eachPath(proc, operands, (file) => {
      found.push({ ...(mounts.find(({ device }) => device === file) ?? mountOf(disk, proc.files.stat(file))), file });
    });
    const rows = found.filter(
      ({ type }) => !options.except.includes(type) && (!options.only[0] || options.only.includes(type)),
    );
    if (rows.length === 0 && status === 0) throw new CommandError('no file systems processed');
    if (rows.length === 0) return status;
    if (options.total) rows.push(totalOf(rows));
    const headings = columns.map(({ heading, width }, index) =>
      width > 0 ? heading.padStart(width) : heading.padEnd(index === columns.length - 1 ? 0 : -width),
    );
    const cells = rows.map((row) => columns.map((column) => column.value(row)));
    proc.print(table([headings, ...cells], columns.map(({ width }) => (width > 0 ? 'r' : 'l')).join('')));
    return status;
  },
});
