import { defineCommand } from '../../kernel/command.ts';
import { runProgram } from '../../kernel/exec.ts';
import { UsageError } from '../../kernel/options.ts';
import type { Proc } from '../../kernel/proc.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import type { Stream } from '../../kernel/streams.ts';
import type { Bytes } from '../../text/bytes.ts';
import { attempt, SystemError } from '../../world/errno.ts';
import { parseDuration } from './durations.ts';

const USAGE_STATUS = 64;
const BAD_DESCRIPTOR_STATUS = 65;
const CANNOT_OPEN_STATUS = 66;

function openTarget(proc: Proc, target: Bytes, isDescriptor: boolean): Stream {
  if (isDescriptor) {
    if (!/^\d+$/.test(target)) throw new UsageError(`bad file descriptor: '${target}'`);
    const stream = proc.descriptors.get(Number(target));
    if (!stream) throw new CommandError(`${target}: Bad file descriptor`, BAD_DESCRIPTOR_STATUS);
    return stream;
  }
  const stream = attempt(() =>
    proc.files.peek(target) ? proc.openToRead(target) : proc.openToWrite(target, 'append'),
  );
  if (stream instanceof SystemError)
    throw new CommandError(`cannot open lock file ${target}: ${stream.message}`, CANNOT_OPEN_STATUS);
  return stream;
}

/** A lock belongs to an open file, so it ends when the last process that has the file open lets go. */
function isContested({ machine, host }: Proc, own: Stream, shared: boolean): boolean {
  const conflicts = (other: Stream): boolean =>
    other !== own &&
    other.file?.disk === own.file?.disk &&
    other.file?.inode === own.file?.inode &&
    (other.lock === 'exclusive' || (other.lock === 'shared' && !shared));
  return machine.procs.some((proc) => proc.host === host && [...proc.descriptors.values()].some(conflicts));
}

export const flock = defineCommand({
  name: 'flock',
  summary: 'hold a lock on a file while a command runs',
  usage: '[OPTION]... FILE COMMAND [ARGUMENT]... | FILE -c TEXT | DESCRIPTOR',
  options: {
    shared: { flags: '-s --shared', help: 'take a lock that other readers may share' },
    exclusive: { flags: '-x -e --exclusive', help: 'take the only lock, as is usual' },
    unlock: { flags: '-u --unlock', help: 'give a lock up' },
    nonblocking: { flags: '-n --nb --nonblock --nonblocking', help: 'fail rather than wait' },
    wait: { flags: '-w --wait --timeout', value: 'SECONDS', help: 'fail after waiting this long' },
    conflictStatus: { flags: '-E --conflict-exit-code', value: 'STATUS', help: 'the status for such a failure' },
  },
  notSimulated: '-o --close -F --no-fork --verbose -h -V',
  parsing: 'posix',
  usageStatus: USAGE_STATUS,
  *run(proc, { options, operands: [target, ...command] }): Run {
    if (target === undefined) throw new UsageError('not enough arguments');
    const stream = openTarget(proc, target, command.length === 0);
    const ready = (): boolean => options.unlock || !isContested(proc, stream, options.shared);
    const patience = options.nonblocking ? '0' : options.wait;
    const wakeAt = patience === undefined ? undefined : proc.world.now + parseDuration(patience);
    if (!ready()) yield { ready, wakeAt, pace: 'sleep' };
    if (!ready()) return Number(options.conflictStatus ?? 1) || 0;
    stream.lock = options.shared ? 'shared' : 'exclusive';
    if (options.unlock) stream.lock = undefined;
    if (command.length === 0) return 0;
    proc.descriptors = new Map(proc.descriptors).set(Math.max(2, ...proc.descriptors.keys()) + 1, stream);
    const argv = command[0] === '-c' || command[0] === '--command' ? ['/bin/sh', '-c', ...command.slice(1)] : command;
    return yield* runProgram(proc, argv, {
      describeFailure: ({ message }) => `flock: failed to execute ${argv[0]}: ${message}`,
    });
  },
});
