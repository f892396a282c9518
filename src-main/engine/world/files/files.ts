import { type Bytes, compareBytes } from '../../text/bytes.ts';
import { type Errno, SystemError } from '../errno.ts';
import type { Host, World } from '../world.ts';
import { type Segment, textOf } from './content.ts';
import * as disk from './disk.ts';
import { type Inode, mountOf, writable } from './disk.ts';
import { type Caller, EXECUTE, type Location, locate, orThrow, permits, READ, WRITE } from './lookup.ts';
import { SET_GROUP, STICKY } from './modes.ts';
import { baseName, directoryName, isWithin } from './paths.ts';

export type Found = Location & { inode: Inode };

const isFound = (place: Location): place is Found => place.inode !== undefined;

/** Told of what a caller reads and changes, so that grading can credit steps without looking at command text. */
export interface FileWitness {
  read?(path: Bytes): void;
  changed?(path: Bytes, verb: string): void;
  walked?(path: Bytes, isFound: boolean): void;
}

/** The file system calls of one caller on one host. Each throws a `SystemError` as Linux would. */
export class Files {
  readonly #world: World;
  readonly #host: Host;
  readonly #caller: Caller;
  readonly #witness: FileWitness | undefined;

  constructor(world: World, host: Host, caller: Caller, witness?: FileWitness) {
    this.#world = world;
    this.#host = host;
    this.#caller = caller;
    this.#witness = witness;
  }

