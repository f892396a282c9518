import { PATH_DEPTH } from '../../limits.ts';
import type { Bytes } from '../../text/bytes.ts';
import { memoized } from '../../text/memoized.ts';
import type { Credentials } from '../accounts.ts';
import { type Errno, SystemError } from '../errno.ts';
import { cgroupRoot } from '../procfs/cgroups.ts';
import { procRoot } from '../procfs/root.ts';
import type { Host, World } from '../world.ts';
import { type Disk, type Inode, inodeAt, ROOT_INODE } from './disk.ts';
import { joinPath, namesIn } from './paths.ts';
import { CGROUPS, generatedInode, isGenerated } from './proc-node.ts';

const SYMLINK_HOPS = 40;
const NAME_BYTES = 255;
const PATH_BYTES = 4096;

export const READ = 4;
export const WRITE = 2;
export const EXECUTE = 1;

/** Who makes a system call. Every process is one. */
export interface Caller extends Credentials {
  pid: number;
  cwd: Bytes;
  umask: number;
}

/** Where a path leads. `inode` is missing when only the last name does not exist. */
export interface Location {
  /** Absolute, with symbolic links resolved. */
  path: Bytes;
  inode: Inode | undefined;
  parent: Inode;
  name: Bytes;
}

export function permits(who: Credentials, inode: Inode, wanted: number): boolean {
  if (who.uid === 0) return !(wanted & EXECUTE) || inode.kind === 'directory' || (inode.mode & 0o111) !== 0;
  let bits = inode.mode;
  if (who.uid === inode.uid) bits >>= 6;
  else if (who.groups.includes(inode.gid)) bits >>= 3;
  return (bits & wanted) === wanted;
}

function childOf(world: World, host: Host, caller: Caller, directory: Inode, name: Bytes): Inode | undefined {
  if (directory.generated?.kind === 'directory') {
    const node = directory.generated.children().get(name);
    return node && generatedInode(node, directory.mount, world.now);
  }
  const child = host.disk.inodes.get(directory.entries?.get(name) ?? 0);
  if (!child || !isGenerated(child.mount)) return child;
  const root = child.mount === CGROUPS ? cgroupRoot(world, host) : procRoot(world, host, caller.pid);
  return generatedInode(root, child.mount, host.bootedAt);
}

const IRREGULAR = /\/\.{0,2}(\/|$)/;

/** The names in an absolute path that has no dots or spare slashes, and is within the limits. */
const plainNamesIn = memoized((path): readonly Bytes[] | null => {
  if (!path.startsWith('/') || path.length > NAME_BYTES || IRREGULAR.test(path)) return null;
  const slash = path.lastIndexOf('/');
  const above = slash === 0 ? [] : plainNamesIn(path.slice(0, slash));
  return above && above.length < PATH_DEPTH ? [...above, path.slice(slash + 1)] : null;
});

/** Most paths lead straight down through ordinary directories, and need no trail. For the rest this gives nothing. */
function locateDirectly({ inodes }: Disk, caller: Caller, path: Bytes): Location | undefined {
  const names = plainNamesIn(path);
  let parent = inodes.get(ROOT_INODE);
  for (let depth = 0; names && parent?.entries && permits(caller, parent, EXECUTE); depth++) {
    const name = names[depth] ?? '';
    const inode = inodes.get(parent.entries.get(name) ?? 0);
    if (inode?.kind === 'symlink' || isGenerated(inode?.mount)) break;
    if (depth === names.length - 1) return { path, inode, parent, name };
    parent = inode;
  }
  return undefined;
}

/** Walks a path as the kernel does. Failure is a value here, because missing files are common and errors are slow. */
export function locate(world: World, host: Host, caller: Caller, path: Bytes, follow: boolean): Location | Errno {
  if (path === '') return 'ENOENT';
  if (path.length > PATH_BYTES) return 'ENAMETOOLONG';
  const whole = path.startsWith('/') ? path : joinPath(caller.cwd, path);
  return locateDirectly(host.disk, caller, whole) ?? walk(world, host, caller, whole, follow);
}

function walk(world: World, host: Host, caller: Caller, path: Bytes, follow: boolean): Location | Errno {
  const root = inodeAt(host.disk, ROOT_INODE);
  const top: Location = { path: '/', inode: root, parent: root, name: '' };
  const mustBeDirectory = path.endsWith('/');
  let names = namesIn(path);
  const trail: Location[] = [];
  let hops = 0;
  let next = 0;
  while (next < names.length) {
    const name = names[next++] ?? '';
    const place = trail.at(-1) ?? top;
    const parent = place.inode;
    if (!parent) return 'ENOENT';
    if (parent.kind !== 'directory') return 'ENOTDIR';
    if (!permits(caller, parent, EXECUTE)) return 'EACCES';
    if (name.length > NAME_BYTES || (trail.length >= PATH_DEPTH && name !== '..' && name !== '.'))
      return 'ENAMETOOLONG';
    if (name === '..') trail.pop();
    if (name === '.' || name === '..') continue;
    const inode = childOf(world, host, caller, parent, name);
    if (inode?.kind !== 'symlink' || (next === names.length && !follow && !mustBeDirectory)) {
      trail.push({ path: place.path === '/' ? `/${name}` : `${place.path}/${name}`, inode, parent, name });
    } else if (inode.generated?.kind === 'symlink' && inode.generated.inode !== undefined) {
      const held = host.disk.inodes.get(inode.generated.inode);
      trail.push({ path: inode.target.replace(/ \(deleted\)$/, ''), inode: held, parent, name });
    } else {
      if (++hops > SYMLINK_HOPS) return 'ELOOP';
      if (inode.target.startsWith('/')) trail.length = 0;
      names = [...namesIn(inode.target), ...names.slice(next)];
      next = 0;
    }
  }
  const found = trail.at(-1) ?? top;
  return mustBeDirectory && found.inode && found.inode.kind !== 'directory' ? 'ENOTDIR' : found;
}

export function orThrow(found: Location | Errno): Location {
  if (typeof found === 'string') throw new SystemError(found);
  return found;
}
