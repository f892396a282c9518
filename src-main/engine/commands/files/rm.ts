import { defineCommand } from '../../kernel/command.ts';
import { type Arguments, UsageError } from '../../kernel/options.ts';
import type { Proc } from '../../kernel/proc.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import type { Bytes } from '../../text/bytes.ts';
import { attempt, SystemError } from '../../world/errno.ts';
import { type Inode, ROOT_INODE } from '../../world/files/disk.ts';
import { WRITE } from '../../world/files/lookup.ts';
import { baseName } from '../../world/files/paths.ts';
import { lookupWork, type Visit, type WalkFailure, walk } from '../../world/files/walk.ts';
import { forEach, must } from '../operands.ts';
import { rootRefusal } from './attributes.ts';
import { choice, confirm, kindName, lastOf, quoted } from './conventions.ts';

const OPTIONS = {
  force: { flags: '-f --force', help: 'never ask, and pass over what does not exist' },
  always: { flags: '-i', help: 'ask before each removal' },
  once: { flags: '-I', help: 'ask once, for more than three files or with -r' },
  interactive: { flags: '--interactive', value: 'WHEN', optional: true, help: 'never, once or always' },
  recursive: { flags: '-r -R --recursive', help: 'remove directories with all that is in them' },
  empty: { flags: '-d --dir', help: 'remove empty directories' },
  oneFileSystem: { flags: '--one-file-system', help: 'stay out of other mounts' },
  preserveRoot: { flags: '--preserve-root', help: 'refuse to remove /, as by default' },
  noPreserveRoot: { flags: '--no-preserve-root', help: 'do not refuse' },
  verbose: { flags: '-v --verbose', help: 'name each file' },
} as const;

type Asking = 'force' | 'never' | 'once' | 'always' | 'if-protected';

export interface RemovalSettings {
  asking: Asking;
  recursive: boolean;
  verbose: boolean;
  empty?: boolean;
  oneFileSystem?: boolean;
}

/** The removal of one operand. */
export class Removal {
  failed = false;
  /** Directories down to this depth hold something that stays, so they stay too, without a complaint each. */
  #keptDepth = 0;
  #mount = '';
  readonly #proc: Proc;
  readonly #settings: RemovalSettings;

  constructor(proc: Proc, settings: RemovalSettings) {
    this.#proc = proc;
    this.#settings = settings;
  }

