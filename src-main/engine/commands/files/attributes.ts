import type { Proc } from '../../kernel/proc.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import type { Bytes } from '../../text/bytes.ts';
import { ROOT_INODE } from '../../world/files/disk.ts';
import { type Follow, type Visit, type WalkFailure, walk } from '../../world/files/walk.ts';
import { describeWalkFailure, quoted } from './conventions.ts';

/** What chmod, chown and chgrp have in common. */
export const ATTRIBUTE_OPTIONS = {
  recursive: { flags: '-R --recursive', help: 'change everything below a directory too' },
  changes: { flags: '-c --changes', help: 'report each change' },
  verbose: { flags: '-v --verbose', help: 'report on every file' },
  quiet: { flags: '-f --silent --quiet', help: 'keep failures quiet' },
  reference: { flags: '--reference', value: 'FILE', help: 'copy from this file' },
  preserveRoot: { flags: '--preserve-root', help: 'refuse to change all of /' },
  noPreserveRoot: { flags: '--no-preserve-root', help: 'do not refuse, as by default' },
} as const;

type Scope = Record<'recursive' | 'quiet' | 'preserveRoot' | 'noPreserveRoot', boolean>;

export function rootRefusal(proc: Proc, path: Bytes): CommandError {
  const subject = path === '/' ? "'/'" : `${quoted(path)} (same as '/')`;
  const advice = `${proc.name}: use --no-preserve-root to override this failsafe`;
  return new CommandError(`it is dangerous to operate recursively on ${subject}\n${advice}`);
}

/** Calls `change` for each operand, and with -R for all that is below it. It may throw a `CommandError`. */
export function* changeEach(
  proc: Proc,
  paths: readonly Bytes[],
  scope: Scope,
  follow: Follow,
  change: (visit: Visit) => void,
): Run {
  const take = (step: Visit | WalkFailure): void => {
    if ('error' in step) throw new CommandError(describeWalkFailure(step));
    if (step.kind === 'leave') return;
    const isGuarded =
      scope.recursive && scope.preserveRoot && !scope.noPreserveRoot && step.inode.number === ROOT_INODE;
    // One complaint stands for all of /proc.
    step.skip = !scope.recursive || isGuarded || step.inode.generated !== null;
    if (isGuarded) throw rootRefusal(proc, step.path);
    change(step);
  };
  let status = 0;
  for (const path of paths) {
    for (const step of walk(proc, path, follow)) {
      try {
        take(step);
      } catch (error) {
        if (!(error instanceof CommandError)) throw error;
        if (!scope.quiet) proc.warn(error.message);
        status = 1;
      }
      if (proc.shouldPause) yield* proc.pause();
    }
  }
  return status;
}
