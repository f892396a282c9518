import { LimitError, NotSimulated } from '../../../errors.ts';
import { UsageError } from '../../../kernel/options.ts';
import type { Proc } from '../../../kernel/proc.ts';
import { FIELD_WIDTH } from '../../../limits.ts';
import { type Bytes, wordsOf } from '../../../text/bytes.ts';
import type { Figures } from '../../../world/procfs/figures.ts';
import { fitted } from '../process-table.ts';
import { COLUMNS, type Column, OTHER_COLUMNS } from './columns.ts';
import type { Request } from './request.ts';

/** The first flag that was given decides. */
const PRESETS: readonly [flag: string, format: string][] = [
  ['u', 'user pid %cpu %mem vsz rss tname stat start_time bsdtime args'],
  ['l', 'f uid pid ppid priority ni vsz rss wchan stat tname bsdtime args'],
  ['j', 'ppid pid pgid sid tname tpgid stat uid bsdtime args'],
];

export function columnNamed(name: Bytes, complaint: string): Column {
  const column = COLUMNS.get(name);
  if (column) return column;
  throw OTHER_COLUMNS.includes(name) ? new NotSimulated(`the column ${name}`) : new UsageError(complaint);
}

function unixFormat(flags: ReadonlySet<string>): string {
  const isFull = flags.has('-f') || flags.has('-F');
  const isLong = flags.has('-l');
  const parts = [
    isLong && 'f s',
    isFull ? 'user=UID' : isLong && 'uid',
    'pid',
    flags.has('-T') && 'spid',
    (isFull || isLong) && 'ppid',
    flags.has('-j') && 'pgid sid',
    flags.has('-L') && 'lwp',
    (isFull || isLong) && 'c',
    isFull && flags.has('-L') && 'nlwp',
    isLong && 'opri ni addr sz wchan',
    flags.has('-F') && `${isLong ? '' : 'sz'} rss psr`,
    isFull && 'stime',
    'tname',
    flags.has('bsd') ? 'stat bsdtime' : 'time',
  ];
  const plainCommand = flags.has('bsd') ? 'args' : 'ucmd';
  return [...parts, isFull ? 'cmd' : plainCommand].filter(Boolean).join(' ');
}

function parseColumn(item: Bytes, flags: ReadonlySet<string>): Column {
  const [, name = '', width, heading] = /^([^:=]*)(?::(\d+))?(?:=(.*))?$/s.exec(item) ?? [];
  const usual = columnNamed(name, `unknown user-defined format specifier "${name || item}"`);
  const column = flags.has('c') && usual.kind === 'command' ? columnNamed('comm', '') : usual;
  if (Number(width) > FIELD_WIDTH) throw new LimitError(`a column is at most ${FIELD_WIDTH} wide (the field limit)`);
  return {
    ...column,
    heading: heading ?? usual.heading,
    width: width ? Number(width) : Math.max(column.width, heading?.length ?? 0),
  };
}

export function columnsOf({ flags, formats }: Request): Column[] {
  const preset = PRESETS.find(([flag]) => flags.has(flag))?.[1];
  const hasOwnFormat = preset !== undefined || ['-f', '-F', '-l', '-j'].some((flag) => flags.has(flag));
  if (formats.length > 0 && hasOwnFormat) throw new UsageError('conflicting format options');
  const format = formats.length > 0 ? formats.join(',') : (preset ?? unixFormat(flags));
  return wordsOf(format.replaceAll(',', ' ')).map((item) => parseColumn(item, flags));
}

/** Lays out one line. A cell that is too wide pushes the next ones along until their padding has absorbed it. */
export function layOut(columns: readonly Column[], cells: readonly Bytes[]): Bytes {
  let line = '';
  let start = 0;
  for (const [index, { width, kind }] of columns.entries()) {
    const cell = cells[index] ?? '';
    const position = kind === 'right' ? start + width - cell.length : start;
    line = line.padEnd(Math.max(position, index === 0 ? 0 : line.length + 1)) + cell;
    start += width + 1;
  }
  return line;
}

/** `branch` draws the process's place in a tree, in front of its command. */
export function cellsOf(proc: Proc, columns: readonly Column[], row: Figures, branch: string): Bytes[] {
  return columns.map(({ value, show, kind, width }, index) => {
    const raw = value(row, proc);
    const text = (kind === 'command' ? branch : '') + (show && typeof raw === 'number' ? show(raw, proc) : String(raw));
    if (index === columns.length - 1 || kind === 'left' || kind === 'right') return text;
    return kind === 'name' ? fitted(text, width) : text.slice(0, width);
  });
}
