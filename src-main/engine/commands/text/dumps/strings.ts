import { defineCommand } from '../../../kernel/command.ts';
import type { Reader } from '../../../kernel/reader.ts';
import { CommandError, type Run } from '../../../kernel/run.ts';
import type { Bytes } from '../../../text/bytes.ts';
import { eachInput } from '../../operands.ts';
import { printEach } from '../input.ts';

const RADIXES = new Map([
  ['d', 10],
  ['o', 8],
  ['x', 16],
]);

export const strings = defineCommand({
  name: 'strings',
  summary: 'print the runs of printable characters in files',
  usage: '[OPTION]... [FILE]...',
  options: {
    all: { flags: '-a --all', help: 'look at the whole file (the default)' },
    names: { flags: '-f --print-file-name', help: 'put the name of the file before each run' },
    least: { flags: '-n --bytes', value: 'N', help: 'the shortest run to print (4)' },
    radix: { flags: '-t --radix', value: 'RADIX', help: 'put its offset before each run, in d, o or x' },
  },
  numeric: 'least',
  notSimulated: `-d --data -o -w --include-all-whitespace -T --target -e --encoding -U --unicode -s --output-separator
    -h -v -V`,
  *run(proc, { options: { names, least = '4', radix }, operands }): Run {
    if (!/^0*[1-9]\d*$/.test(least)) throw new CommandError(`invalid minimum string length ${least}`);
    if (radix !== undefined && !RADIXES.has(radix)) throw new CommandError(`invalid radix '${radix}'`);
    function* scan(input: Reader, path: Bytes): Run<void> {
      const label = names ? `${path === '-' ? '{standard input}' : path}: ` : '';
      let run = '';
      let offset = 0;
      const endRun = (): Bytes => {
        const place = radix ? `${(offset - run.length).toString(RADIXES.get(radix)).padStart(7)} ` : '';
        const line = run.length >= Number(least) ? `${label}${place}${run}\n` : '';
        run = '';
        return line;
      };
      for (let chunk = yield* input.chunk(); chunk !== null; chunk = yield* input.chunk()) {
        printEach(proc, chunk.matchAll(/([\t -~]*)([^\t -~]*)/g), ([, text = '', gap = '']) => {
          run += text;
          offset += text.length;
          const line = gap ? endRun() : '';
          offset += gap.length;
          return line;
        });
      }
      proc.print(endRun());
    }
    const complain = (path: Bytes, reason: string): Bytes =>
      reason.startsWith('No such file') ? `'${path}': No such file` : `${path}: ${reason}`;
    return (yield* eachInput(proc, operands, scan, complain)) ? 0 : 1;
  },
});
