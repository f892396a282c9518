import { NotSimulated } from '../../errors.ts';
import type { Proc } from '../../kernel/proc.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import type { Bytes } from '../../text/bytes.ts';
import type { Inode } from '../../world/files/disk.ts';
import type { WalkFailure } from '../../world/files/walk.ts';

const ESCAPES: Readonly<Record<string, string>> = { '\n': '\\n', '\t': '\\t', '\r': '\\r' };
const CONTROLS = /[^ -~\x80-\xff]+/g;

const escaped = (byte: Bytes): Bytes => ESCAPES[byte] ?? `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`;

/** A name as coreutils put it in a message: always in quotes, and safe to paste into a shell. */
export function quoted(name: Bytes): Bytes {
  if (name.includes("'") && !/[^ -~]|["$`\\!]/.test(name)) return `"${name}"`;
  const text = name.replaceAll("'", "'\\''").replace(CONTROLS, (run) => `'$'${[...run].map(escaped).join('')}''`);
  return /[^ -~\x80-\xff]$/.test(name) ? `'${text.slice(0, -1)}` : `'${text}'`;
}

export const quotedIfNeeded = (name: Bytes): Bytes =>
  /[^\w%+,./:@\]{}#~\x80-\xff-]|^[#~]|^$/.test(name) ? quoted(name) : name;

/** Asks on standard error and reads the answer from standard input. */
export function* confirm(proc: Proc, question: Bytes): Run<boolean> {
  proc.printError(`${proc.name}: ${question}? `);
  return /^[yY]/.test((yield* proc.stdin.line()) ?? '');
}

export function describeWalkFailure({ kind, path, error }: WalkFailure): Bytes {
  return `cannot ${kind === 'unreadable' ? 'read directory' : 'access'} ${quoted(path)}: ${error.message}`;
}

/** Of the options that override each other, the one that was given last. */
export function lastOf<Name>(given: readonly { name: PropertyKey }[], ...names: (Name & string)[]): Name | undefined {
  return given.map(({ name }) => names.find((wanted) => wanted === name)).findLast((name) => name !== undefined);
}

/** The value of an option that takes one of a few words. */
export function choice<Value>(flag: string, word: Bytes, values: Readonly<Record<string, Value>>): Value {
  const found = Object.entries(values).find(([name]) => name === word);
  if (found) return found[1];
  const valid = Object.keys(values).filter((name) => name !== '');
  const list = valid.map((name) => `\n  - '${name}'`).join('');
  throw new CommandError(`invalid argument '${word}' for '${flag}'\nValid arguments are:${list}`);
}

export function kindName({ kind, size }: Inode): string {
  const file = size === 0 ? 'regular empty file' : 'regular file';
  return { file, directory: 'directory', symlink: 'symbolic link', device: 'character special file' }[kind];
}

export type TimeKind = 'modified' | 'changed' | 'accessed';

export function timeOf(inode: Inode, kind: TimeKind): number {
  if (kind === 'changed') return inode.changedAt;
  return (kind === 'accessed' ? inode.accessedAt : null) ?? inode.modifiedAt;
}

export function timeKindNamed(word: Bytes): TimeKind {
  if (word === 'birth' || word === 'creation') throw new NotSimulated('the time of birth');
  const kinds = {
    atime: 'accessed',
    access: 'accessed',
    use: 'accessed',
    ctime: 'changed',
    status: 'changed',
  } as const;
  return choice('--time', word, kinds);
}
