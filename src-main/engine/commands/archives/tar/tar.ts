import { defineCommand } from '../../../kernel/command.ts';
import { UsageError } from '../../../kernel/options.ts';
import type { Proc } from '../../../kernel/proc.ts';
import { CommandError, type Run } from '../../../kernel/run.ts';
import type { Bytes } from '../../../text/bytes.ts';
import { matchesGlob } from '../../../text/glob.ts';
import { strftime } from '../../../text/time.ts';
import { attempt, SystemError } from '../../../world/errno.ts';
import { totalSize } from '../../../world/files/content.ts';
import { isCompressed } from '../../../world/files/gzip.ts';
import { modeString } from '../../../world/files/modes.ts';
import { directoryName, isWithin, joinPath, namesIn } from '../../../world/files/paths.ts';
import { lookupWork, type Visit, walk } from '../../../world/files/walk.ts';
import { isExcluded } from '../../files/du.ts';
import { ALL_ATTRIBUTES, fill, pour, preserve, segmentsOf } from '../../files/transfer.ts';
import { must, succeeds } from '../../operands.ts';
import { pack, unpack } from '../gzip.ts';
import { decodeArchive, encodeArchive, FATAL, type Member } from './format.ts';
import { baseOf, type Named, parseTarArguments, TAR_GRAMMAR, type TarArguments } from './options.ts';

const OWNER_AND_SIZE_WIDTH = 19;

function fatally<Value>(doing: Bytes, call: () => Value): Value {
  const value = attempt(call);
  if (!(value instanceof SystemError)) return value;
  throw new CommandError(`${doing}: ${value.message}\ntar: Error is not recoverable: exiting now`, FATAL);
}

function longListing(member: Member): Bytes {
  const { kind, user, group, target, name } = member;
  const isHardLink = kind === 'file' && target !== '';
  const owner = `${user}/${group}`;
  const size = String(totalSize(member.content)).padStart(OWNER_AND_SIZE_WIDTH - owner.length - 1);
  const mode = isHardLink ? `h${modeString(member).slice(1)}` : modeString(member);
  const link = target && ` ${isHardLink ? 'link to' : '->'} ${target}`;
  return `${mode} ${owner} ${size} ${strftime('%F %R', member.modifiedAt)} ${name}${link}\n`;
}

class Tar {
  failed = false;
  readonly #proc: Proc;
  readonly #options: TarArguments['options'];
  readonly #archive: Bytes;
  /** The name under which each file with several names was first stored. */
  readonly #stored = new Map<number, Bytes>();

  constructor(proc: Proc, options: TarArguments['options']) {
    this.#proc = proc;
    this.#options = options;
    this.#archive = options.file ?? '-';
  }

