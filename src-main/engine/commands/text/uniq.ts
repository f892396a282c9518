import { defineCommand } from '../../kernel/command.ts';
import { type Arguments, UsageError } from '../../kernel/options.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import { type Bytes, lowerCase } from '../../text/bytes.ts';
import { mapLines, openOrFail, redirectOutput, refuseExtra, terminatorOf, ZERO_OPTION } from './input.ts';

const OPTIONS = {
  count: { flags: '-c --count', help: 'put the length of its run before each line' },
  repeated: { flags: '-d --repeated', help: 'print only lines that repeat, once each' },
  everyRepeat: { flags: '-D', help: 'print every line that repeats' },
  grouped: { flags: '--all-repeated', value: 'HOW', optional: true, help: 'like -D; none, prepend or separate' },
  unique: { flags: '-u --unique', help: 'print only lines that do not repeat' },
  ignoreCase: { flags: '-i --ignore-case', help: 'compare without regard to case' },
  fields: { flags: '-f --skip-fields', value: 'N', help: 'leave the first N fields out of the comparison' },
  characters: { flags: '-s --skip-chars', value: 'N', help: 'leave the first N characters out' },
  width: { flags: '-w --check-chars', value: 'N', help: 'compare at most N characters' },
  zero: ZERO_OPTION,
} as const;

type Options = Arguments<typeof OPTIONS>['options'];

function amount(text: Bytes, what: string): number {
  if (!/^\d+$/.test(text)) throw new CommandError(`${text}: invalid number of ${what}`);
  return Number(text);
}

function keyMaker(options: Options): (line: Bytes) => Bytes {
  const fields = amount(options.fields ?? '0', 'fields to skip');
  const characters = amount(options.characters ?? '0', 'bytes to skip');
  const width = options.width === undefined ? undefined : amount(options.width, 'bytes to compare');
  const field = /[ \t\n]*[^ \t\n]*/y;
  return (line) => {
    field.lastIndex = 0;
    for (let skipped = 0; skipped < fields && field.lastIndex < line.length; skipped++) field.test(line);
    const key = line.slice(field.lastIndex + characters).slice(0, width);
    return options.ignoreCase ? lowerCase(key) : key;
  };
}

/** Prints each line as early as it can be known to belong, so that `tail -f | uniq` keeps up. */
function runFilter(options: Options): { next(line: Bytes): Bytes; finish(): Bytes } {
  const keyOf = keyMaker(options);
  const end = terminatorOf(options);
  const printsAll = options.everyRepeat || options.grouped !== undefined;
  const waitsForEnd = options.count || options.unique;
  let run = { key: '', first: '', length: 0 };
  let gap = options.grouped === 'prepend' ? end : '';
  const finish = (): Bytes => {
    const isWanted = run.length === 1 ? !options.repeated && !printsAll : run.length > 1 && !options.unique;
    if (!waitsForEnd || !isWanted) return '';
    return (options.count ? `${String(run.length).padStart(7)} ` : '') + run.first + end;
  };
  const repeat = (line: Bytes): Bytes => {
    run.length++;
    if (waitsForEnd || !(printsAll || options.repeated)) return '';
    const opening = run.length === 2 ? gap + run.first + end : '';
    if (options.grouped === 'separate') gap = end;
    return printsAll ? opening + line + end : opening;
  };
  const next = (line: Bytes): Bytes => {
    const key = keyOf(line);
    if (run.length > 0 && key === run.key) return repeat(line);
    const finished = finish();
    run = { key, first: line, length: 1 };
    return waitsForEnd || printsAll || options.repeated ? finished : line + end;
  };
  return { next, finish };
}

export const uniq = defineCommand({
  name: 'uniq',
  summary: 'drop or count lines that repeat the line before',
  usage: '[OPTION]... [INPUT [OUTPUT]]',
  options: OPTIONS,
  numeric: 'fields',
  notSimulated: '--group',
  *run(proc, { options, operands }): Run {
    refuseExtra(operands, 2);
    if (options.grouped && !['none', 'prepend', 'separate'].includes(options.grouped)) {
      throw new UsageError(`invalid argument '${options.grouped}' for '--all-repeated'`);
    }
    if (options.count && (options.everyRepeat || options.grouped !== undefined)) {
      throw new UsageError('printing all duplicated lines and repeat counts is meaningless');
    }
    const [source = '-', target = '-'] = operands;
    const filter = runFilter(options);
    const input = openOrFail(proc, source);
    if (target !== '-') redirectOutput(proc, target);
    yield* mapLines(proc, input, filter.next, terminatorOf(options));
    proc.print(filter.finish());
    return 0;
  },
});
