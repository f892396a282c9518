import { NotSimulated } from '../../errors.ts';
import type { Proc } from '../../kernel/proc.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import type { Bytes } from '../../text/bytes.ts';
import { attempt, SystemError } from '../../world/errno.ts';
import type { Inode } from '../../world/files/disk.ts';
import { isWithin } from '../../world/files/paths.ts';
import { type Follow, lookupWork, type Visit, type WalkFailure, walk } from '../../world/files/walk.ts';
import { must, succeeds } from '../operands.ts';
import { confirm, quoted } from './conventions.ts';
import { arrow, backUp, type DestinationOptions, type Pair } from './destinations.ts';
import { pour, preserve, segmentsOf } from './transfer.ts';

export interface Replacing {
  clobber?: 'interactive' | 'noClobber' | 'force';
  update?: boolean;
}

export interface CopySettings extends Replacing {
  follow: Follow;
  recursive: boolean;
  kept: ReadonlySet<string>;
  verbose: boolean;
  backups?: DestinationOptions;
  force?: boolean;
  removeFirst?: boolean;
  oneFileSystem?: boolean;
  linking?: 'link' | 'symlink';
}

/** Whether `source` should take the place of what is at the destination. */
export function* mayReplace(
  proc: Proc,
  [from, to]: Pair,
  source: Inode,
  existing: Inode,
  how: Replacing,
): Run<boolean> {
  if (how.clobber === 'noClobber') return false;
  if (existing.number === source.number && !source.generated) {
    throw new CommandError(`${quoted(from)} and ${quoted(to)} are the same file`);
  }
  if (existing.kind === 'directory' && source.kind !== 'directory') {
    throw new CommandError(`cannot overwrite directory ${quoted(to)} with non-directory`);
  }
  if (existing.kind !== 'directory' && source.kind === 'directory') {
    throw new CommandError(`cannot overwrite non-directory ${quoted(to)} with directory ${quoted(from)}`);
  }
  if (how.update && existing.modifiedAt >= source.modifiedAt) return false;
  return how.clobber !== 'interactive' || (yield* confirm(proc, `overwrite ${quoted(to)}`));
}

/** Copies files and trees, for cp, mv and install. */
export class Copier {
  readonly #proc: Proc;
  readonly #settings: CopySettings;
  /** Where each file with several names went, so that its other names become links to that. */
  readonly #copies = new Map<number, Bytes>();

  constructor(proc: Proc, settings: CopySettings) {
    this.#proc = proc;
    this.#settings = settings;
  }

  /** Reports what goes wrong, and says whether all was copied. */
  *copy([source, destination]: Pair): Run<boolean> {
    const mount = this.#proc.files.peek(source)?.mount;
    let whole = true;
    for (const step of walk(this.#proc, source, this.#settings.follow)) {
      const below = step.path.slice(source.length).replace(/^\//, '');
      const to = below === '' ? destination : `${destination.replace(/\/$/, '')}/${below}`;
      this.#proc.spend(6 * lookupWork(to));
      whole = (yield* succeeds(this.#proc, () => this.#take(step, to, mount))) && whole;
    }
    return whole;
  }

  *#take(step: Visit | WalkFailure, to: Bytes, mount: string | undefined): Run<void> {
    if ('error' in step) {
      const verb = step.kind === 'unreadable' ? 'access' : 'stat';
      throw new CommandError(`cannot ${verb} ${quoted(step.path)}: ${step.error.message}`);
    }
    if (step.kind === 'leave') return preserve(this.#proc, step.inode, to, this.#settings.kept);
    if (step.inode.kind !== 'directory') return yield* this.#leaf(step, to);
    step.skip = true;
    this.#directory(step, to);
    step.skip = Boolean(this.#settings.oneFileSystem) && step.inode.mount !== mount;
  }

  #directory({ path, inode, depth }: Visit, to: Bytes): void {
    const { files, process } = this.#proc;
    if (!this.#settings.recursive) throw new CommandError(`-r not specified; omitting directory ${quoted(path)}`);
    const creating = `cannot create directory ${quoted(to)}`;
    const place = must(creating, () => files.locate(to));
    if (depth === 0 && isWithin(place.path, files.find(path).path)) {
      throw new CommandError(`cannot copy a directory, ${quoted(path)}, into itself, ${quoted(to)}`);
    }
    if (place.inode?.kind === 'directory') return;
    if (place.inode)
      throw new CommandError(`cannot overwrite non-directory ${quoted(to)} with directory ${quoted(path)}`);
    must(creating, () => files.makeDirectory(to, (inode.mode & ~process.umask) | 0o700));
    if (this.#settings.verbose) this.#proc.print(arrow([path, to]));
  }

  *#leaf({ path, inode, depth }: Visit, to: Bytes): Run<void> {
    const proc = this.#proc;
    const { follow, backups, verbose, kept, linking, removeFirst, force } = this.#settings;
    const isLink = inode.kind === 'symlink';
    if (isLink && (follow === 'always' || (follow === 'start' && depth === 0))) {
      must(`cannot stat ${quoted(path)}`, () => proc.files.stat(path));
    }
    const existing = proc.files.peek(to, !isLink && !removeFirst);
    if (existing && !(yield* mayReplace(proc, [path, to], inode, existing, this.#settings))) return;
    const backup = backups && backUp(proc, to, backups);
    if (verbose) proc.print(arrow([path, to], backup));
    const twin = kept.has('links') ? this.#copies.get(inode.number) : undefined;
    if (existing && !backup && (removeFirst || isLink || twin || (linking && force))) {
      must(`cannot remove ${quoted(to)}`, () => proc.files.unlink(to));
    }
    if (linking)
      return must(`cannot create link ${quoted(to)} to ${quoted(path)}`, () => proc.files[linking](path, to));
    if (twin) must(`cannot create hard link ${quoted(to)}`, () => proc.files.link(twin, to));
    else if (isLink) must(`cannot create symbolic link ${quoted(to)}`, () => proc.files.symlink(inode.target, to));
    else yield* this.#bytes(path, inode, to);
    if (inode.links > 1) this.#copies.set(inode.number, to);
    preserve(proc, inode, to, kept);
  }

  *#bytes(from: Bytes, inode: Inode, to: Bytes): Run<void> {
    const proc = this.#proc;
    if (inode.kind === 'device' && this.#settings.recursive) throw new NotSimulated('making a device file');
    const input = must(`cannot open ${quoted(from)} for reading`, () => proc.open(from === '-' ? './-' : from));
    const content = yield* segmentsOf(proc, input);
    input.close();
    const output = must(`cannot create regular file ${quoted(to)}`, () => {
      if (to.endsWith('/')) throw new SystemError('ENOTDIR');
      const refused = attempt(() => proc.files.openToWrite(to, 'append', inode.mode & 0o777)) instanceof SystemError;
      if (refused && this.#settings.force && proc.files.peek(to)) proc.files.unlink(to);
      return proc.openToWrite(to, 'truncate');
    });
    const failure = yield* pour(proc, output, content);
    proc.release(output);
    if (failure) throw new CommandError(`error writing ${quoted(to)}: ${failure.message}`);
  }
}