  *run(path: Bytes): Run<void> {
    for (const step of walk(this.#proc, path)) {
      if ('error' in step) this.#cannotReach(step);
      else if (step.kind === 'enter') yield* this.#enter(step);
      else if (step.depth < this.#keptDepth) this.#keptDepth = step.depth;
      else yield* this.#remove(step);
      if (this.#proc.shouldPause) yield* this.#proc.pause();
    }
  }

  #cannotReach({ kind, path, depth, error }: WalkFailure): void {
    const isMissing = error.code === 'ENOENT' || error.code === 'ENOTDIR';
    if (isMissing && this.#settings.asking === 'force') return;
    this.#fail(`cannot remove ${quoted(path)}: ${error.message}`, kind === 'unreadable' ? depth + 1 : depth);
  }

  *#enter(visit: Visit): Run<void> {
    const { path, depth, inode } = visit;
    const { recursive, empty, oneFileSystem } = this.#settings;
    if (depth === 0) this.#mount = inode.mount;
    if (inode.kind !== 'directory') return yield* this.#remove(visit);
    visit.skip = true;
    if (!recursive && empty) return yield* this.#remove(visit);
    if (!recursive) return this.#fail(`cannot remove ${quoted(path)}: Is a directory`, depth);
    if (oneFileSystem && inode.mount !== this.#mount) {
      return this.#fail(`skipping ${quoted(path)}, since it's on a different device`, depth);
    }
    // One complaint stands for all of /proc.
    if (inode.generated) return this.#fail(`cannot remove ${quoted(path)}: Operation not permitted`, depth);
    visit.skip = Boolean(inode.entries?.size) && !(yield* this.#allowed('descend into', path, inode));
    if (visit.skip) this.#keptDepth = depth;
  }

  *#remove({ path, depth, inode }: Visit): Run<void> {
    const { files } = this.#proc;
    if (!(yield* this.#allowed('remove', path, inode))) return;
    const isDirectory = inode.kind === 'directory';
    this.#proc.spend(lookupWork(path));
    const failure = attempt(() => (isDirectory ? files.removeDirectory(path) : files.unlink(path)));
    if (failure instanceof SystemError) this.#fail(`cannot remove ${quoted(path)}: ${failure.message}`, depth);
    else if (this.#settings.verbose) this.#proc.print(`removed ${isDirectory ? 'directory ' : ''}${quoted(path)}\n`);
  }

  *#allowed(verb: string, path: Bytes, inode: Inode): Run<boolean> {
    const { asking } = this.#settings;
    if (asking === 'force' || asking === 'never') return true;
    const isProtected = !this.#proc.files.can(inode, WRITE);
    if (asking !== 'always' && !(isProtected && this.#proc.stream(0).terminal)) return true;
    const subject = `${isProtected ? 'write-protected ' : ''}${kindName(inode)} ${quoted(path)}`;
    return yield* confirm(this.#proc, `${verb} ${subject}`);
  }

  #fail(message: Bytes, depth: number): void {
    this.#proc.warn(message);
    this.failed = true;
    this.#keptDepth = Math.max(this.#keptDepth, depth);
  }
}

function askingOf({ options, given }: Arguments<typeof OPTIONS>): Asking {
  const last = lastOf(given, 'force', 'always', 'once', 'interactive') ?? 'if-protected';
  if (last !== 'interactive') return last;
  const words = { '': 'always', never: 'never', no: 'never', once: 'once', always: 'always', yes: 'always' } as const;
  return choice('--interactive', options.interactive ?? '', words);
}

export const rm = defineCommand({
  name: 'rm',
  summary: 'remove files or directories',
  usage: '[OPTION]... [FILE]...',
  options: OPTIONS,
  *run(proc, args): Run {
    const { options, operands, given } = args;
    const asking = askingOf(args);
    if (operands.length === 0 && asking !== 'force') throw new UsageError('missing operand');
    if (asking === 'once' && (options.recursive || operands.length > 3)) {
      const count = `${operands.length} argument${operands.length === 1 ? '' : 's'}`;
      if (!(yield* confirm(proc, `remove ${count}${options.recursive ? ' recursively' : ''}`))) return 0;
    }
    const guardsRoot = lastOf(given, 'preserveRoot', 'noPreserveRoot') !== 'noPreserveRoot';
    let failed = false;
    const status = yield* forEach(proc, operands, function* (path): Run<void> {
      if (options.recursive && ['.', '..'].includes(baseName(path))) {
        throw new CommandError(`refusing to remove '.' or '..' directory: skipping ${quoted(path)}`);
      }
      const isRoot = proc.files.peek(path, false)?.number === ROOT_INODE;
      if (options.recursive && guardsRoot && isRoot) throw rootRefusal(proc, path);
      const removal = new Removal(proc, { ...options, asking });
      yield* removal.run(path);
      failed ||= removal.failed;
    });
    return failed ? 1 : status;
  },
});

export const unlink = defineCommand({
  name: 'unlink',
  summary: 'remove one name of a file',
  usage: 'FILE',
  options: {},
  *run(proc, { operands }): Run {
    if (operands.length === 0) throw new UsageError('missing operand');
    if (operands.length > 1) throw new UsageError(`extra operand '${operands[1]}'`);
    return yield* forEach(proc, operands, (path) =>
      must(`cannot unlink ${quoted(path)}`, () => proc.files.unlink(path)),
    );
  },
});
