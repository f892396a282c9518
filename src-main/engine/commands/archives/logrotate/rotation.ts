import type { Proc } from '../../../kernel/proc.ts';
import { CommandError, type Run } from '../../../kernel/run.ts';
import type { Bytes } from '../../../text/bytes.ts';
import { DAY, strftime } from '../../../text/time.ts';
import { attempt } from '../../../world/errno.ts';
import type { Segment } from '../../../world/files/content.ts';
import type { Inode } from '../../../world/files/disk.ts';
import { absolutePath, baseName, directoryName, joinPath } from '../../../world/files/paths.ts';
import { gidNamed, uidNamed } from '../../files/chown.ts';
import { fill, preserve } from '../../files/transfer.ts';
import { must } from '../../operands.ts';
import { pack } from '../gzip.ts';
import type { Policy } from './config.ts';

/** The steps of rotating one log. Each throws a `CommandError`, and leaves what it was reading whole. */
export class Rotation {
  readonly log: Bytes;
  readonly #proc: Proc;
  readonly #policy: Policy;
  readonly #say: (line: Bytes) => void;
  /** What the names of old versions start with, and the name of the newest. */
  readonly #stem: Bytes;
  readonly #newest: Bytes;

  constructor(proc: Proc, log: Bytes, policy: Policy, say: (line: Bytes) => void) {
    const { olddir = '.', switches, dateformat = policy.trigger === 'hourly' ? '-%Y%m%d%H' : '-%Y%m%d' } = policy;
    this.log = log;
    this.#proc = proc;
    this.#policy = policy;
    this.#say = say;
    this.#stem = joinPath(absolutePath(directoryName(log), olddir), baseName(log));
    this.#newest = this.#stem + (switches.has('dateext') ? strftime(dateformat, proc.world.now) : '.1');
  }

  /** Moves older versions out of the way. */
  *prepare(): Run<void> {
    const { files } = this.#proc;
    const { switches } = this.#policy;
    const suffix = switches.has('compress') ? '.gz' : '';
    if (suffix && switches.has('delaycompress')) {
      for (const path of this.#versions()) {
        if (path === this.#newest || (switches.has('dateext') && !path.endsWith(suffix))) yield* this.#compress(path);
      }
    }
    if (switches.has('dateext')) {
      if (!files.peek(this.#newest + suffix)) return;
      throw new CommandError(`destination ${this.#newest}${suffix} already exists, skipping rotation`);
    }
    for (const path of this.#versions()
      .filter((one) => one.endsWith('.gz') === (suffix !== ''))
      .reverse()) {
      this.#rename(path, `${this.#stem}.${this.#numberOf(path) + 1}${suffix}`);
    }
  }

  *rotate(): Run<void> {
    const { files } = this.#proc;
    const { switches, create } = this.#policy;
    const inode = must(`stat of ${this.log} failed`, () => files.stat(this.log));
    if (!switches.has('copy') && !switches.has('copytruncate')) {
      this.#rename(this.log, this.#newest);
      if (create) this.#create(inode, create);
      return;
    }
    this.#say(`copying ${this.log} to ${this.#newest}`);
    yield* this.#write(
      this.#newest,
      must(`error opening ${this.log}`, () => files.content(this.log)),
      inode,
    );
    if (!switches.has('copytruncate')) return;
    this.#say(`truncating ${this.log}`);
    must(`error truncating ${this.log}`, () => files.truncate(this.log, 0));
  }

  /** Compresses the newest version and removes those that are too many or too old. */
  *finish(): Run<void> {
    const { files, world } = this.#proc;
    const { switches, rotate, maxage = Number.POSITIVE_INFINITY } = this.#policy;
    if (switches.has('compress') && !switches.has('delaycompress') && rotate > 0) yield* this.#compress(this.#newest);
    for (const [index, path] of this.#versions().entries()) {
      const place = switches.has('dateext') ? index + 1 : this.#numberOf(path);
      const days = (world.now - (files.peek(path)?.modifiedAt ?? world.now)) / DAY;
      if (place <= rotate && days <= maxage) continue;
      this.#say(`removing old log ${path}`);
      must(`Failed to remove old log ${path}`, () => files.unlink(path));
    }
  }

  #numberOf(path: Bytes): number {
    return Number.parseInt(path.slice(this.#stem.length + 1), 10);
  }

  /** The old versions, newest first. */
  #versions(): Bytes[] {
    const directory = directoryName(this.#stem);
    const names = must(`error accessing ${directory}`, () => this.#proc.files.list(directory));
    this.#proc.spend(names.length * 5);
    const paths = names.map((name) => joinPath(directory, name)).filter((path) => path.startsWith(this.#stem));
    const endingOf = (path: Bytes): Bytes => path.slice(this.#stem.length).replace(/\.gz$/, '');
    if (!this.#policy.switches.has('dateext')) {
      return paths
        .filter((path) => /^\.\d{1,5}$/.test(endingOf(path)))
        .sort((a, b) => this.#numberOf(a) - this.#numberOf(b));
    }
    const shapeOf = (path: Bytes): Bytes => endingOf(path).replace(/\d/g, '0');
    return paths.filter((path) => shapeOf(path) === shapeOf(this.#newest)).reverse();
  }

  #rename(from: Bytes, to: Bytes): void {
    this.#say(`renaming ${from} to ${to}`);
    must(`failed to rename ${from} to ${to}`, () => this.#proc.files.rename(from, to));
  }

  #create(old: Inode, words: readonly Bytes[]): void {
    const { files, accounts } = this.#proc;
    const hasMode = /^[0-7]+$/.test(words[0] ?? '');
    const [user, group] = words.slice(hasMode ? 1 : 0);
    const mode = hasMode ? Number.parseInt(words[0] ?? '', 8) : old.mode;
    const uid = user === undefined ? old.uid : uidNamed(accounts, user);
    const gid = group === undefined ? old.gid : gidNamed(accounts, group);
    if (uid === undefined || gid === undefined) {
      throw new CommandError(uid === undefined ? `unknown user '${user}'` : `unknown group '${group}'`);
    }
    this.#say(`creating new ${this.log} mode = 0${mode.toString(8)} uid = ${uid} gid = ${gid}`);
    must(`error creating output file ${this.log}`, () => {
      files.write(this.log, '');
      files.chmod(this.log, mode);
      files.chown(this.log, { uid, gid });
    });
  }

  *#compress(path: Bytes): Run<void> {
    const { files } = this.#proc;
    const inode = must(`unable to open ${path} for compression`, () => files.openToRead(path).inode);
    this.#say('compressing log with: /bin/gzip');
    const packed = yield* pack(this.#proc, inode.content.slice());
    yield* this.#write(`${path}.gz`, packed, inode, `\nerror: failed to compress log ${path}`);
    must(`unlink of ${path} failed`, () => files.unlink(path));
  }

  *#write(path: Bytes, content: readonly Segment[], like: Inode, consequence = ''): Run<void> {
    const failure = yield* fill(this.#proc, path, content, 0o600);
    if (!failure) return preserve(this.#proc, like, path);
    if (failure.code === 'ENOSPC') attempt(() => this.#proc.files.unlink(path));
    throw new CommandError(`error writing to ${path}: ${failure.message}${consequence}`);
  }
}
