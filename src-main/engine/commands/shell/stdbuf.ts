import { defineCommand } from '../../kernel/command.ts';
import { UsageError } from '../../kernel/options.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import { handOver, WRAPPER_STATUS } from './launch.ts';

export const stdbuf = defineCommand({
  name: 'stdbuf',
  summary: 'run a command with other buffering',
  usage: 'OPTION... COMMAND [ARGUMENT]...',
  notes: 'MODE is L, 0 or a size. No simulated tool holds output back while it waits, so all modes act alike.',
  options: {
    input: { flags: '-i --input', value: 'MODE', help: 'for standard input' },
    output: { flags: '-o --output', value: 'MODE', help: 'for standard output' },
    error: { flags: '-e --error', value: 'MODE', help: 'for standard error' },
  },
  parsing: 'posix',
  usageStatus: WRAPPER_STATUS,
  *run(proc, { options: { input, output, error }, operands }): Run {
    const modes = [input, output, error].filter((mode) => mode !== undefined);
    const invalid = modes.find((mode) => !/^(L|\d+([KMG]B?)?)$/.test(mode));
    if (invalid !== undefined) throw new CommandError(`invalid mode '${invalid}'`, WRAPPER_STATUS);
    if (operands.length === 0) throw new UsageError('missing operand');
    if (modes.length === 0) throw new UsageError('you must specify a buffering mode option');
    return yield* handOver(proc, operands);
  },
});
