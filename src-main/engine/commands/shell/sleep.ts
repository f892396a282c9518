import { defineCommand } from '../../kernel/command.ts';
import { UsageError } from '../../kernel/options.ts';
import type { Run } from '../../kernel/run.ts';
import { parseDuration } from './durations.ts';

export const sleep = defineCommand({
  name: 'sleep',
  summary: 'wait for a time',
  usage: 'NUMBER[s|m|h|d]...',
  options: {},
  *run(proc, { operands }): Run {
    if (operands.length === 0) throw new UsageError('missing operand');
    yield* proc.sleep(operands.reduce((sum, text) => sum + parseDuration(text), 0));
    return 0;
  },
});
