import { NotSimulated } from '../../../errors.ts';
import { defineCommand } from '../../../kernel/command.ts';
import { type Arguments, parseArguments } from '../../../kernel/options.ts';
import type { Proc } from '../../../kernel/proc.ts';
import type { Reader } from '../../../kernel/reader.ts';
import { CommandError, type Run } from '../../../kernel/run.ts';
import { type Bytes, upperCase } from '../../../text/bytes.ts';
import { checkedWidth } from '../../../text/printf.ts';
import { totalSize } from '../../../world/files/content.ts';
import { mapLines, openOrFail, redirectOutput, refuseExtra } from '../input.ts';
import { allSegments, takeFirst } from '../portions.ts';
import { hexOf, parseOffset, piecesOf, printable, printRows } from './rows.ts';

const WIDEST_ROW = 256;
const CANNOT_OPEN = 2;

const GRAMMAR = {
  options: {
    bits: { flags: '-b', help: 'binary digits instead of hexadecimal' },
    columns: { flags: '-c', value: 'N', help: 'N bytes in a row' },
    group: { flags: '-g', value: 'N', help: 'N bytes in a group' },
    length: { flags: '-l', value: 'N', help: 'dump only N bytes' },
    plain: { flags: '-p', help: 'digits only' },
    reverse: { flags: '-r', help: 'turn a dump back into bytes' },
    seek: { flags: '-s', value: '[-]N', help: 'start at N, or with - that far before the end' },
    upper: { flags: '-u', help: 'upper-case digits' },
  },
  notSimulated: '-a -C -d -E -e -h -i -n -o -v',
} as const;

/** xxd spells its long options with one dash. */
const LONG_FORM = /^-(ps|plain|postscript|revert|bits|cols|len|seek|groupsize)$/;

type Options = Arguments<typeof GRAMMAR.options>['options'];

const amount = (text: Bytes): number => parseOffset(text, 'invalid number');
const bitsOf = (byte: Bytes): string => byte.charCodeAt(0).toString(2).padStart(8, '0');
const bytesOf = (digits: string): Bytes =>
  digits.replace(/..?/g, (pair) => (pair.length < 2 ? '' : String.fromCharCode(Number.parseInt(pair, 16))));

function* undump(proc: Proc, input: Reader, { plain, columns = '16' }: Options): Run<void> {
  let written = 0;
  let spare = '';
  yield* mapLines(proc, input, (line) => {
    proc.spend(line.length);
    if (plain) {
      const digits = spare + line.replace(/[^\da-f]/gi, '');
      spare = digits.slice(digits.length - (digits.length % 2));
      return bytesOf(digits);
    }
    const [, offset, digits = ''] = /^([\da-f]+): *([\da-f ]*)/i.exec(line) ?? [];
    if (offset === undefined) return '';
    const gap = Number.parseInt(offset, 16) - written;
    if (gap < 0) throw new NotSimulated('a dump whose offsets go backwards');
    const bytes = bytesOf((digits.split('  ')[0] ?? '').replaceAll(' ', '')).slice(0, amount(columns));
    written += gap + bytes.length;
    return '\0'.repeat(checkedWidth(gap)) + bytes;
  });
}

function* seekTo(input: Reader, place: Bytes): Run<number> {
  let count = amount(place.replace(/^\+?-?/, ''));
  if (place.includes('-')) {
    const content = yield* allSegments(input);
    for (const segment of content.toReversed()) input.unread(segment);
    count = totalSize(content) - count;
    if (count < 0) throw new CommandError('Sorry, cannot seek.', 4);
  }
  yield* takeFirst(input, { count });
  return count;
}

function* dump(proc: Proc, input: Reader, options: Options): Run<void> {
  const { plain, bits, upper } = options;
  const usual = bits ? 6 : 16;
  const asked = options.columns === undefined ? undefined : checkedWidth(amount(options.columns));
  const isOneLine = plain && asked === 0;
  const rowBytes = asked || (plain ? 30 : usual);
  if (!plain && rowBytes > WIDEST_ROW) throw new CommandError(`invalid number of columns (max. ${WIDEST_ROW}).`);
  const group = amount(options.group ?? (bits ? '1' : '2')) || rowBytes;
  const digitsOf = (bytes: Bytes): string => bytes.replace(/./gs, bits && !plain ? bitsOf : hexOf);
  const grouped = (row: Bytes): string => (plain ? digitsOf(row) : piecesOf(row, group).map(digitsOf).join(' '));
  const width = grouped('\0'.repeat(rowBytes)).length;
  const render = (row: Bytes, offset: number): Bytes => {
    const digits = upper ? upperCase(grouped(row)) : grouped(row);
    if (plain) return isOneLine ? digits : `${digits}\n`;
    return `${offset.toString(16).padStart(8, '0')}: ${digits.padEnd(width)}  ${printable(row)}\n`;
  };
  const start = yield* seekTo(input, options.seek ?? '0');
  const length = options.length === undefined ? undefined : amount(options.length);
  yield* printRows(proc, input, { start, length, rowBytes, squeeze: false, render });
  if (isOneLine) proc.print('\n');
}

export const xxd = defineCommand({
  name: 'xxd',
  summary: 'make a hexadecimal dump, or undo one',
  usage: '[OPTION]... [INPUT [OUTPUT]]',
  ...GRAMMAR,
  parsing: 'raw',
  *run(proc, raw): Run {
    const words = raw.operands.map((word) => (LONG_FORM.test(word) ? word.slice(0, 2) : word));
    const { options, operands } = parseArguments(GRAMMAR, ['xxd', ...words]);
    refuseExtra(operands, 2);
    if (options.reverse && (options.bits || options.seek !== undefined)) throw new NotSimulated('-r with -b or -s');
    const [source = '-', target = '-'] = operands;
    const input = openOrFail(proc, source, CANNOT_OPEN);
    if (target !== '-' && options.reverse && proc.files.peek(target)?.size) throw new NotSimulated('patching a file');
    if (target !== '-') redirectOutput(proc, target);
    yield* options.reverse ? undump(proc, input, options) : dump(proc, input, options);
    return 0;
  },
});
