import { NotSimulated } from '../../../errors.ts';
import type { Arguments } from '../../../kernel/options.ts';
import type { Proc } from '../../../kernel/proc.ts';
import { CommandError } from '../../../kernel/run.ts';
import type { Bytes } from '../../../text/bytes.ts';
import { KIB } from '../../../text/sizes.ts';
import { choice, lastOf, type TimeKind, timeKindNamed } from '../conventions.ts';
import type { SizeUnit } from '../size-units.ts';
import { sizeUnitIn, unitOf } from '../size-units.ts';

export const LS_OPTIONS = {
  all: { flags: '-a --all', help: 'include names that start with a dot' },
  almostAll: { flags: '-A --almost-all', help: 'the same, without . and ..' },
  ignoreBackups: { flags: '-B --ignore-backups', help: 'leave out names that end in ~' },
  ignore: { flags: '-I --ignore', value: 'PATTERN', repeats: true, help: 'leave out names that match' },
  hide: { flags: '--hide', value: 'PATTERN', repeats: true, help: 'the same, unless -a or -A is given' },
  directory: { flags: '-d --directory', help: 'list a directory itself, not what is in it' },
  recursive: { flags: '-R --recursive', help: 'list subdirectories too' },
  follow: { flags: '-L --dereference', help: 'describe what each link points to' },
  followOperands: { flags: '-H --dereference-command-line', help: 'the same, for operands only' },
  long: { flags: '-l', help: 'show mode, owner, size and time' },
  noOwner: { flags: '-g', help: 'like -l, without the owner' },
  longNoGroup: { flags: '-o', help: 'like -l, without the group' },
  noGroup: { flags: '-G --no-group', help: 'leave the group out of -l' },
  numeric: { flags: '-n --numeric-uid-gid', help: 'like -l, with numbers for owner and group' },
  single: { flags: '-1', help: 'one name on each line' },
  columns: { flags: '-C', help: 'fill columns downwards' },
  across: { flags: '-x', help: 'fill columns across' },
  commas: { flags: '-m', help: 'separate names with commas' },
  width: { flags: '-w --width', value: 'COLS', help: 'fit this width' },
  inode: { flags: '-i --inode', help: 'show inode numbers' },
  size: { flags: '-s --size', help: 'show the disk space of each file' },
  human: { flags: '-h --human-readable', help: 'sizes such as 1.5G' },
  si: { flags: '--si', help: 'the same, in powers of 1000' },
  kilo: { flags: '-k --kibibytes', help: 'count disk space in KiB, as by default' },
  blockSize: { flags: '--block-size', value: 'SIZE', help: 'sizes in this unit' },
  classify: { flags: '-F --classify', help: 'mark directories /, links @ and programs *' },
  fileType: { flags: '--file-type', help: 'the same, without *' },
  slash: { flags: '-p', help: 'mark directories with /' },
  color: { flags: '--color', value: 'WHEN', optional: true, help: 'always, auto or never' },
  literal: { flags: '-N --literal', help: 'do not quote names' },
  quote: { flags: '-Q --quote-name', help: 'put names in double quotes' },
  time: { flags: '-t', help: 'newest first' },
  largest: { flags: '-S', help: 'largest first' },
  extension: { flags: '-X', help: 'sort by extension' },
  version: { flags: '-v', help: 'sort numbers in names by value' },
  none: { flags: '-U', help: 'do not sort' },
  raw: { flags: '-f', help: 'like -aU' },
  sort: { flags: '--sort', value: 'WORD', help: 'none, size, time, version or extension' },
  reverse: { flags: '-r --reverse', help: 'reverse the order' },
  directoriesFirst: { flags: '--group-directories-first', help: 'directories before files' },
  changed: { flags: '-c', help: 'use the time of the last change of status' },
  accessed: { flags: '-u', help: 'use the time of the last access' },
  timeKind: { flags: '--time', value: 'WORD', help: 'atime or ctime' },
  fullTime: { flags: '--full-time', help: 'like -l --time-style=full-iso' },
  timeStyle: { flags: '--time-style', value: 'STYLE', help: 'full-iso, long-iso, iso or +FORMAT' },
} as const;

