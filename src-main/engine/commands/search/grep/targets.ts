import { UsageError } from '../../../kernel/options.ts';
import type { Proc } from '../../../kernel/proc.ts';
import { CommandError, type Run } from '../../../kernel/run.ts';
import type { Bytes } from '../../../text/bytes.ts';
import { matchesGlob } from '../../../text/glob.ts';
import type { SystemError } from '../../../world/errno.ts';
import { baseName } from '../../../world/files/paths.ts';
import { walk } from '../../../world/files/walk.ts';
import { type GrepArguments, lastOf, TROUBLE } from './options.ts';
import { linesIn } from './patterns.ts';

const GLOB_WORK = 30;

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
  const { directories, followsLinks, rules, excludedDirectories } = selection;
  if (operand !== undefined && (operand === '-' || proc.files.peek(operand)?.kind !== 'directory')) {
    const target = { path: operand, isInDirectory: false };
    const kind = operand === '-' ? undefined : proc.files.peek(operand)?.kind;
    if (!kind || (isIncluded(selection, target) && !(kind === 'device' && selection.skipsDevices))) yield target;
    return;
  }
  if (directories === 'read') yield { path: operand ?? '.', isInDirectory: false };
  if (directories !== 'recurse') return;
  for (const visit of walk(proc, operand ?? '.', followsLinks ? 'always' : 'start')) {
    const path = operand === undefined ? visit.path.replace(/^\.\/(?!-$)/, '') : visit.path;
    const target = { path, isInDirectory: visit.depth > 0 };
    proc.spend(GLOB_WORK * (rules.length + excludedDirectories.length));
    if (visit.kind === 'loop') proc.warn(`${path}: warning: recursive directory loop`);
    else if ('error' in visit) yield { ...target, failure: visit.error };
    else if (visit.inode.kind === 'directory') {
      visit.skip = path !== '.' && excludedDirectories.some((glob) => isNamed(glob, target));
    } else if (isSearched(selection, visit.inode.kind) && isIncluded(selection, target)) yield target;
  }
}

/** Below a directory, -r reads only regular files. -R also reads devices, and complains of links that lead nowhere. */
function isSearched({ followsLinks, skipsDevices }: Selection, kind: string): boolean {
  return kind === 'file' || (followsLinks && !(kind === 'device' && skipsDevices));
}
