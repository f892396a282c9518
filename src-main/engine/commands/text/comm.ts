import { defineCommand } from '../../kernel/command.ts';
import type { Run } from '../../kernel/run.ts';
import { type Bytes, compareBytes } from '../../text/bytes.ts';
import { allLines, openOrFail, terminatorOf, twoOperands, ZERO_OPTION } from './input.ts';
import { ORDER_OPTIONS, OrderCheck } from './sorted-pair.ts';

const BOTH = 2;

/** Each line with its column: 0 or 1 for one file alone, or `BOTH`. */
function* merge(files: readonly Bytes[][], check: OrderCheck): Iterable<[column: number, line: Bytes]> {
  const cursors = files.map((lines) => ({ lines, at: 0 }));
  for (;;) {
    const [left, right] = cursors.map(({ lines, at }) => lines[at]);
    if (left === undefined && right === undefined) return;
    const oneSided = left === undefined ? 1 : -1;
    const order = left === undefined || right === undefined ? oneSided : compareBytes(left, right);
    const column = order === 0 ? BOTH : Number(order > 0);
    check.sawUnpaired ||= column !== BOTH;
    yield [column, (order > 0 ? right : left) ?? ''];
    for (const [file, cursor] of cursors.entries()) {
      if (column !== file && column !== BOTH) continue;
      const newest = Math.min(++cursor.at, cursor.lines.length - 1);
      const isBackwards = (cursor.lines[newest] ?? '') < (cursor.lines[newest - 1] ?? '');
      if (isBackwards) check.disorder(file, `file ${file + 1} is not in sorted order`);
    }
  }
}

export const comm = defineCommand({
  name: 'comm',
  summary: 'compare two sorted files line by line',
  usage: '[OPTION]... FILE1 FILE2',
  options: {
    first: { flags: '-1', help: 'hide the lines that only FILE1 has' },
    second: { flags: '-2', help: 'hide the lines that only FILE2 has' },
    both: { flags: '-3', help: 'hide the lines that both have' },
    delimiter: { flags: '--output-delimiter', value: 'TEXT', help: 'what parts the columns, instead of a tab' },
    total: { flags: '--total', help: 'end with the count of each column' },
    ...ORDER_OPTIONS,
    zero: ZERO_OPTION,
  },
  *run(proc, { options, operands }): Run {
    const end = terminatorOf(options);
    const delimiter = (options.delimiter ?? '\t') || '\0';
    const files: Bytes[][] = [];
    for (const path of twoOperands(operands)) files.push(yield* allLines(proc, openOrFail(proc, path), end));
    const hidden = [options.first, options.second, options.both];
    const indents = hidden.map((_, column) => delimiter.repeat(hidden.slice(0, column).filter((is) => !is).length));
    const counts = [0, 0, 0];
    const check = new OrderCheck(options, (message) => proc.warn(message));
    for (const [column, line] of merge(files, check)) {
      counts[column] = (counts[column] ?? 0) + 1;
      if (!hidden[column]) proc.print(indents[column] + line + end);
      if (proc.shouldPause) yield* proc.pause();
    }
    if (options.total) proc.print([...counts, 'total'].join(delimiter) + end);
    check.finish();
    return 0;
  },
});
