import { defineCommand } from '../../kernel/command.ts';
import { spawn } from '../../kernel/exec.ts';
import { UsageError } from '../../kernel/options.ts';
import type { Proc } from '../../kernel/proc.ts';
import type { Run } from '../../kernel/run.ts';
import { signalFamily } from '../../shell/jobs.ts';
import { parseSignal, type Signal, signalNumber } from '../../world/signals.ts';
import { parseDuration } from './durations.ts';
import { failedToRun, WRAPPER_STATUS } from './launch.ts';

const TIMED_OUT = 124;
const PASSED_ON: readonly Signal[] = ['TERM', 'HUP', 'QUIT'];

/** Says whether the child ended in time. With no time at all, it has for ever. */
function* endsWithin(child: Proc, ms: number): Run<boolean> {
  const wakeAt = ms === 0 ? undefined : child.world.now + ms;
  if (!child.exit) yield { ready: () => child.exit !== undefined, wakeAt, pace: 'sleep' };
  return child.exit !== undefined;
}

export const timeout = defineCommand({
  name: 'timeout',
  summary: 'run a command with a time limit',
  usage: '[OPTION] DURATION COMMAND [ARGUMENT]...',
  options: {
    signal: { flags: '-s --signal', value: 'SIGNAL', help: 'send this when the time is up, not TERM' },
    killAfter: { flags: '-k --kill-after', value: 'DURATION', help: 'send KILL if it still runs this much later' },
    preserve: { flags: '--preserve-status', help: "give the command's status, not 124" },
    foreground: { flags: '--foreground', help: 'let the command use the terminal, which it always may here' },
    verbose: { flags: '-v --verbose', help: 'say when a signal is sent' },
  },
  notes: 'The time is simulated, so a loop that never waits reaches the work limit first.',
  parsing: 'posix',
  usageStatus: WRAPPER_STATUS,
  *run(proc, { options, operands: [duration, ...argv] }): Run {
    const [name] = argv;
    if (duration === undefined || name === undefined) throw new UsageError('missing operand');
    const signal = parseSignal(options.signal ?? 'TERM');
    if (!signal) throw new UsageError(`'${options.signal}': invalid signal`);
    const [limit, grace] = [parseDuration(duration), parseDuration(options.killAfter ?? '0')];
    const child = spawn(proc, argv, { describeFailure: ({ message }) => `timeout: ${failedToRun(name, message)}` });
    const send = (sent: Signal): void => {
      if (options.verbose) proc.warn(`sending signal ${sent} to command '${name}'`);
      signalFamily([child], sent);
      signalFamily([child], 'CONT');
    };
    proc.onSignal = (received) => {
      if (PASSED_ON.includes(received)) signalFamily([child], received);
      return PASSED_ON.includes(received);
    };
    if (yield* endsWithin(child, limit)) return child.status;
    send(signal);
    if (!(yield* endsWithin(child, grace))) send('KILL');
    yield* endsWithin(child, 0);
    return options.preserve || child.status === 128 + signalNumber('KILL') ? child.status : TIMED_OUT;
  },
});
