import { NotSimulated } from '../../errors.ts';
import { defineCommand } from '../../kernel/command.ts';
import { UsageError } from '../../kernel/options.ts';
import type { Proc } from '../../kernel/proc.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import type { Bytes } from '../../text/bytes.ts';
import { checkedWidth, formatNumber } from '../../text/printf.ts';
import { eachInput } from '../operands.ts';
import { mapLines, wholeNumber } from './input.ts';
import { basicRegex } from './patterns.ts';

const NUMBER_WORK = 3;
const SECTION_MARK = /^(\\:){1,3}$/;
const FORMAT_FLAGS = new Map([
  ['ln', '-'],
  ['rn', ''],
  ['rz', '0'],
]);

function chooser(proc: Proc, style: Bytes): (line: Bytes) => boolean {
  if (style === 'a' || style === 'n') return () => style === 'a';
  if (style === 't') return (line) => line !== '';
  if (!style.startsWith('p')) throw new UsageError(`invalid body numbering style: '${style}'`);
  const regex = basicRegex(proc, style.slice(1), 1);
  return (line) => regex.test(line);
}

function integer(text: Bytes, what: string): bigint {
  if (!/^[-+]?\d{1,18}$/.test(text)) throw new CommandError(`invalid ${what}: '${text}'`);
  return BigInt(text);
}

export const nl = defineCommand({
  name: 'nl',
  summary: 'number lines',
  usage: '[OPTION]... [FILE]...',
  options: {
    style: { flags: '-b --body-numbering', value: 'STYLE', help: 'a (all), t (not empty), n (none) or pREGEX' },
    step: { flags: '-i --line-increment', value: 'N', help: 'count in steps of N' },
    format: { flags: '-n --number-format', value: 'FORMAT', help: 'ln (left), rn (right) or rz (with zeros)' },
    separator: { flags: '-s --number-separator', value: 'TEXT', help: 'what follows the number' },
    first: { flags: '-v --starting-line-number', value: 'N', help: 'start at N' },
    width: { flags: '-w --number-width', value: 'N', help: 'the width of the number (6)' },
  },
  notSimulated: `-d --section-delimiter -f --footer-numbering -h --header-numbering -l --join-blank-lines
    -p --no-renumber`,
  *run(proc, { options, operands }): Run {
    const { format = 'rn', separator = '\t' } = options;
    const flags = FORMAT_FLAGS.get(format);
    if (flags === undefined) throw new UsageError(`invalid line numbering format: '${format}'`);
    const isNumbered = chooser(proc, options.style ?? 't');
    const width = checkedWidth(wholeNumber(options.width ?? '6', 'invalid line number field width', 1));
    const step = integer(options.step ?? '1', 'line number increment');
    let number = integer(options.first ?? '1', 'starting line number') - step;
    const render = (line: Bytes): Bytes => {
      if (SECTION_MARK.test(line)) throw new NotSimulated('a section delimiter');
      if (!isNumbered(line)) return `${' '.repeat(width + separator.length)}${line}\n`;
      proc.spend(NUMBER_WORK);
      number += step;
      return `${formatNumber({ flags, width, letter: 'd' }, number)}${separator}${line}\n`;
    };
    return (yield* eachInput(proc, operands, (input) => mapLines(proc, input, render))) ? 0 : 1;
  },
});
