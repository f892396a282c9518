import { defineCommand } from '../../kernel/command.ts';
import { UsageError } from '../../kernel/options.ts';
import type { Proc } from '../../kernel/proc.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import { ContentStream, type Stream } from '../../kernel/streams.ts';
import type { Bytes } from '../../text/bytes.ts';
import { attempt, SystemError } from '../../world/errno.ts';
import { handOver, WRAPPER_STATUS } from './launch.ts';

function openLog(proc: Proc): { path: Bytes; stream: Stream } {
  let reason = '';
  for (const path of ['nohup.out', `${proc.env.get('HOME') ?? ''}/nohup.out`]) {
    const stream = attempt(() => proc.openToWrite(path, 'append'));
    if (!(stream instanceof SystemError)) return { path, stream };
    reason ||= stream.message;
  }
  throw new CommandError(`failed to open 'nohup.out': ${reason}`, WRAPPER_STATUS);
}

export const nohup = defineCommand({
  name: 'nohup',
  summary: 'run a command that outlives its terminal',
  usage: 'COMMAND [ARGUMENT]...',
  options: {},
  parsing: 'posix',
  usageStatus: WRAPPER_STATUS,
  *run(proc, { operands }): Run {
    if (operands.length === 0) throw new UsageError('missing operand');
    const [readsTerminal, writesTerminal, warnsTerminal] = [0, 1, 2].map((fd) => proc.stream(fd).terminal?.attended);
    const log = writesTerminal ? openLog(proc) : undefined;
    const notes = [
      readsTerminal && 'ignoring input',
      log ? `appending output to '${log.path}'` : warnsTerminal && 'redirecting stderr to stdout',
    ].filter(Boolean);
    if (notes.length > 0) proc.warn(notes.join(' and '));
    const descriptors = new Map(proc.descriptors);
    if (readsTerminal) descriptors.set(0, new ContentStream());
    if (log) descriptors.set(1, log.stream);
    if (warnsTerminal) descriptors.set(2, log?.stream ?? proc.stream(1));
    proc.descriptors = descriptors;
    proc.ignoredSignals = [...proc.ignoredSignals, 'HUP'];
    return yield* handOver(proc, operands);
  },
});
