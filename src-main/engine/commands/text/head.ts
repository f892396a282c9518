import { defineCommand } from '../../kernel/command.ts';
import type { Proc } from '../../kernel/proc.ts';
import type { Reader } from '../../kernel/reader.ts';
import type { Run } from '../../kernel/run.ts';
import { sliceContent } from '../../world/files/content.ts';
import { eachInput } from '../operands.ts';
import { cannotOpen, END_OPTIONS, headerPrinter, portionOf, reportsDirectory } from './ends.ts';
import { allSegments, type Portion, startOfLast, takeFirst } from './portions.ts';

function* printAllButLast(proc: Proc, input: Reader, portion: Portion): Run<void> {
  const content = yield* allSegments(input);
  for (const segment of sliceContent(content, 0, startOfLast(input, content, portion))) {
    proc.print(segment);
    yield* proc.pause();
  }
}

export const head = defineCommand({
  name: 'head',
  summary: 'print the start of files',
  usage: '[OPTION]... [FILE]...',
  options: {
    lines: { flags: '-n --lines', value: '[-]NUM', help: 'the first NUM lines (10), or with - all but the last NUM' },
    bytes: { flags: '-c --bytes', value: '[-]NUM', help: 'the same in bytes' },
    ...END_OPTIONS,
  },
  numeric: 'lines',
  *run(proc, args): Run {
    const portion = portionOf(args);
    const printHeader = headerPrinter(proc, args);
    let status = 0;
    function* show(input: Reader, path: string): Run<void> {
      printHeader(path);
      if (reportsDirectory(proc, path)) status = 1;
      else if (portion.sign === '-') yield* printAllButLast(proc, input, portion);
      else yield* takeFirst(input, portion, (segment) => proc.print(segment));
    }
    return (yield* eachInput(proc, args.operands, show, cannotOpen)) ? status : 1;
  },
});