  *create(named: readonly Named[]): Run<void> {
    const proc = this.#proc;
    const archive = this.#archive;
    if (named.length === 0) throw new UsageError('Cowardly refusing to create an empty archive');
    if (archive === '-' && proc.stream(1).terminal) {
      throw new CommandError('Refusing to write archive contents to terminal (missing -f option?)', FATAL);
    }
    const output =
      archive === '-'
        ? proc.stream(1)
        : fatally(`${archive}: Cannot open`, () => proc.openToWrite(archive, 'truncate'));
    if (named.some(({ name }) => name.startsWith('/'))) proc.warn("Removing leading `/' from member names");
    const found = named.flatMap((one) => [...this.#gather(one, proc.inodeOf(output)?.number)]);
    const plain = encodeArchive(found.map(({ member }) => member));
    const failure = yield* pour(proc, output, this.#options.gzip ? yield* pack(proc, plain) : plain);
    if (failure) throw new CommandError(`${archive}: Cannot write: ${failure.message}`, FATAL);
    for (const { path, member } of this.#options.removeFiles ? found.reverse() : []) {
      const refusal = attempt(() =>
        member.kind === 'directory' ? proc.files.removeDirectory(path) : proc.files.unlink(path),
      );
      if (refusal instanceof SystemError) this.#fail(`${path}: Cannot unlink: ${refusal.message}`);
    }
  }

  *read(wanted: readonly Bytes[]): Run<void> {
    const proc = this.#proc;
    const { gzip, list, verbose, toStdout, exclude, wildcards, directory } = this.#options;
    const raw = yield* segmentsOf(
      proc,
      fatally(`${this.#archive}: Cannot open`, () => proc.open(this.#archive)),
    );
    const base = baseOf(directory);
    if (base !== '') fatally(`${base.slice(0, -1)}: Cannot open`, () => proc.files.stat(base));
    const missing = new Set(wanted);
    const directories: [Bytes, Member][] = [];
    for (const member of decodeArchive(gzip || isCompressed(raw) ? unpack(proc, raw, this.#archive) : raw, (work) =>
      proc.spend(work),
    )) {
      proc.spend(wanted.length * 10 + 6 * lookupWork(member.name));
      const matches = wanted.filter(
        (name) => isWithin(member.name, name) || (wildcards && matchesGlob(name, member.name)),
      );
      for (const name of matches) missing.delete(name);
      if ((wanted.length > 0 && matches.length === 0) || isExcluded(proc, exclude, member.name)) continue;
      if (list) proc.print(verbose ? longListing(member) : `${member.name}\n`);
      else if (toStdout) yield* pour(proc, proc.stream(1), member.content);
      else if (!(yield* succeeds(proc, () => this.#extract(member, base, directories)))) this.failed = true;
    }
    for (const [path, member] of directories.reverse()) this.#restore(path, member);
    for (const name of missing) this.#fail(`${name}: Not found in archive`);
  }

  *#gather({ name, base }: Named, archiveInode: number | undefined): Generator<{ path: Bytes; member: Member }> {
    const proc = this.#proc;
    const prefix = name.startsWith('/') ? '' : base;
    for (const step of walk(proc, prefix + name, this.#options.follow ? 'always' : 'never')) {
      const shown = step.path.slice(prefix.length);
      if ('error' in step)
        this.#fail(`${shown}: Cannot ${step.kind === 'unreadable' ? 'open' : 'stat'}: ${step.error.message}`);
      if (step.kind !== 'enter') continue;
      step.skip = isExcluded(proc, this.#options.exclude, shown);
      if (step.skip) continue;
      step.skip = step.inode.number === archiveInode || step.inode.kind === 'device' || step.inode.generated !== null;
      const member = step.skip ? undefined : attempt(() => this.#memberFor(step, shown));
      if (member instanceof SystemError) this.#fail(`${shown}: Cannot open: ${member.message}`);
      else if (member) yield { path: step.path, member };
      else
        proc.warn(
          `${shown}: ${step.inode.kind === 'file' ? 'archive cannot contain itself' : 'special file'}; not dumped`,
        );
    }
  }

  #memberFor({ path, inode }: Visit, shown: Bytes): Member {
    const { files, accounts } = this.#proc;
    const full = inode.kind === 'directory' ? joinPath(shown, '') : shown;
    const name = full.replace(/^(\/|\.\.\/)+/, '') || './';
    const target = inode.kind === 'file' ? (this.#stored.get(inode.number) ?? '') : inode.target;
    const content = inode.kind === 'file' && !target ? files.content(path) : [];
    this.#proc.spend(300 + content.length);
    if (inode.links > 1 && !target) this.#stored.set(inode.number, name);
    if (this.#options.verbose) this.#proc.write(this.#proc.stream(this.#archive === '-' ? 2 : 1), `${full}\n`);
    return {
      ...inode,
      name,
      target,
      content,
      user: accounts.userName(inode.uid),
      group: accounts.groupName(inode.gid),
    };
  }

  *#extract(member: Member, base: Bytes, directories: [Bytes, Member][]): Run<void> {
    const { files } = this.#proc;
    const { strip = '0', verbose, keepOld } = this.#options;
    const stripped = (name: Bytes): Bytes => namesIn(name).slice(Number(strip)).join('/');
    if (namesIn(member.name).includes('..')) throw new CommandError(`${member.name}: Member name contains '..'`);
    if (stripped(member.name) === '') return;
    const path = base + stripped(member.name);
    if (verbose) this.#proc.print(`${member.name}\n`);
    must(`${member.name}: Cannot ${member.kind === 'directory' ? 'mkdir' : 'open'}`, () => {
      files.makeDirectories(member.kind === 'directory' ? path : directoryName(path));
      if (member.kind === 'directory') return;
      if (files.peek(path, false) && keepOld) throw new SystemError('EEXIST');
      if (files.peek(path, false)) files.unlink(path);
      if (member.kind === 'symlink') files.symlink(member.target, path);
      else if (member.target) files.link(base + stripped(member.target), path);
    });
    const failure = member.kind === 'file' && !member.target && (yield* fill(this.#proc, path, member.content, 0o600));
    if (failure)
      throw new CommandError(
        `${member.name}: Cannot ${failure.code === 'ENOSPC' ? 'write' : 'open'}: ${failure.message}`,
      );
    if (member.kind === 'directory') directories.push([path, member]);
    else this.#restore(path, member);
  }

  #restore(path: Bytes, member: Member): void {
    const { isRoot, process } = this.#proc;
    const mode = isRoot || this.#options.permissions ? member.mode : member.mode & ~process.umask;
    preserve(
      this.#proc,
      { ...member, mode },
      path,
      this.#options.noOwner ? new Set(['mode', 'timestamps']) : ALL_ATTRIBUTES,
    );
  }

  #fail(message: Bytes): void {
    this.#proc.warn(message);
    this.failed = true;
  }
}

export const tar = defineCommand({
  name: 'tar',
  summary: 'store files in an archive, and get them back',
  usage: '-c|-x|-t [OPTION]... [FILE]...',
  parsing: 'raw',
  usageStatus: FATAL,
  ...TAR_GRAMMAR,
  *run(proc, args): Run {
    const { options, operands, named } = parseTarArguments(args.operands);
    const modes = [options.create, options.extract, options.list].filter((chosen) => chosen).length;
    if (modes !== 1)
      throw new UsageError(`You ${modes ? 'may not specify more than' : 'must specify'} one of the '-ctx' options`);
    if (!/^\d+$/.test(options.strip ?? '0')) throw new UsageError(`${options.strip}: Invalid number of elements`);
    const run = new Tar(proc, options);
    yield* options.create ? run.create(named) : run.read(operands);
    if (run.failed) throw new CommandError('Exiting with failure status due to previous errors', FATAL);
    return 0;
  },
});
