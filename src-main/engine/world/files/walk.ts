import type { Bytes } from '../../text/bytes.ts';
import { attempt, SystemError } from '../errno.ts';
import type { Inode } from './disk.ts';
import type { Files } from './files.ts';
import { joinPath } from './paths.ts';

/** Which symbolic links a walk follows: none (`-P`), the one that it starts at (`-H`), or all (`-L`). */
export type Follow = 'never' | 'start' | 'always';

/** Every file is entered. A directory is also left after its contents, unless it was skipped. */
export interface Visit {
  kind: 'enter' | 'leave';
  path: Bytes;
  depth: number;
  inode: Readonly<Inode>;
  /** Set it on entering a directory to stay out of it. */
  skip: boolean;
}

/** A name that could not be looked at, a directory that could not be listed, or a link back into the walk. */
export interface WalkFailure {
  kind: 'inaccessible' | 'unreadable' | 'loop';
  path: Bytes;
  depth: number;
  error: SystemError;
}

interface Frame {
  visit: Visit;
  names: Bytes[];
}

/** What it costs to look a path up, in units of work. */
export const lookupWork = (path: Bytes): number => 20 + path.length / 2;

/** What a path names. A link that leads nowhere stands for itself. */
function inodeOf(files: Files, path: Bytes, follow: boolean): Inode | SystemError {
  const inode = attempt(() => files.stat(path, follow));
  const isDangling = follow && inode instanceof SystemError && inode.code === 'ENOENT';
  return (isDangling && files.peek(path, false)) || inode;
}

/** Goes through a tree depth first, in order of name. The tree may be changed on the way. Pass `proc` as the walker. */
export function* walk(
  walker: { files: Files; spend(work: number): void },
  start: Bytes,
  follow: Follow = 'never',
): Generator<Visit | WalkFailure, void, void> {
  const { files } = walker;
  const frames: Frame[] = [];

  function* enter(path: Bytes): Generator<Visit | WalkFailure, void, void> {
    const depth = frames.length;
    walker.spend(lookupWork(path));
    const inode = inodeOf(files, path, follow === 'always' || (follow === 'start' && depth === 0));
    if (inode instanceof SystemError) return yield { kind: 'inaccessible', path, depth, error: inode };
    const loops = !inode.generated && frames.some((frame) => frame.visit.inode.number === inode.number);
    if (loops) return yield { kind: 'loop', path, depth, error: new SystemError('ELOOP') };
    const visit: Visit = { kind: 'enter', path, depth, inode, skip: false };
    yield visit;
    if (inode.kind !== 'directory' || visit.skip) return;
    const listed = attempt(() => files.list(path));
    if (listed instanceof SystemError) yield { kind: 'unreadable', path, depth, error: listed };
    const names = listed instanceof SystemError ? [] : listed.reverse();
    walker.spend(names.length);
    frames.push({ visit, names });
  }

  yield* enter(start);
  for (let frame = frames.at(-1); frame; frame = frames.at(-1)) {
    const name = frame.names.pop();
    if (name !== undefined) {
      yield* enter(joinPath(frame.visit.path, name));
    } else {
      frames.pop();
      yield { ...frame.visit, kind: 'leave' };
    }
  }
}
