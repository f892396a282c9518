import { defineCommand } from '../../kernel/command.ts';
import type { Run } from '../../kernel/run.ts';

export const pwd = defineCommand({
  name: 'pwd',
  summary: 'print the working directory',
  usage: '[-LP]',
  options: {
    logical: { flags: '-L --logical', help: 'keep symbolic links in the path' },
    physical: { flags: '-P --physical', help: 'resolve symbolic links, which is the default' },
  },
  *run(proc, { options }): Run {
    proc.print(`${(options.logical && proc.env.get('PWD')) || proc.process.cwd}\n`);
    return 0;
  },
});
