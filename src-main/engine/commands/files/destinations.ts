import { UsageError } from '../../kernel/options.ts';
import type { Proc } from '../../kernel/proc.ts';
import { CommandError } from '../../kernel/run.ts';
import type { Bytes } from '../../text/bytes.ts';
import { SystemError } from '../../world/errno.ts';
import { baseName, joinPath } from '../../world/files/paths.ts';
import { must } from '../operands.ts';
import { choice, quoted } from './conventions.ts';

/** What cp, mv, ln and install have in common. */
export const DESTINATION_OPTIONS = {
  into: { flags: '-t --target-directory', value: 'DIRECTORY', help: 'put every source in this directory' },
  notInto: { flags: '-T --no-target-directory', help: 'the destination is the new name, even if it is a directory' },
  simpleBackup: { flags: '-b', help: 'keep a file that would be replaced, with ~ after its name' },
  backup: { flags: '--backup', value: 'CONTROL', optional: true, help: 'the same: simple, numbered or existing' },
  suffix: { flags: '-S --suffix', value: 'SUFFIX', help: 'use this in place of ~' },
  verbose: { flags: '-v --verbose', help: 'say what is done' },
} as const;

export interface DestinationOptions {
  into: Bytes | undefined;
  notInto: boolean;
  simpleBackup: boolean;
  backup: Bytes | undefined;
  suffix: Bytes | undefined;
}

export type Pair = readonly [source: Bytes, destination: Bytes];

function requireDirectory(proc: Proc, label: string, path: Bytes): void {
  must(`${label} ${quoted(path)}`, () => {
    if (proc.files.stat(path).kind !== 'directory') throw new SystemError('ENOTDIR');
  });
}

/** Says where each source goes. `nameIn` gives a source's name in a target directory. */
export function pairUp(proc: Proc, operands: readonly Bytes[], options: DestinationOptions, nameIn = baseName): Pair[] {
  const { into, notInto } = options;
  const [first, second, extra] = operands;
  const allInto = (directory: Bytes, sources: readonly Bytes[]): Pair[] =>
    sources.map((source) => [source, joinPath(directory, nameIn(source))]);
  if (first === undefined) throw new UsageError('missing file operand');
  if (into !== undefined) {
    if (notInto) throw new CommandError('cannot combine --target-directory (-t) and --no-target-directory (-T)');
    requireDirectory(proc, 'target directory', into);
    return allInto(into, operands);
  }
  if (second === undefined) throw new UsageError(`missing destination file operand after ${quoted(first)}`);
  if (notInto && extra !== undefined) throw new UsageError(`extra operand ${quoted(extra)}`);
  const last = operands.at(-1) ?? second;
  if (extra !== undefined) requireDirectory(proc, 'target', last);
  if (notInto || proc.files.peek(last)?.kind !== 'directory') return [[first, second]];
  return allInto(last, operands.slice(0, -1));
}

const CONTROLS = {
  '': 'existing',
  none: 'none',
  off: 'none',
  simple: 'simple',
  never: 'simple',
  existing: 'existing',
  nil: 'existing',
  numbered: 'numbered',
  t: 'numbered',
} as const;

/** Moves a file that is about to be replaced out of the way, if that was asked for. Gives its new name. */
export function backUp(
  proc: Proc,
  path: Bytes,
  { simpleBackup, backup, suffix }: DestinationOptions,
): Bytes | undefined {
  const control = choice('backup type', backup ?? (simpleBackup || suffix !== undefined ? '' : 'none'), CONTROLS);
  const kind = proc.files.peek(path, false)?.kind;
  if (control === 'none' || !kind || kind === 'directory') return undefined;
  let version = 1;
  for (; proc.files.peek(`${path}.~${version}~`, false); version++) proc.spend(40);
  const isNumbered = control === 'numbered' || (control === 'existing' && version > 1);
  const name = isNumbered ? `${path}.~${version}~` : path + (suffix || '~');
  must(`cannot backup ${quoted(path)}`, () => proc.files.rename(path, name));
  return name;
}

/** The line that -v prints. */
export const arrow = ([source, destination]: Pair, backup?: Bytes): Bytes =>
  `${quoted(source)} -> ${quoted(destination)}${backup ? ` (backup: ${quoted(backup)})` : ''}\n`;
