import { defineCommand } from '../../kernel/command.ts';
import type { Run } from '../../kernel/run.ts';

const BUFFER_BYTES = 8192;

export const yes = defineCommand({
  name: 'yes',
  summary: 'print a line until stopped',
  usage: '[STRING]...',
  options: {},
  *run(proc, { operands }): Run {
    const line = `${operands.length > 0 ? operands.join(' ') : 'y'}\n`;
    const buffer = line.repeat(Math.ceil(BUFFER_BYTES / line.length));
    for (;;) {
      proc.print(buffer);
      yield* proc.pause();
    }
  },
});
