import { defineCommand } from '../../kernel/command.ts';
import { UsageError } from '../../kernel/options.ts';
import type { Run } from '../../kernel/run.ts';
import { BYTES_PER_WORK } from '../../limits.ts';
import type { Bytes } from '../../text/bytes.ts';
import { eachInput } from '../operands.ts';
import { mapLines, terminatorOf, ZERO_OPTION } from './input.ts';
import { complementOf, parseRanges, type Range } from './ranges.ts';

function chosen(line: Bytes, ranges: readonly Range[], delimiter: Bytes | undefined): Bytes[] {
  if (delimiter === undefined) return ranges.map((range) => line.slice(...range)).filter((piece) => piece !== '');
  const fields = line.split(delimiter, Math.min(ranges.at(-1)?.[1] ?? 0, line.length + 1));
  return ranges.flatMap((range) => fields.slice(...range));
}

export const cut = defineCommand({
  name: 'cut',
  summary: 'print chosen parts of each line',
  usage: 'OPTION... [FILE]...',
  notes: 'A LIST is made of N, N-, N-M and -M, with commas between.',
  options: {
    bytes: { flags: '-b --bytes -c --characters', value: 'LIST', repeats: true, help: 'choose these bytes' },
    fields: { flags: '-f --fields', value: 'LIST', repeats: true, help: 'choose these fields' },
    delimiter: { flags: '-d --delimiter', value: 'CHAR', help: 'what parts fields, instead of a tab' },
    onlyDelimited: { flags: '-s --only-delimited', help: 'drop lines that have no delimiter' },
    complement: { flags: '--complement', help: 'choose all that is not in the list' },
    joint: { flags: '--output-delimiter', value: 'TEXT', help: 'what to print between the parts' },
    whole: { flags: '-n', help: 'do not split characters, which are single bytes here' },
    zero: ZERO_OPTION,
  },
  *run(proc, { options, operands }): Run {
    const [list, another] = [...options.bytes, ...options.fields];
    const ofFields = options.fields.length > 0;
    if (another !== undefined) throw new UsageError('only one list may be specified');
    if ((options.delimiter?.length ?? 0) > 1) throw new UsageError('the delimiter must be a single character');
    if (list === undefined) throw new UsageError('you must specify a list of bytes, characters, or fields');
    if (!ofFields && options.delimiter !== undefined) {
      throw new UsageError('an input delimiter may be specified only when operating on fields');
    }
    if (!ofFields && options.onlyDelimited) {
      throw new UsageError('suppressing non-delimited lines makes sense\n\tonly when operating on fields');
    }
    const listed = parseRanges(list, ofFields);
    const ranges = options.complement ? complementOf(listed) : listed;
    const delimiter = ofFields ? (options.delimiter ?? '\t') || '\0' : undefined;
    const joint = options.joint === '' ? '\0' : (options.joint ?? delimiter ?? '');
    const end = terminatorOf(options);
    const render = (line: Bytes): Bytes => {
      if (delimiter && !line.includes(delimiter)) return options.onlyDelimited ? '' : line + end;
      const parts = chosen(line, ranges, delimiter);
      proc.spend(2 * ranges.length + (parts.length * joint.length) / BYTES_PER_WORK);
      return parts.join(joint) + end;
    };
    return (yield* eachInput(proc, operands, (input) => mapLines(proc, input, render, end))) ? 0 : 1;
  },
});
