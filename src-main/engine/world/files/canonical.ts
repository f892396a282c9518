import type { Bytes } from '../../text/bytes.ts';
import { attempt, SystemError } from '../errno.ts';
import type { Files } from './files.ts';
import { directoryName, joinPath, namesIn } from './paths.ts';

/** How much of a path has to exist. */
export type Existence = 'all' | 'all-but-last' | 'none';

/** The absolute path with every symbolic link resolved, as `realpath` gives it. */
export function canonicalPath(files: Files, path: Bytes, existence: Existence): Bytes {
  if (existence === 'all') return files.find(path).path;
  const whole = attempt(() => files.locate(path).path);
  if (!(whole instanceof SystemError)) return whole;
  if (existence === 'all-but-last' || path === '' || whole.code === 'ENAMETOOLONG') throw whole;
  let resolved = path.startsWith('/') ? '/' : files.find('.').path;
  for (const name of namesIn(path).filter((part) => part !== '.')) {
    const next = name === '..' ? directoryName(resolved) : joinPath(resolved, name);
    const real = files.peek(next, false)?.kind === 'symlink' ? attempt(() => files.locate(next).path) : next;
    resolved = real instanceof SystemError ? next : real;
  }
  return resolved;
}

/** The way from one absolute path to another. */
export function relativePath(from: Bytes, to: Bytes): Bytes {
  const start = namesIn(from);
  const end = namesIn(to);
  let shared = 0;
  while (shared < start.length && start[shared] === end[shared]) shared++;
  return [...start.slice(shared).map(() => '..'), ...end.slice(shared)].join('/') || '.';
}
