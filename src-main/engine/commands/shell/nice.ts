import { defineCommand } from '../../kernel/command.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import { asNiceness } from '../../world/processes.ts';
import { handOver, WRAPPER_STATUS } from './launch.ts';

export const nice = defineCommand({
  name: 'nice',
  summary: 'run a command at another priority',
  usage: '[OPTION] [COMMAND [ARGUMENT]...]',
  options: { adjustment: { flags: '-n --adjustment', value: 'N', help: 'add this to the niceness, not 10' } },
  notes: 'Priorities have no effect on how the simulated processors are shared.',
  numeric: 'adjustment',
  parsing: 'posix',
  usageStatus: WRAPPER_STATUS,
  *run(proc, { options: { adjustment }, operands }): Run {
    if (!/^[-+]?\d+$/.test(adjustment ?? '10'))
      throw new CommandError(`invalid adjustment '${adjustment}'`, WRAPPER_STATUS);
    if (operands.length === 0) {
      if (adjustment !== undefined)
        throw new CommandError('a command must be given with an adjustment', WRAPPER_STATUS);
      proc.print(`${proc.process.niceness}\n`);
      return 0;
    }
    const change = Number(adjustment ?? 10);
    if (change < 0 && !proc.isRoot) proc.warn('cannot set niceness: Permission denied');
    else proc.process.niceness = asNiceness(proc.process.niceness + change);
    return yield* handOver(proc, operands, (name, reason) => `'${name}': ${reason}`);
  },
});
