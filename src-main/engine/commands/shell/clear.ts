import { defineCommand } from '../../kernel/command.ts';
import type { Run } from '../../kernel/run.ts';

export const clear = defineCommand({
  name: 'clear',
  aliases: ['reset'],
  summary: 'clear the screen',
  usage: '[-x]',
  options: { keepScrollback: { flags: '-x', help: 'keep what has scrolled away' } },
  notSimulated: '-T -V',
  *run(proc, { options }): Run {
    if (proc.terminal?.attended) proc.print(`\x1b[H\x1b[2J${options.keepScrollback ? '' : '\x1b[3J'}`);
    return 0;
  },
});
