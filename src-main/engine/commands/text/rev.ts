import { defineCommand } from '../../kernel/command.ts';
import type { Run } from '../../kernel/run.ts';
import type { Bytes } from '../../text/bytes.ts';
import { eachInput } from '../operands.ts';
import { mapLines } from './input.ts';

const CHARACTER = /[\xc2-\xf4][\x80-\xbf]{1,3}|./gs;
const REVERSED_BYTES_PER_WORK = 3;

export const rev = defineCommand({
  name: 'rev',
  summary: 'reverse the characters of each line',
  usage: '[FILE]...',
  notes: 'A UTF-8 character stays whole.',
  options: {},
  notSimulated: '-h -V',
  *run(proc, { operands }): Run {
    const reverse = (line: Bytes, end: Bytes): Bytes => {
      proc.spend(line.length / REVERSED_BYTES_PER_WORK);
      return (line.match(CHARACTER) ?? []).reverse().join('') + end;
    };
    const complain = (path: Bytes, reason: string): Bytes => `cannot open ${path}: ${reason}`;
    return (yield* eachInput(proc, operands, (input) => mapLines(proc, input, reverse), complain)) ? 0 : 1;
  },
});
