import type { Proc } from '../../../kernel/proc.ts';
import { type Bytes, decodeUtf8, joinLines } from '../../../text/bytes.ts';
import { table } from '../../../text/table.ts';
import { DAY, strftime } from '../../../text/time.ts';
import type { Accounts } from '../../../world/accounts.ts';
import { allocatedBytes, type Inode } from '../../../world/files/disk.ts';
import { modeString } from '../../../world/files/modes.ts';
import { quotedIfNeeded, timeOf } from '../conventions.ts';
import { numbersOfDevice } from '../numbers.ts';
import { coloured } from './colours.ts';
import { type Cell, inColumns, withCommasBetween } from './layout.ts';
import type { Settings } from './options.ts';

const HALF_YEAR = 182.62125 * DAY;

export interface Entry {
  name: Bytes;
  path: Bytes;
  inode: Inode;
  /** What it finally points to, or itself if it is no link. */
  referent: Inode | undefined;
}

export const isRecent = (time: number, now: number): boolean => time <= now && time > now - HALF_YEAR;

export function spelled(name: Bytes, { options, quotes }: Settings): Bytes {
  if (options.quote) return `"${name.replace(/["\\]/g, '\\$&')}"`;
  return quotes ? quotedIfNeeded(name) : name;
}

function markOf(inode: Inode | undefined, { marks }: Settings): string {
  if (!marks || !inode) return '';
  if (inode.kind === 'directory') return '/';
  if (inode.kind === 'symlink') return marks === 'slash' ? '' : '@';
  return marks === 'classify' && inode.kind === 'file' && inode.mode & 0o111 ? '*' : '';
}

function nameCell({ name, inode, referent }: Entry, settings: Settings, indent: boolean): Cell {
  const plain = spelled(name, settings);
  const margin = indent && plain === name ? ' ' : '';
  const paint = (text: Bytes, as: Inode | undefined): Bytes => (settings.coloured ? coloured(text, as) : text);
  const showsTarget = settings.layout === 'long' && inode.kind === 'symlink';
  const targetMark = settings.marks === 'slash' ? '' : markOf(referent, settings);
  const suffix = showsTarget
    ? ` -> ${paint(spelled(inode.target, settings), referent)}${targetMark}`
    : markOf(inode, settings);
  return { text: margin + paint(plain, referent && inode) + suffix, width: decodeUtf8(margin + plain + suffix).length };
}

/** The columns that -i and -s put before any layout. */
function prefixes(entries: readonly Entry[], { options, spaceUnit, layout }: Settings): Bytes[] {
  if (!options.inode && !options.size) return [];
  const rows = entries.map(({ inode }) => [
    ...(options.inode ? [String(inode.number)] : []),
    ...(options.size ? [spaceUnit.format(allocatedBytes(inode))] : []),
  ]);
  const lines = layout === 'commas' ? rows.map((row) => row.join(' ')) : table(rows, 'rr').split('\n');
  return lines.map((line) => `${line} `);
}

function longColumns(inode: Inode, settings: Settings, accounts: Accounts, now: number): Bytes[] {
  const { options } = settings;
  const time = timeOf(inode, settings.timeKind);
  const owner = options.numeric ? String(inode.uid) : accounts.userName(inode.uid);
  const group = options.numeric ? String(inode.gid) : accounts.groupName(inode.gid);
  return [
    modeString(inode),
    String(inode.links),
    ...(options.noOwner ? [] : [owner]),
    ...(options.noGroup || options.longNoGroup ? [] : [group]),
    inode.kind === 'device' ? numbersOfDevice(inode).join(', ') : settings.sizeUnit.format(inode.size),
    strftime(settings.timeFormats[isRecent(time, now) ? 1 : 0], time),
  ];
}

/** `unlisted` entries are not shown, but the columns are wide enough for them, as for directories among the operands. */
export function formatEntries(
  proc: Proc,
  entries: readonly Entry[],
  settings: Settings,
  unlisted: Entry[] = [],
): Bytes {
  const { layout, width } = settings;
  const measured = [...entries, ...unlisted];
  const aligns = settings.quotes && layout !== 'single' && layout !== 'commas';
  const indent = aligns && entries.some(({ name }) => spelled(name, settings) !== name);
  const before = prefixes(measured, settings);
  const names = entries.map((entry) => nameCell(entry, settings, indent));
  if (layout === 'long') {
    proc.spend(measured.length * (30 + settings.timeFormats.join('').length));
    const { accounts } = proc;
    const rows = measured.map(({ inode }) => longColumns(inode, settings, accounts, proc.world.now));
    const owners = (settings.options.numeric ? 'r' : 'l').repeat((rows[0]?.length ?? 4) - 4);
    const lines = table(rows, `lr${owners}rl`).split('\n');
    return joinLines(names.map((name, index) => `${before[index] ?? ''}${lines[index]} ${name.text}`));
  }
  const cells = names.map((name, index) => {
    const prefix = before[index] ?? '';
    return { text: prefix + name.text, width: prefix.length + name.width };
  });
  if (layout === 'single') return joinLines(cells.map((cell) => cell.text));
  if (layout === 'commas') return withCommasBetween(cells, width);
  return inColumns(cells, width, layout === 'across', !settings.coloured);
}
