import { defineCommand } from '../../kernel/command.ts';
import type { Reader } from '../../kernel/reader.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import { BYTES_PER_WORK } from '../../limits.ts';
import { type Bytes, joinLines } from '../../text/bytes.ts';
import { refuseIfTooBig, type Segment, timesOf } from '../../world/files/content.ts';
import { eachInput } from '../operands.ts';
import { allSegments } from './portions.ts';

/** Renders only as much as is asked for, so that `tac huge.log | head` is quick. */
function* bodiesFromTheEnd(input: Reader, content: readonly Segment[]): Iterable<Bytes> {
  for (const segment of content.toReversed()) {
    const body = input.bodyOf(segment);
    for (let left = timesOf(segment); left > 0; left--) yield body;
  }
}

export const tac = defineCommand({
  name: 'tac',
  summary: 'print files with the last line first',
  usage: '[OPTION]... [FILE]...',
  options: {
    before: { flags: '-b --before', help: 'the separator starts a record instead of ending it' },
    separator: { flags: '-s --separator', value: 'TEXT', help: 'what parts records, instead of a newline' },
  },
  notSimulated: '-r --regex',
  *run(proc, { options: { before, separator = '\n' }, operands }): Run {
    if (separator === '') throw new CommandError('separator cannot be empty');
    function* reverse(input: Reader): Run<void> {
      let partial = '';
      let ending = '';
      for (const body of bodiesFromTheEnd(input, yield* allSegments(input))) {
        refuseIfTooBig(body.length + partial.length);
        const [first = '', ...whole] = (body + partial).split(separator);
        proc.spend(1 + 2 * whole.length + first.length / BYTES_PER_WORK);
        partial = first;
        if (whole.length === 0) continue;
        const [last = '', ...earlier] = whole.reverse();
        if (before) proc.print(separator + whole.join(separator));
        else proc.print(last + ending + joinLines(earlier, separator));
        ending = before ? '' : separator;
        yield* proc.pause();
      }
      proc.print(partial + ending);
    }
    const complain = (path: Bytes, reason: string): Bytes => `failed to open '${path}' for reading: ${reason}`;
    return (yield* eachInput(proc, operands, reverse, complain)) ? 0 : 1;
  },
});
