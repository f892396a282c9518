import { defineCommand } from '../../kernel/command.ts';
import type { Run } from '../../kernel/run.ts';
import type { Bytes } from '../../text/bytes.ts';
import { eachInput } from '../operands.ts';
import { mapLines, wholeNumber } from './input.ts';
import { columnAfter } from './tabs.ts';

const FOLDED_BYTES_PER_WORK = 4;

/** Where the piece of `line` that begins at `start` ends. It has at least one byte. */
function endOfPiece(line: Bytes, start: number, width: number, options: { bytes: boolean; spaces: boolean }): number {
  let column = 0;
  let afterBlank: number | undefined;
  for (let at = start; at < line.length; at++) {
    const byte = line.charAt(at);
    column = options.bytes ? column + 1 : columnAfter(column, byte);
    if (column > width && at > start) return afterBlank ?? at;
    if (options.spaces && (byte === ' ' || byte === '\t')) afterBlank = at + 1;
  }
  return line.length;
}

export const fold = defineCommand({
  name: 'fold',
  summary: 'break long lines',
  usage: '[OPTION]... [FILE]...',
  options: {
    bytes: { flags: '-b --bytes', help: 'count bytes, not columns' },
    spaces: { flags: '-s --spaces', help: 'break after a blank where there is one' },
    width: { flags: '-w --width', value: 'N', help: 'break at N columns (80)' },
  },
  numeric: 'width',
  *run(proc, { options, operands }): Run {
    const width = wholeNumber(options.width ?? '80', 'invalid number of columns', 1);
    const render = (line: Bytes, end: Bytes): Bytes => {
      const pieces: Bytes[] = [];
      for (let start = 0; start < line.length; ) {
        const next = endOfPiece(line, start, width, options);
        proc.spend(1 + (next - start) / FOLDED_BYTES_PER_WORK);
        pieces.push(line.slice(start, next));
        start = next;
      }
      return pieces.join('\n') + end;
    };
    return (yield* eachInput(proc, operands, (input) => mapLines(proc, input, render))) ? 0 : 1;
  },
});