export type LsArguments = Arguments<typeof LS_OPTIONS>;
export type Layout = 'long' | 'single' | 'columns' | 'across' | 'commas';
export type Order = 'name' | 'time' | 'largest' | 'extension' | 'version' | 'none';

/** What the options come to, once those that override each other have done so. */
export interface Settings {
  options: LsArguments['options'];
  layout: Layout;
  order: Order;
  timeKind: TimeKind;
  timeFormats: readonly [old: Bytes, recent: Bytes];
  dots: 'all' | 'almostAll' | 'raw' | undefined;
  marks: 'classify' | 'fileType' | 'slash' | undefined;
  sizeUnit: SizeUnit;
  spaceUnit: SizeUnit;
  width: number;
  coloured: boolean;
  quotes: boolean;
}

function layoutOf(proc: Proc, { given }: LsArguments): Layout {
  let layout: Layout = proc.screen ? 'columns' : 'single';
  for (const { name } of given) {
    if (['long', 'noOwner', 'longNoGroup', 'numeric', 'fullTime'].includes(name)) layout = 'long';
    else if (name === 'columns' || name === 'across' || name === 'commas') layout = name;
    else if (name === 'single' && layout !== 'long') layout = name;
  }
  return layout;
}

function orderOf({ given, options }: LsArguments): Order | undefined {
  const last = lastOf(given, 'time', 'largest', 'extension', 'version', 'none', 'raw', 'sort');
  if (last !== 'sort') return last === 'raw' ? 'none' : last;
  if (options.sort === 'width') throw new NotSimulated('--sort=width');
  const orders = { none: 'none', time: 'time', size: 'largest', extension: 'extension', version: 'version' } as const;
  return choice('--sort', options.sort ?? '', orders);
}

function timeFormatsOf({ options }: LsArguments): Settings['timeFormats'] {
  const style = options.timeStyle ?? (options.fullTime ? 'full-iso' : 'locale');
  if (style.startsWith('+')) {
    const [old = '', recent = old] = style.slice(1).split('\n');
    return [old, recent];
  }
  return choice<Settings['timeFormats']>('time style', style, {
    'full-iso': ['%F %T.%N %z', '%F %T.%N %z'],
    'long-iso': ['%F %R', '%F %R'],
    iso: ['%F ', '%m-%d %R'],
    locale: ['%b %e  %Y', '%b %e %R'],
  });
}

function widthOf(proc: Proc, width: Bytes | undefined): number {
  if (width === undefined) return proc.screen?.columns ?? 80;
  if (!/^\d+$/.test(width)) throw new CommandError(`invalid line width: '${width}'`, 2);
  return Number(width) || Number.POSITIVE_INFINITY;
}

export function settingsOf(proc: Proc, args: LsArguments): Settings {
  const { options, given } = args;
  const layout = layoutOf(proc, args);
  const shortTimeKind = lastOf(given, 'changed', 'accessed') ?? 'modified';
  const timeKind = options.timeKind === undefined ? shortTimeKind : timeKindNamed(options.timeKind);
  const unit = sizeUnitIn(given);
  const auto = proc.screen !== undefined;
  const colours = {
    '': true,
    always: true,
    yes: true,
    force: true,
    never: false,
    no: false,
    none: false,
    auto,
    tty: auto,
  };
  return {
    options,
    layout,
    order: orderOf(args) ?? (timeKind !== 'modified' && layout !== 'long' ? 'time' : 'name'),
    timeKind,
    timeFormats: timeFormatsOf(args),
    dots: lastOf(given, 'all', 'almostAll', 'raw'),
    marks: lastOf(given, 'classify', 'fileType', 'slash'),
    sizeUnit: unit ?? unitOf(1),
    spaceUnit: unit ?? unitOf(KIB),
    width: widthOf(proc, options.width),
    coloured: choice('--color', options.color ?? 'auto', colours),
    quotes: auto && !options.literal,
  };
}
