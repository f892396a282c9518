import type { Proc } from '../../kernel/proc.ts';
import type { Reader } from '../../kernel/reader.ts';
import type { Run } from '../../kernel/run.ts';
import type { Stream } from '../../kernel/streams.ts';
import { BYTES_PER_WORK } from '../../limits.ts';
import type { Bytes } from '../../text/bytes.ts';
import { attempt, SystemError } from '../../world/errno.ts';
import { refuseIfTooBig, type Segment, sizeOf, weightOf } from '../../world/files/content.ts';
import { type Inode, roomFor } from '../../world/files/disk.ts';

/** A disk moves 200 MB a second. */
export const DISK_BYTES_PER_MS = 200_000;
const NOTICEABLE_MS = 10;

/** Lets the time pass that handling so many bytes takes. */
export function* takeTime(proc: Proc, bytes: number, bytesPerMs = DISK_BYTES_PER_MS): Run<void> {
  if (bytes / bytesPerMs >= NOTICEABLE_MS) yield* proc.sleep(bytes / bytesPerMs, 'instant');
}

/** All of an input, with blocks kept as blocks. */
export function* segmentsOf(proc: Proc, input: Reader): Run<Segment[]> {
  const content: Segment[] = [];
  let weight = 0;
  for (let segment = yield* input.segment(); segment !== null; segment = yield* input.segment()) {
    proc.spend(weightOf(segment) / BYTES_PER_WORK);
    weight += weightOf(segment);
    refuseIfTooBig(weight);
    content.push(segment);
  }
  return content;
}

/** How much of a write of `size` bytes will go through. */
export function fitting(proc: Proc, output: Stream, size: number): number {
  const inode = proc.inodeOf(output);
  return inode ? Math.min(size, roomFor(proc.host.disk, inode, proc.process.uid)) : size;
}

/** Writes at the speed of the disk. On a full disk it writes what fits, and gives the failure. */
export function* pour(proc: Proc, output: Stream, content: readonly Segment[]): Run<SystemError | undefined> {
  let written = 0;
  let failure: SystemError | undefined;
  for (const segment of content) {
    written += fitting(proc, output, sizeOf(segment));
    failure = attempt(() => proc.write(output, segment)) ?? undefined;
    if (failure) break;
  }
  if (output.file) yield* takeTime(proc, written);
  return failure;
}

/** Replaces what a file holds, or creates it with `mode`. Gives a failure as a value. */
export function* fill(
  proc: Proc,
  path: Bytes,
  content: readonly Segment[],
  mode: number,
): Run<SystemError | undefined> {
  const output = attempt(() => {
    proc.files.openToWrite(path, 'truncate', mode);
    return proc.openToWrite(path, 'append');
  });
  if (output instanceof SystemError) return output;
  try {
    return yield* pour(proc, output, content);
  } finally {
    proc.release(output);
  }
}

export type Attributes = Pick<Inode, 'kind' | 'mode' | 'uid' | 'gid' | 'modifiedAt'>;
export const ALL_ATTRIBUTES: ReadonlySet<string> = new Set(['mode', 'ownership', 'timestamps', 'links']);

/** Gives a copy its original's attributes, as far as the caller is allowed to. */
export function preserve(proc: Proc, original: Attributes, path: Bytes, kept = ALL_ATTRIBUTES): void {
  const { files } = proc;
  const follow = original.kind !== 'symlink';
  if (kept.has('ownership')) attempt(() => files.chown(path, { uid: original.uid, gid: original.gid }, follow));
  if (kept.has('mode') && follow) attempt(() => files.chmod(path, original.mode));
  if (kept.has('timestamps')) attempt(() => files.setModified(path, original.modifiedAt, follow));
}
