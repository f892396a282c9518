import type { Proc } from '../kernel/proc.ts';
import type { Reader } from '../kernel/reader.ts';
import type { Run } from '../kernel/run.ts';
import { CommandError } from '../kernel/run.ts';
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

/** Makes a system call. Its failure ends the command, or this operand's turn, with `doing: reason`. */
export function must<Value>(doing: Bytes, call: () => Value, status = 1): Value {
  const value = attempt(call);
  if (value instanceof SystemError) throw new CommandError(`${doing}: ${value.message}`, status);
  return value;
}

// biome-ignore lint/suspicious/noConfusingVoidType: with `undefined`, a plain function that returns nothing would not fit.
type Work = Run<unknown> | void;

/** Does one operand's work. A `CommandError` is reported and gives false, so that the next operand gets its turn. */
export function* succeeds(proc: Proc, work: () => Work): Run<boolean> {
  try {
    const running = work();
    if (running) yield* running;
    if (proc.shouldPause) yield* proc.pause();
    return true;
  } catch (error) {
    if (!(error instanceof CommandError)) throw error;
    proc.warn(error.message);
    return false;
  }
}

/** `succeeds` for each item in turn. Gives the exit status. */
export function* forEach<Item>(proc: Proc, items: Iterable<Item>, work: (item: Item) => Work): Run {
  let status = 0;
  for (const item of items) {
    proc.spend(40);
    if (!(yield* succeeds(proc, () => work(item)))) status = 1;
  }
  return status;
}
