import { defineCommand } from '../../../kernel/command.ts';
import type { Proc } from '../../../kernel/proc.ts';
import type { Run } from '../../../kernel/run.ts';
import { type Bytes, compareBytes } from '../../../text/bytes.ts';
import { matchesGlob } from '../../../text/glob.ts';
import { attempt, SystemError } from '../../../world/errno.ts';
import { allocatedBytes } from '../../../world/files/disk.ts';
import { joinPath } from '../../../world/files/paths.ts';
import { lookupWork } from '../../../world/files/walk.ts';
import { quoted, timeOf } from '../conventions.ts';
import { type Entry, formatEntries, spelled } from './format.ts';
import { LS_OPTIONS, type Order, type Settings, settingsOf } from './options.ts';

const MINOR_TROUBLE = 1;
const SERIOUS_TROUBLE = 2;

const extensionOf = (name: Bytes): Bytes => (name.includes('.') ? name.slice(name.lastIndexOf('.')) : '');
const withPaddedNumbers = (name: Bytes): Bytes => name.replace(/\d+/g, (digits) => digits.padStart(20, '0'));

const COMPARISONS: Readonly<Record<Exclude<Order, 'none'>, (a: Entry, b: Entry, settings: Settings) => number>> = {
  name: () => 0,
  time: (a, b, { timeKind }) => timeOf(b.inode, timeKind) - timeOf(a.inode, timeKind),
  largest: (a, b) => b.inode.size - a.inode.size,
  extension: (a, b) => compareBytes(extensionOf(a.name), extensionOf(b.name)),
  version: (a, b) => compareBytes(withPaddedNumbers(a.name), withPaddedNumbers(b.name)),
};

function sorted(entries: Entry[], settings: Settings): Entry[] {
  const { order, options } = settings;
  if (order === 'none') return entries;
  entries.sort((a, b) => COMPARISONS[order](a, b, settings) || compareBytes(a.name, b.name));
  if (options.reverse) entries.reverse();
  const rank = ({ referent }: Entry): number => (referent?.kind === 'directory' ? 0 : 1);
  return options.directoriesFirst ? entries.sort((a, b) => rank(a) - rank(b)) : entries;
}

function isShown(name: Bytes, { options, dots }: Settings): boolean {
  const matches = (pattern: Bytes): boolean => matchesGlob(pattern, name);
  if (options.ignore.some(matches) || (options.ignoreBackups && name.endsWith('~'))) return false;
  return dots !== undefined || !(name.startsWith('.') || options.hide.some(matches));
}

class Listing {
  status = 0;
  #printed = false;
  readonly #proc: Proc;
  readonly #settings: Settings;

  constructor(proc: Proc, settings: Settings) {
    this.#proc = proc;
    this.#settings = settings;
  }

  *operands(paths: readonly Bytes[]): Run<void> {
    const { options, layout, marks } = this.#settings;
    const entersLinks = !options.directory && layout !== 'long' && marks !== 'classify';
    const found = paths.flatMap((path) => {
      const entered = entersLinks && this.#proc.files.peek(path)?.kind === 'directory';
      return this.#entry(path, path, entered || options.follow || options.followOperands, SERIOUS_TROUBLE);
    });
    const entries = sorted(found, this.#settings);
    const isOpened = ({ inode }: Entry): boolean => inode.kind === 'directory' && !options.directory;
    const directories = entries.filter(isOpened);
    const others = entries.filter((entry) => !isOpened(entry));
    this.#proc.print(formatEntries(this.#proc, others, this.#settings, directories));
    this.#printed = others.length > 0;
    for (const directory of directories) yield* this.#directory(directory, paths.length > 1 || options.recursive, []);
  }

  *#directory({ path, inode }: Entry, headed: boolean, ancestors: readonly number[]): Run<void> {
    const { options, dots } = this.#settings;
    if (!inode.generated && ancestors.includes(inode.number)) {
      return this.#complain(`${path}: not listing already-listed directory`, SERIOUS_TROUBLE);
    }
    const names = attempt(() => this.#proc.files.list(path));
    if (names instanceof SystemError) {
      const status = ancestors.length > 0 ? MINOR_TROUBLE : SERIOUS_TROUBLE;
      return this.#complain(`cannot open directory ${quoted(path)}: ${names.message}`, status);
    }
    this.#proc.spend(names.length * (1 + options.ignore.length + options.hide.length));
    const found = [...(dots && dots !== 'almostAll' ? ['.', '..'] : []), ...names]
      .filter((name) => isShown(name, this.#settings))
      .flatMap((name) => this.#entry(name, joinPath(path, name), options.follow, MINOR_TROUBLE));
    const entries = sorted(found, this.#settings);
    this.#print(headed ? path : undefined, entries);
    yield* this.#proc.pause();
    for (const entry of options.recursive ? entries : []) {
      const isBelow = entry.inode.kind === 'directory' && entry.name !== '.' && entry.name !== '..';
      if (isBelow) yield* this.#directory(entry, true, [...ancestors, inode.number]);
    }
  }

  #print(heading: Bytes | undefined, entries: readonly Entry[]): void {
    const { layout, options, spaceUnit } = this.#settings;
    if (heading !== undefined) this.#proc.print(`${this.#printed ? '\n' : ''}${spelled(heading, this.#settings)}:\n`);
    this.#printed = true;
    const total = entries.reduce((sum, { inode }) => sum + allocatedBytes(inode), 0);
    if (layout === 'long' || options.size) this.#proc.print(`total ${spaceUnit.format(total)}\n`);
    this.#proc.print(formatEntries(this.#proc, entries, this.#settings));
  }

  #entry(name: Bytes, path: Bytes, follow: boolean, status: number): Entry[] {
    const { files } = this.#proc;
    this.#proc.spend(lookupWork(path));
    const inode = attempt(() => files.stat(path, follow));
    if (inode instanceof SystemError) {
      this.#complain(`cannot access ${quoted(path)}: ${inode.message}`, status);
      return [];
    }
    return [{ name, path, inode, referent: inode.kind === 'symlink' ? files.peek(path) : inode }];
  }

  #complain(message: Bytes, status: number): void {
    this.#proc.warn(message);
    this.status = Math.max(this.status, status);
  }
}

export const ls = defineCommand({
  name: 'ls',
  summary: 'list directory contents',
  usage: '[OPTION]... [FILE]...',
  usageStatus: SERIOUS_TROUBLE,
  options: LS_OPTIONS,
  notSimulated: `--author -b --escape -D --dired --format --dereference-command-line-symlink-to-dir --hyperlink
    --indicator-style -q --hide-control-chars --show-control-chars --quoting-style -T --tabsize -Z --context --zero`,
  *run(proc, args): Run {
    const listing = new Listing(proc, settingsOf(proc, args));
    yield* listing.operands(args.operands.length > 0 ? args.operands : ['.']);
    return listing.status;
  },
});
