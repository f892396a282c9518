import type { Proc } from '../kernel/proc.ts';
import type { Reader } from '../kernel/reader.ts';
import type { Run } from '../kernel/run.ts';
import type { Bytes } from '../text/bytes.ts';
import { attempt, SystemError } from '../world/errno.ts';

/** The message for a file that cannot be opened. */
type Complaint = (path: Bytes, reason: string) => Bytes;

const plainly: Complaint = (path, reason) => `${path}: ${reason}`;

/** Reads each file in turn, or standard input if there is none. Says whether all of them could be read. */
export function* eachInput(
  proc: Proc,
  paths: readonly Bytes[],
  read: (input: Reader, path: Bytes) => Run<void>,
  complain = plainly,
): Run<boolean> {
  let allRead = true;
  for (const path of paths.length > 0 ? paths : ['-']) {
    const input = attempt(() => proc.open(path));
    if (input instanceof SystemError) {
      proc.warn(complain(path, input.message));
      allRead = false;
      continue;
    }
    try {
      yield* read(input, path);
    } catch (error) {
      if (!(error instanceof SystemError && error.code === 'EISDIR')) throw error;
      proc.warn(plainly(path, error.message));
      allRead = false;
    } finally {
      input.close();
    }
  }
  return allRead;
}

/** Acts on each path, going on after a failure as coreutils do. Gives the exit status. */
export function eachPath(proc: Proc, paths: readonly Bytes[], act: (path: Bytes) => void, complain = plainly): number {
  let status = 0;
  for (const path of paths) {
    proc.spend(20);
    const failure = attempt(() => act(path));
    if (!(failure instanceof SystemError)) continue;
    proc.warn(complain(path, failure.message));
    status = 1;
  }
  return status;
}