  /** Like `find`, but the last name need not exist. */
  locate(path: Bytes, follow = true): Location {
    return orThrow(this.#walk(path, follow));
  }

  find(path: Bytes, follow = true): Found {
    const place = this.locate(path, follow);
    if (!isFound(place)) throw new SystemError('ENOENT');
    this.#witness?.read?.(`stat:${place.path}`);
    return place;
  }

  stat(path: Bytes, follow = true): Readonly<Inode> {
    return this.find(path, follow).inode;
  }

  /** `stat` for a file that may well be missing or out of reach. */
  peek(path: Bytes, follow = true): Readonly<Inode> | undefined {
    const found = this.#walk(path, follow);
    return typeof found === 'string' ? undefined : found.inode;
  }

  can(inode: Inode, wanted: number): boolean {
    return permits(this.#caller, inode, wanted);
  }

  /** The names in a directory, sorted. */
  list(path: Bytes): Bytes[] {
    const { inode, path: real } = this.find(path);
    if (inode.kind !== 'directory') throw new SystemError('ENOTDIR');
    this.#require(inode, READ);
    this.#witness?.read?.(real);
    const entries = inode.generated?.kind === 'directory' ? inode.generated.children() : inode.entries;
    return [...(entries?.keys() ?? [])].sort(compareBytes);
  }

  openToRead(path: Bytes): Found {
    const found = this.find(path);
    this.#require(found.inode, READ);
    this.#witness?.read?.(found.path);
    return found;
  }

  /** Creates the file if it is missing. */
  openToWrite(path: Bytes, how: 'truncate' | 'append', mode = 0o666): Found {
    const place = this.locate(path);
    if (place.inode?.kind === 'directory' || path.endsWith('/')) throw new SystemError('EISDIR');
    if (!place.inode) return { ...place, inode: this.#create(place, 'file', mode & ~this.#caller.umask) };
    const { inode } = place;
    this.#require(inode, WRITE);
    if (inode.generated && !(inode.generated.kind === 'file' && inode.generated.write)) throw new SystemError('EACCES');
    if (inode.kind === 'device') return { ...place, inode };
    if (how === 'truncate' && !inode.generated) disk.truncate(this.#host.disk, inode.number, 0, this.#world.now);
    this.#witness?.changed?.(place.path, 'wrote');
    return { ...place, inode };
  }

  /** Adds to a file that is open. */
  appendTo(inode: Inode, segment: Segment): void {
    if (inode.generated?.kind === 'file') {
      inode.generated.write?.(textOf([segment]));
    } else if (inode.kind === 'file') {
      disk.refuseIfMemoryIsFull(this.#host.disk, segment);
      const whole = disk.append(this.#host.disk, inode.number, segment, this.#caller.uid, this.#world.now);
      if (!whole) throw new SystemError('ENOSPC');
    }
  }

  content(path: Bytes): readonly Segment[] {
    const { inode } = this.openToRead(path);
    if (inode.kind === 'directory') throw new SystemError('EISDIR');
    return inode.generated?.kind === 'file' ? [inode.generated.read()] : inode.content.slice();
  }

  read(path: Bytes): Bytes {
    return textOf(this.content(path));
  }

  write(path: Bytes, content: Bytes | readonly Segment[], how: 'truncate' | 'append' = 'truncate', mode = 0o666): void {
    const { inode } = this.openToWrite(path, how, mode);
    for (const segment of typeof content === 'string' ? [content] : content) this.appendTo(inode, segment);
  }

  truncate(path: Bytes, size: number): void {
    const { inode } = this.openToWrite(path, 'append');
    if (inode.kind !== 'file' || inode.generated) throw new SystemError('EINVAL');
    disk.truncate(this.#host.disk, inode.number, size, this.#world.now);
  }

  makeDirectory(path: Bytes, mode = 0o777 & ~this.#caller.umask): void {
    const place = this.locate(path, false);
    this.#create(place, 'directory', mode | (place.parent.mode & SET_GROUP));
  }

  /** `mkdir -p`. */
  makeDirectories(path: Bytes): void {
    if (this.peek(path)?.kind === 'directory') return;
    const parent = directoryName(path);
    if (parent !== path && !this.peek(parent)) this.makeDirectories(parent);
    if (this.peek(path)?.kind !== 'directory') this.makeDirectory(path);
  }

  symlink(target: Bytes, path: Bytes): void {
    this.#create(this.locate(path, false), 'symlink', 0o777, target);
  }

  link(existing: Bytes, path: Bytes): void {
    const { inode } = this.find(existing, false);
    const place = this.locate(path, false);
    if (place.inode) throw new SystemError('EEXIST');
    if (inode.kind === 'directory') throw new SystemError('EPERM');
    if (inode.mount !== place.parent.mount) throw new SystemError('EXDEV');
    this.#require(place.parent, WRITE | EXECUTE);
    writable(this.#host.disk, inode.number).links++;
    this.#attach(place, inode);
    this.#witness?.changed?.(place.path, 'created');
  }

  unlink(path: Bytes): void {
    const found = this.find(path, false);
    if (found.inode.kind === 'directory') throw new SystemError('EISDIR');
    this.#remove(found);
  }

  removeDirectory(path: Bytes): void {
    const found = this.find(path, false);
    if (found.inode.kind !== 'directory') throw new SystemError('ENOTDIR');
    if (baseName(path) === '.') throw new SystemError('EINVAL');
    this.#remove(found);
  }

  /** Within one mount only, as the system call. */
  rename(from: Bytes, to: Bytes): void {
    const source = this.find(from, false);
    const target = this.locate(to, false);
    const movesDirectory = source.inode.kind === 'directory';
    if (source.parent.mount !== target.parent.mount) throw new SystemError('EXDEV');
    if (target.inode?.number === source.inode.number) return;
    this.#requireRemovable(source);
    this.#require(target.parent, WRITE | EXECUTE);
    if (isWithin(target.path, source.path)) throw new SystemError('EINVAL');
    if (!movesDirectory && to.endsWith('/') && !target.inode) throw new SystemError('ENOTDIR');
    if (target.inode) {
      if (movesDirectory !== (target.inode.kind === 'directory')) {
        throw new SystemError(movesDirectory ? 'ENOTDIR' : 'EISDIR');
      }
      this.#remove({ ...target, inode: target.inode }, 'wrote');
    }
    this.#detach(source);
    this.#attach(target, source.inode);
    this.#witness?.changed?.(source.path, 'moved');
    this.#witness?.changed?.(target.path, 'wrote');
  }

  chmod(path: Bytes, mode: number): void {
    this.#alter(this.find(path), 'changed the mode of').mode = mode & 0o7777;
  }

  chown(path: Bytes, owner: { uid?: number; gid?: number }, follow = true): void {
    const found = this.find(path, follow);
    const { uid = found.inode.uid, gid = found.inode.gid } = owner;
    const keepsToOwn = uid === found.inode.uid && (gid === found.inode.gid || this.#caller.groups.includes(gid));
    if (this.#caller.uid !== 0 && !keepsToOwn) throw new SystemError('EPERM');
    Object.assign(this.#alter(found, 'changed the owner of'), { uid, gid });
  }

  /** Anyone who may write a file may set its time to now; only its owner may set another. */
  setModified(path: Bytes, time = this.#world.now, follow = true): void {
    const found = this.find(path, follow);
    const isNow = time === this.#world.now;
    if (isNow && this.#caller.uid !== found.inode.uid) this.#require(found.inode, WRITE);
    this.#alter(found, 'touched', isNow).modifiedAt = time;
  }

  setAccessed(path: Bytes, time: number, follow = true): void {
    const found = this.find(path, follow);
    this.#alter(found, 'touched', this.can(found.inode, WRITE)).accessedAt = time;
  }

  #walk(path: Bytes, follow: boolean): Location | Errno {
    const found = locate(this.#world, this.#host, this.#caller, path, follow);
    this.#witness?.walked?.(path, typeof found === 'string' ? found !== 'ENOENT' : found.inode !== undefined);
    return found;
  }

  #require(inode: Inode, wanted: number): void {
    const writesToDisk = wanted & WRITE && inode.kind !== 'device';
    if (writesToDisk && mountOf(this.#host.disk, inode).readOnly) throw new SystemError('EROFS');
    if (!this.can(inode, wanted)) throw new SystemError('EACCES');
  }

  #requireRemovable({ inode, parent }: Found): void {
    const { uid } = this.#caller;
    this.#require(parent, WRITE | EXECUTE);
    const isGuarded = parent.mode & STICKY && uid !== 0 && uid !== inode.uid && uid !== parent.uid;
    if (isGuarded || parent.generated) throw new SystemError('EPERM');
    if (inode.mount !== parent.mount || inode.number === disk.ROOT_INODE) throw new SystemError('EBUSY');
  }

  #alter({ inode, path }: Found, verb: string, byAnyone = false): Inode {
    const isOwner = byAnyone || this.#caller.uid === 0 || this.#caller.uid === inode.uid;
    if (!isOwner || inode.generated) throw new SystemError('EPERM');
    if (mountOf(this.#host.disk, inode).readOnly) throw new SystemError('EROFS');
    this.#witness?.changed?.(path, verb);
    const own = writable(this.#host.disk, inode.number);
    own.changedAt = this.#world.now;
    return own;
  }

  #create(place: Location, kind: Inode['kind'], mode: number, target?: Bytes): Inode {
    const { parent } = place;
    if (place.inode) throw new SystemError('EEXIST');
    if (parent.generated) throw new SystemError('ENOENT');
    this.#require(parent, WRITE | EXECUTE);
    const gid = parent.mode & SET_GROUP ? parent.gid : this.#caller.gid;
    const seed = { kind, mount: parent.mount, mode, uid: this.#caller.uid, gid, target };
    const inode = disk.createInode(this.#host.disk, seed, this.#world.now);
    this.#attach(place, inode);
    this.#witness?.changed?.(place.path, 'created');
    return inode;
  }

  #remove(found: Found, verb = 'removed'): void {
    this.#requireRemovable(found);
    if (found.inode.entries?.size) throw new SystemError('ENOTEMPTY');
    this.#detach(found);
    const inode = writable(this.#host.disk, found.inode.number);
    inode.links = inode.kind === 'directory' ? 0 : inode.links - 1;
    disk.freeIfUnused(this.#host, inode.number);
    this.#witness?.changed?.(found.path, verb);
  }

  #attach({ parent, name }: Location, inode: Inode): void {
    const directory = this.#touchDirectory(parent);
    directory.entries?.set(name, inode.number);
    if (inode.kind === 'directory') directory.links++;
  }

  #detach({ parent, name, inode }: Found): void {
    const directory = this.#touchDirectory(parent);
    directory.entries?.delete(name);
    if (inode.kind === 'directory') directory.links--;
  }

  #touchDirectory({ number }: Inode): Inode {
    const directory = writable(this.#host.disk, number);
    directory.modifiedAt = this.#world.now;
    directory.changedAt = this.#world.now;
    return directory;
  }
}

const ROOT: Caller = Object.freeze({ pid: 1, uid: 0, gid: 0, groups: [0], cwd: '/', umask: 0o022 });

export const filesAsRoot = (world: World, host: Host): Files => new Files(world, host, ROOT);
