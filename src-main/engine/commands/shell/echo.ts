import { defineCommand } from '../../kernel/command.ts';
import type { Run } from '../../kernel/run.ts';
import { decodeEscapes } from '../../text/printf.ts';

export const echo = defineCommand({
  name: 'echo',
  summary: 'print a line of text',
  usage: '[-neE] [TEXT]...',
  options: {
    noNewline: { flags: '-n', help: 'leave out the final newline' },
    escapes: { flags: '-e', help: 'interpret backslash escapes' },
    noEscapes: { flags: '-E', help: 'do not interpret them' },
  },
  parsing: 'raw',
  builtin: true,
  *run(proc, { operands }): Run {
    let count = 0;
    while (/^-[neE]+$/.test(operands[count] ?? '')) count++;
    const flags = operands.slice(0, count).join('');
    const line = operands.slice(count).join(' ');
    const decodes = flags.lastIndexOf('e') > flags.lastIndexOf('E');
    if (decodes) proc.spend(line.length);
    const { text, stopped } = decodes ? decodeEscapes(line, 'echo') : { text: line, stopped: false };
    proc.print(stopped || flags.includes('n') ? text : `${text}\n`);
    return 0;
  },
});
