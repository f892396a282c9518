import { defineCommand } from '../../kernel/command.ts';
import type { Proc } from '../../kernel/proc.ts';
import type { Reader } from '../../kernel/reader.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import type { Bytes } from '../../text/bytes.ts';
import { CONTROL_ESCAPES } from '../../text/printf.ts';
import { eachInput } from '../operands.ts';
import { mapLines, openOrFail, terminatorOf, ZERO_OPTION } from './input.ts';

const CELL_WORK = 2;

/** Gives what stands before the cell in each column. */
function delimitersOf(list: Bytes): (column: number) => Bytes {
  const delimiters = (list.match(/\\?./gs) ?? []).map((text) => {
    if (text === '\\') throw new CommandError(`delimiter list ends with an unescaped backslash: ${list}`);
    if (text.length === 1) return text;
    return text === '\\0' ? '' : (CONTROL_ESCAPES[text.slice(1)] ?? text.slice(1));
  });
  return (column) => (column === 0 ? '' : (delimiters[(column - 1) % delimiters.length] ?? ''));
}

function* sideBySide(proc: Proc, inputs: Reader[], before: (column: number) => Bytes, end: Bytes): Run<void> {
  const ended = new Set<Reader>();
  for (;;) {
    let row = '';
    for (const [column, input] of inputs.entries()) {
      proc.spend(CELL_WORK);
      const cell = ended.has(input) ? null : yield* input.line(end);
      if (cell === null) ended.add(input);
      row += before(column) + (cell ?? '');
    }
    if (ended.size === inputs.length) return;
    proc.print(row + end);
  }
}

export const paste = defineCommand({
  name: 'paste',
  summary: 'put the lines of files side by side',
  usage: '[OPTION]... [FILE]...',
  options: {
    delimiters: { flags: '-d --delimiters', value: 'LIST', help: 'use these characters in turn, instead of tabs' },
    serial: { flags: '-s --serial', help: 'make one line of each file' },
    zero: ZERO_OPTION,
  },
  *run(proc, { options, operands }): Run {
    const before = delimitersOf(options.delimiters ?? '\t');
    const end = terminatorOf(options);
    if (!options.serial) {
      const inputs = (operands.length > 0 ? operands : ['-']).map((path) => openOrFail(proc, path));
      yield* sideBySide(proc, inputs, before, end);
      return 0;
    }
    const allRead = yield* eachInput(proc, operands, function* (input) {
      let column = 0;
      yield* mapLines(proc, input, (line) => before(column++) + line, end);
      proc.print(end);
    });
    return allRead ? 0 : 1;
  },
});
