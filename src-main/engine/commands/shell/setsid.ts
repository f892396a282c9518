import { defineCommand } from '../../kernel/command.ts';
import { spawn, waitFor } from '../../kernel/exec.ts';
import { UsageError } from '../../kernel/options.ts';
import type { Run } from '../../kernel/run.ts';

export const setsid = defineCommand({
  name: 'setsid',
  summary: 'run a program in a new session, away from the terminal',
  usage: '[OPTION]... PROGRAM [ARGUMENT]...',
  options: {
    fork: { flags: '-f --fork', help: 'return at once' },
    wait: { flags: '-w --wait', help: 'wait for the program, and give its status' },
  },
  notSimulated: '-c --ctty -h -V',
  parsing: 'posix',
  *run(proc, { options, operands }): Run {
    if (operands.length === 0) throw new UsageError('no command specified');
    const child = spawn(proc, operands, {
      background: true,
      process: { tty: null },
      describeFailure: ({ message }) => `setsid: failed to execute ${operands[0]}: ${message}`,
    });
    child.ignoredSignals = [...child.ignoredSignals, 'HUP'];
    // The real one forks, and so returns, only if it leads a process group, as a command at a prompt does.
    const leadsGroup = proc.parent !== null && proc.parent === proc.terminal?.leader;
    if (options.wait || !(options.fork || leadsGroup)) return yield* waitFor(child);
    yield;
    return 0;
  },
});
