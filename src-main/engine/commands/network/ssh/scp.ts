import { NotSimulated } from '../../../errors.ts';
import { defineCommand } from '../../../kernel/command.ts';
import { type Arguments, UsageError } from '../../../kernel/options.ts';
import type { Proc } from '../../../kernel/proc.ts';
import type { Run } from '../../../kernel/run.ts';
import type { Bytes } from '../../../text/bytes.ts';
import { SECOND } from '../../../text/time.ts';
import { attempt, SystemError } from '../../../world/errno.ts';
import type { Inode } from '../../../world/files/disk.ts';
import { baseName, joinPath } from '../../../world/files/paths.ts';
import { walk } from '../../../world/files/walk.ts';
import { spareMbps } from '../../../world/network/bandwidth.ts';
import { BYTES_PER_MEGABIT } from '../../../world/network/links.ts';
import { type Channel, CLIENT_OPTIONS, isCarried, openChannel, reportingFailure, SshFailure } from './client.ts';
import { enter } from './far-side.ts';

const FILE_WORK = 200;

const OPTIONS = {
  recursive: { flags: '-r', help: 'copy directories' },
  preserve: { flags: '-p', help: 'keep modes and times' },
  port: { flags: '-P', value: 'PORT', help: 'connect to this port' },
  ...CLIENT_OPTIONS,
} as const;

type Options = Arguments<typeof OPTIONS>['options'];

/** One end of a copy: a path, and the process that reads or writes it. */
interface End {
  proc: Proc;
  path: Bytes;
  channel?: Channel;
}

function* endOf(proc: Proc, operand: Bytes, options: Options): Run<End> {
  const [, target, written = ''] = /^([^/:]+):(.*)$/s.exec(operand) ?? [];
  if (target === undefined) return { proc, path: operand };
  if (/[*?[]/.test(written)) throw new NotSimulated('a pattern in a remote path');
  const channel = yield* openChannel(proc, target, options);
  const { host, process } = channel.server;
  const entrance = { host, user: channel.user, parentPid: process.pid, tty: null, descriptors: new Map() };
  const far = enter(proc, { ...entrance, service: 'sshd' }, function* (): Run {
    yield { ready: () => proc.exit !== undefined };
    return 0;
  });
  return { proc: far, path: written.replace(/^~(\/|$)/, '') || '.', channel };
}

function copyOne(from: End, to: End, inode: Readonly<Inode>, preserve: boolean): void {
  const { files } = to.proc;
  if (inode.kind !== 'directory')
    files.write(to.path, [...from.proc.files.content(from.path)], 'truncate', inode.mode & 0o777);
  else if (!files.peek(to.path)) files.makeDirectory(to.path);
  if (!preserve) return;
  files.chmod(to.path, inode.mode & 0o777);
  files.setModified(to.path, inode.modifiedAt);
}

function* transmit(proc: Proc, channels: readonly Channel[], bytes: number): Run<void> {
  proc.spend(FILE_WORK);
  const mbps = Math.min(...channels.flatMap(({ legs }) => legs.map(({ to }) => spareMbps(to))));
  yield* proc.sleep((SECOND * bytes) / (mbps * BYTES_PER_MEGABIT));
  if (!channels.every((channel) => isCarried(proc, channel))) throw new SshFailure('scp: Connection closed');
}

function* copyTree(proc: Proc, from: End, to: End, options: Options): Run<boolean> {
  const isInto = to.proc.files.peek(to.path)?.kind === 'directory';
  const top = isInto ? joinPath(to.path, baseName(from.path)) : to.path;
  const channels = [from.channel ?? [], to.channel ?? []].flat();
  let succeeded = true;
  const fail = (message: Bytes): void => {
    proc.warn(message);
    succeeded = false;
  };
  // The tree is listed first, so that a copy into itself ends.
  for (const visit of [...walk(from.proc, from.path, 'always')]) {
    if ('error' in visit) fail(`${visit.path}: ${visit.error.message}`);
    if (visit.kind !== 'enter') continue;
    const { path, inode } = visit;
    if (inode.kind !== 'file' && !(inode.kind === 'directory' && options.recursive)) {
      fail(`${path}: not a regular file`);
      if (visit.depth === 0) break;
      continue;
    }
    const destination = visit.depth === 0 ? top : joinPath(top, path.slice(from.path.length).replace(/^\//, ''));
    const unreadable = inode.kind === 'file' && attempt(() => from.proc.files.openToRead(path));
    if (unreadable instanceof SystemError) {
      fail(`open "${path}": ${unreadable.message}`);
      continue;
    }
    yield* transmit(proc, channels, inode.size);
    const failure = attempt(() => copyOne({ ...from, path }, { ...to, path: destination }, inode, options.preserve));
    if (failure instanceof SystemError) fail(`dest open "${destination}": ${failure.message}`);
  }
  return succeeded;
}

function* copyAll(proc: Proc, sources: readonly Bytes[], target: Bytes, options: Options): Run {
  const to = yield* endOf(proc, target, options);
  if (sources.length > 1 && to.proc.files.peek(to.path)?.kind !== 'directory') {
    proc.warn(`${to.path}: Not a directory`);
    return 1;
  }
  let status = 0;
  for (const source of sources) {
    if (!(yield* copyTree(proc, yield* endOf(proc, source, options), to, options))) status = 1;
  }
  return status;
}

export const scp = defineCommand({
  name: 'scp',
  summary: 'copy files between hosts',
  usage: '[OPTION]... [[USER@]HOST:]SOURCE... [[USER@]HOST:]TARGET',
  options: OPTIONS,
  notSimulated: '-3 -6 -B -c -D -F -i -l -O -R -S -s -T -X',
  notes: 'It logs in as ssh does, and shows no progress meter.',
  parsing: 'posix',
  *run(proc, { options, operands }): Run {
    const target = operands.at(-1);
    if (target === undefined || operands.length < 2) throw new UsageError('a source and a target are needed');
    return yield* reportingFailure(proc, false, copyAll(proc, operands.slice(0, -1), target, options));
  },
});
