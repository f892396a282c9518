import { type Command, defineCommand } from '../../kernel/command.ts';
import type { Run } from '../../kernel/run.ts';

function constant(name: string, summary: string, status: number): Command {
  return defineCommand({
    name,
    summary,
    usage: '[ARGUMENT]...',
    options: {},
    parsing: 'raw',
    builtin: true,
    *run(): Run {
      return status;
    },
  });
}

export const trueCommand = constant('true', 'do nothing, successfully', 0);
export const falseCommand = constant('false', 'do nothing, and fail', 1);
