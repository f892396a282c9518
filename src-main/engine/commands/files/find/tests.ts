import { NotSimulated } from '../../../errors.ts';
import { CommandError } from '../../../kernel/run.ts';
import type { Bytes } from '../../../text/bytes.ts';
import { parseDate } from '../../../text/dates.ts';
import { matchesGlob } from '../../../text/glob.ts';
import { compileRegex, RegexError } from '../../../text/regex/index.ts';
import { GIB, KIB, MIB } from '../../../text/sizes.ts';
import { DAY, MINUTE } from '../../../text/time.ts';
import { type Inode, mountOf } from '../../../world/files/disk.ts';
import { EXECUTE, READ, WRITE } from '../../../world/files/lookup.ts';
import { parseMode } from '../../../world/files/modes.ts';
import { baseName } from '../../../world/files/paths.ts';
import type { Visit } from '../../../world/files/walk.ts';
import { must } from '../../operands.ts';
import { gidNamed, uidNamed } from '../chown.ts';
import { quoted, type TimeKind, timeOf } from '../conventions.ts';
import type { Primary, Search } from './context.ts';

export const TYPE_LETTERS = { file: 'f', directory: 'd', symlink: 'l', device: 'c' } as const;
const SIZE_UNITS: Readonly<Record<string, number>> = { b: 512, c: 1, w: 2, k: KIB, M: MIB, G: GIB };
const TIME_KINDS: Readonly<Record<string, TimeKind>> = { a: 'accessed', c: 'changed' };

export const timeKindOf = (letter: string | undefined): TimeKind => TIME_KINDS[letter ?? ''] ?? 'modified';

/** A test that takes one argument. */
const test =
  (build: (word: Bytes, search: Search, name: string) => (visit: Visit) => boolean): Primary =>
  (search, next, name) => {
    const passes = build(next(), search, name);
    return ({ visit }) => passes(visit);
  };

const plain =
  (passes: (inode: Inode, search: Search) => boolean): Primary =>
  (search) =>
  ({ visit }) =>
    passes(visit.inode, search);

function signedNumber(word: Bytes, name: string): [sign: string, amount: number] {
  const [, sign = '', digits] = /^([-+]?)(\d+(?:\.\d*)?|\.\d+)$/.exec(word) ?? [];
  if (digits === undefined) throw new CommandError(`invalid argument \`${word}' to \`${name}'`);
  return [sign, Number(digits)];
}

function comparison(word: Bytes, name: string): (value: number) => boolean {
  const [sign, amount] = signedNumber(word, name);
  if (sign === '') return (value) => value === amount;
  return (value) => (sign === '+' ? value > amount : value < amount);
}

const counting = (of: (inode: Inode) => number): Primary =>
  test((word, _, name) => {
    const compare = comparison(word, name);
    return ({ inode }) => compare(of(inode));
  });

const globbing = (of: (visit: Visit) => Bytes | undefined): Primary =>
  test((pattern, { proc }, name) => (visit) => {
    const text = of(visit);
    proc.spend(5 + (pattern.length * (text?.length ?? 0)) / 16);
    return text !== undefined && matchesGlob(pattern, text, { ignoreCase: name.startsWith('-i') });
  });

const regex = test((source, { proc, extendedRegex }, name) => {
  // In the default dialect + and ? are operators as they stand, and a backslash makes them plain.
  const basic = source.replace(/\[\^?\]?[^\]]*\]|\\.|[+?]/g, (part) => {
    if (part === '+' || part === '?') return `\\${part}`;
    return /^\\[+?{}]$/.test(part) ? part.slice(1) : part;
  });
  const options = { flavour: extendedRegex ? 'extended' : 'basic', ignoreCase: name === '-iregex' } as const;
  try {
    const compiled = compileRegex(extendedRegex ? source : basic, options, (work) => proc.spend(work));
    return ({ path }) => compiled.exec(path)?.groups[0] === path;
  } catch (error) {
    throw error instanceof RegexError
      ? new CommandError(`failed to compile regular expression '${source}': ${error.message}`)
      : error;
  }
});

const type = test((word, { proc }, name) => {
  const letters = word.split(',');
  const unknown = letters.find((letter) => !/^[fdlcbps]$/.test(letter));
  if (unknown !== undefined) throw new CommandError(`Unknown argument to ${name}: ${unknown}`);
  return ({ inode, path }) =>
    letters.includes(TYPE_LETTERS[((name === '-xtype' && proc.files.peek(path)) || inode).kind]);
});

const size = test((word, _, name) => {
  const letter = /[^\d.]$/.exec(word)?.[0];
  const unit = SIZE_UNITS[letter ?? 'b'];
  if (!unit) throw new CommandError(`invalid -size type \`${letter}'`);
  const compare = comparison(letter ? word.slice(0, -1) : word, name);
  return ({ inode }) => compare(Math.ceil(inode.size / unit));
});

