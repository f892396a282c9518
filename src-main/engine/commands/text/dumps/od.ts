import { defineCommand } from '../../../kernel/command.ts';
import { CommandError, type Run } from '../../../kernel/run.ts';
import type { Bytes } from '../../../text/bytes.ts';
import { checkedWidth } from '../../../text/printf.ts';
import { wholeNumber } from '../input.ts';
import { takeFirst } from '../portions.ts';
import { type DumpType, parseTypes } from './od-types.ts';
import { openAsOne, parseOffset, piecesOf, printable, printRows } from './rows.ts';

const CELL_WORK = 3;
const ADDRESSES = new Map<string, (offset: number) => string>([
  ['o', (offset) => offset.toString(8).padStart(7, '0')],
  ['d', (offset) => String(offset).padStart(7, '0')],
  ['x', (offset) => offset.toString(16).padStart(6, '0')],
  ['n', () => ''],
]);

/** Those named like a type stand for it. */
const SHORTHANDS = {
  a: { flags: '-a', help: 'the same as -t a, named characters' },
  o1: { flags: '-b', help: 'the same as -t o1' },
  c: { flags: '-c', help: 'the same as -t c, characters and escapes' },
  u2: { flags: '-d', help: 'the same as -t u2' },
  d4: { flags: '-i', help: 'the same as -t d4' },
  d8: { flags: '-l', help: 'the same as -t d8' },
  o2: { flags: '-o', help: 'the same as -t o2' },
  d2: { flags: '-s', help: 'the same as -t d2' },
  x2: { flags: '-x -h', help: 'the same as -t x2' },
} as const;

/** Spreads the cells over `columns`, so that the rows of several types line up. */
function renderType(type: DumpType, row: Bytes, rowBytes: number, columns: number): Bytes {
  const count = rowBytes / type.size;
  const edge = (cell: number): number => Math.floor((columns * (count - cell)) / count);
  const cells = piecesOf(row, type.size).map((bytes, cell) => type.show(bytes).padStart(edge(cell) - edge(cell + 1)));
  return type.withText ? `${cells.join('').padEnd(columns)}  >${printable(row)}<` : cells.join('');
}

export const od = defineCommand({
  name: 'od',
  summary: 'dump a file in octal and other forms',
  usage: '[OPTION]... [FILE]...',
  options: {
    radix: { flags: '-A --address-radix', value: 'RADIX', help: 'offsets in d, o or x, or n for none' },
    skip: { flags: '-j --skip-bytes', value: 'N', help: 'skip N bytes first' },
    length: { flags: '-N --read-bytes', value: 'N', help: 'dump only N bytes' },
    type: { flags: '-t --format', value: 'TYPE', help: 'a, c, or d, o, u or x with a size; z adds the text' },
    verbose: { flags: '-v --output-duplicates', help: 'do not shorten repeated rows to *' },
    width: { flags: '-w --width', value: 'N', optional: true, help: 'N bytes in a row' },
    ...SHORTHANDS,
  },
  notSimulated: '-f -S --strings --endian --traditional',
  *run(proc, { options, given, operands }): Run {
    const { radix = 'o', skip = '0', length, width = '16' } = options;
    const address = ADDRESSES.get(radix.charAt(0));
    if (!address)
      throw new CommandError(`invalid output address radix '${radix.charAt(0)}'; it must be one character from [doxn]`);
    const specs = given
      .filter(({ name }) => name === 'type' || name in SHORTHANDS)
      .map(({ name, value }) => value || name);
    const types = parseTypes(specs.join('') || 'o2');
    const rowBytes = checkedWidth(wholeNumber(width || '32', 'invalid -w argument', 1));
    if (types.some(({ size }) => rowBytes % size !== 0)) throw new CommandError(`invalid width ${rowBytes}`);
    const columns = types.reduce((most, type) => Math.max(most, ((type.width + 1) * rowBytes) / type.size), 0);
    const start = parseOffset(skip, 'invalid -j argument');
    const input = yield* openAsOne(proc, operands);
    if ((yield* takeFirst(input, { count: start })) > 0)
      throw new CommandError('cannot skip past end of combined input');
    const render = (row: Bytes, offset: number): Bytes => {
      proc.spend(types.length * rowBytes * CELL_WORK);
      const lines = types.map((type) => renderType(type, row, rowBytes, columns));
      return `${address(offset)}${lines.join(`\n${' '.repeat(address(offset).length)}`)}\n`;
    };
    const most = length === undefined ? undefined : parseOffset(length, 'invalid -N argument');
    const end = address(
      yield* printRows(proc, input, { start, length: most, rowBytes, squeeze: !options.verbose, render }),
    );
    if (end) proc.print(`${end}\n`);
    return 0;
  },
});
