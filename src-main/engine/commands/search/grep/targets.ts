import { UsageError } from '../../../kernel/options.ts';
import type { Proc } from '../../../kernel/proc.ts';
import { CommandError, type Run } from '../../../kernel/run.ts';
import type { Bytes } from '../../../text/bytes.ts';
import { matchesGlob } from '../../../text/glob.ts';
import { attempt, SystemError } from '../../../world/errno.ts';
import { baseName, joinPath } from '../../../world/files/paths.ts';
import { type GrepArguments, lastOf, TROUBLE } from './options.ts';
import { linesIn } from './patterns.ts';

const ENTRY_WORK = 30;

/** A file to search, or the reason why a directory cannot be. */
export interface Target {
  path: Bytes;
  isInDirectory: boolean;
  failure?: SystemError;
}

/** Which files the command line asks for. */
export interface Selection {
  directories: string;
  skipsDevices: boolean;
  followsLinks: boolean;
  /** The last rule that matches a name decides. */
  rules: { glob: Bytes; includes: boolean }[];
  excludedDirectories: Bytes[];
}

export function* selectionOf(proc: Proc, args: GrepArguments): Run<Selection> {
  const { options, given } = args;
  const action = lastOf(args, 'directories', 'recursive', 'dereference');
  const directories = action && action.name !== 'directories' ? 'recurse' : (options.directories ?? 'read');
  if (!['read', 'recurse', 'skip'].includes(directories)) {
    throw new UsageError(`invalid argument '${directories}' for '--directories'`);
  }
  if (!['read', 'skip'].includes(options.devices ?? 'read')) throw new CommandError('unknown devices method', TROUBLE);
  const rules: Selection['rules'] = [];
  for (const { name, value } of given) {
    if (name === 'include' || name === 'exclude') rules.push({ glob: value, includes: name === 'include' });
    if (name === 'excludeFrom') for (const glob of yield* linesIn(proc, value)) rules.push({ glob, includes: false });
  }
  const excludedDirectories = options.excludeDirectory.map((glob) => glob.replace(/(?<=[^/])\/+$/, ''));
  const skipsDevices = options.devices === 'skip';
  return { directories, skipsDevices, followsLinks: options.dereference, rules, excludedDirectories };
}

function isNamed(glob: Bytes, { path, isInDirectory }: Target): boolean {
  return matchesGlob(glob, baseName(path)) || (!isInDirectory && matchesGlob(glob, path));
}

function isIncluded({ rules }: Selection, target: Target): boolean {
  return rules.findLast(({ glob }) => isNamed(glob, target))?.includes ?? !rules[0]?.includes;
}

/** The files to search for one operand, in order. With no operand it is the current directory, with no `./` shown. */
export function* targetsOf(proc: Proc, selection: Selection, operand: Bytes | undefined): Generator<Target> {
  const pending = [{ path: operand ?? '.', isInDirectory: false, ancestors: [] as Bytes[] }];
  for (let target = pending.pop(); target; target = pending.pop()) {
    const { path, isInDirectory, ancestors } = target;
    proc.spend(ENTRY_WORK * (1 + selection.rules.length + selection.excludedDirectories.length) + path.length);
    const kind = path === '-' ? undefined : proc.files.peek(path, selection.followsLinks || !isInDirectory)?.kind;
    const skipsDevices = selection.skipsDevices || (isInDirectory && !selection.followsLinks);
    if (kind === 'symlink' || (kind === 'device' && skipsDevices)) continue;
    if (kind !== 'directory' || selection.directories === 'read') {
      if (kind === undefined || isIncluded(selection, target)) yield target;
      continue;
    }
    const isImplied = operand === undefined && !isInDirectory;
    const isExcluded =
      !isImplied && selection.excludedDirectories.some((glob) => isNamed(glob, { path, isInDirectory }));
    if (selection.directories === 'skip' || isExcluded) continue;
    const real = proc.files.find(path).path;
    const names = attempt(() => proc.files.list(path));
    if (names instanceof SystemError) yield { ...target, failure: names };
    else if (ancestors.includes(real)) proc.warn(`${path}: warning: recursive directory loop`);
    else {
      const below = { isInDirectory: true, ancestors: [...ancestors, real] };
      const pathOf = (name: Bytes): Bytes => (isImplied && name !== '-' ? name : joinPath(path, name));
      for (const name of names.reverse()) pending.push({ path: pathOf(name), ...below });
    }
  }
}