const age = test((word, search, name) => {
  const [sign, amount] = signedNumber(word, name);
  const inDays = name.endsWith('time');
  const { origin } = search;
  return ({ inode }) => {
    const elapsed = (origin - timeOf(inode, timeKindOf(name[1]))) / (inDays ? DAY : MINUTE);
    const least = inDays ? amount : amount - 1;
    if (sign === '') return elapsed >= least && elapsed < least + 1;
    return sign === '-' ? elapsed < amount : elapsed >= least + 1;
  };
});

const reference = ({ proc }: Search, path: Bytes): Inode => must(quoted(path), () => proc.files.stat(path, false));

const newer = test((word, search, name) => {
  const [, own, other] = /^-newer(.)(.)$/.exec(name) ?? [name, name[1]];
  const since = other === 't' ? parseDate(word, search.origin) : timeOf(reference(search, word), timeKindOf(other));
  if (since === undefined) throw new CommandError(`I cannot figure out how to interpret '${word}' as a date or time`);
  return ({ inode }) => timeOf(inode, timeKindOf(own)) > since;
});

const permissions = test((word) => {
  const bits = parseMode(word.replace(/^[-/]/, ''))?.(0, false, 0);
  if (bits === undefined) throw new CommandError(`invalid mode '${word}'`);
  if (word.startsWith('/')) return ({ inode }) => bits === 0 || (inode.mode & bits) !== 0;
  return ({ inode }) => (word.startsWith('-') ? inode.mode & bits : inode.mode) === bits;
});

const owner = test((word, { proc }, name) => {
  const isUser = name === '-user';
  const id = (isUser ? uidNamed : gidNamed)(proc.accounts, word);
  if (id === undefined)
    throw new CommandError(`'${word}' is not the name of ${isUser ? 'a known user' : 'an existing group'}`);
  return ({ inode }) => (isUser ? inode.uid : inode.gid) === id;
});

const depthLimit = test((word, search, name) => {
  if (!/^\d+$/.test(word))
    throw new CommandError(`Expected a positive decimal integer argument to ${name}, but got '${word}'`);
  search[name === '-maxdepth' ? 'maxDepth' : 'minDepth'] = Number(word);
  return () => true;
});

const regexType = test((word, search) => {
  search.extendedRegex = /^(posix-(extended|egrep|awk)|egrep|awk)$/.test(word);
  if (!search.extendedRegex && word !== 'emacs') throw new NotSimulated(`-regextype ${word}`);
  return () => true;
});

const setting =
  (changes: (search: Search) => Partial<Search>): Primary =>
  (search) => {
    Object.assign(search, changes(search));
    return () => true;
  };

function isEmpty({ kind, entries, size, generated }: Inode): boolean {
  return kind === 'directory' ? !generated && entries?.size === 0 : kind === 'file' && size === 0;
}

/** Each key lists the names of one test. */
export const TESTS: Readonly<Record<string, Primary>> = {
  '-name -iname': globbing(({ path }) => baseName(path)),
  '-path -ipath -wholename -iwholename': globbing(({ path }) => path),
  '-lname -ilname': globbing(({ inode }) => (inode.kind === 'symlink' ? inode.target : undefined)),
  '-regex -iregex': regex,
  '-type -xtype': type,
  '-size': size,
  '-mtime -atime -ctime -mmin -amin -cmin': age,
  '-newer -anewer -cnewer -newermt -newerat -newerct -newermm -newercc -newercm -newermc': newer,
  '-perm': permissions,
  '-user -group': owner,
  '-uid': counting((inode) => inode.uid),
  '-gid': counting((inode) => inode.gid),
  '-links': counting((inode) => inode.links),
  '-inum': counting((inode) => inode.number),
  '-samefile': test((path, search) => {
    const { number } = reference(search, path);
    return ({ inode }) => inode.number === number;
  }),
  '-fstype': test(
    (word, { proc }) =>
      ({ inode }) =>
        mountOf(proc.host.disk, inode).type === word,
  ),
  '-empty': plain(isEmpty),
  '-readable': plain((inode, { proc }) => proc.files.can(inode, READ)),
  '-writable': plain((inode, { proc }) => proc.files.can(inode, WRITE)),
  '-executable': plain((inode, { proc }) => proc.files.can(inode, EXECUTE)),
  '-nouser': plain(({ uid }, { proc }) => !proc.accounts.user(uid)),
  '-nogroup': plain(({ gid }, { proc }) => !proc.accounts.group(gid)),
  '-true': plain(() => true),
  '-false': plain(() => false),
  '-maxdepth -mindepth': depthLimit,
  '-regextype': regexType,
  '-depth -d': setting(() => ({ contentsFirst: true })),
  '-xdev -mount': setting(() => ({ oneFileSystem: true })),
  '-daystart': setting(({ proc }) => ({ origin: (Math.floor(proc.world.now / DAY) + 1) * DAY })),
};
