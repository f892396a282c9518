import { defineCommand } from '../../../kernel/command.ts';
import type { Run } from '../../../kernel/run.ts';
import type { Bytes } from '../../../text/bytes.ts';
import { takeFirst } from '../portions.ts';
import { parseTypes } from './od-types.ts';
import { hexOf, openAsOne, parseOffset, piecesOf, printable, printRows } from './rows.ts';

const ROW_BYTES = 16;
const CELL_WORK = 3;

interface View {
  digits: number;
  render(row: Bytes): Bytes;
}

function canonical(row: Bytes): Bytes {
  const halves = piecesOf(row, ROW_BYTES / 2).map((half) => [...half].map(hexOf).join(' '));
  return `  ${halves.join('  ').padEnd(ROW_BYTES * 3)}  |${printable(row)}|`;
}

/** The view that shows one of od's types in cells of `columns`. */
function viewOf(spec: string, columns: number): View {
  const cells = (row: Bytes): Bytes[] =>
    parseTypes(spec).flatMap(({ size, show }) =>
      piecesOf(row.padEnd(ROW_BYTES), size).map((_, cell) => {
        const bytes = row.slice(cell * size, (cell + 1) * size);
        return (bytes && show(bytes)).padStart(columns);
      }),
    );
  return { digits: 7, render: (row) => cells(row).join('') };
}

const CANONICAL: View = { digits: 8, render: canonical };
const VIEWS: Readonly<Record<string, View>> = {
  canonical: CANONICAL,
  octal: viewOf('o1', 4),
  characters: viewOf('c', 4),
  words: viewOf('x2', 8),
};

export const hexdump = defineCommand({
  name: 'hexdump',
  aliases: ['hd'],
  summary: 'dump a file in hexadecimal',
  usage: '[OPTION]... [FILE]...',
  options: {
    canonical: { flags: '-C --canonical', help: 'bytes in hexadecimal, with the text beside them' },
    octal: { flags: '-b --one-byte-octal', help: 'bytes in octal' },
    characters: { flags: '-c --one-byte-char', help: 'characters and escapes' },
    words: { flags: '-x --two-bytes-hex', help: 'pairs of bytes in hexadecimal' },
    length: { flags: '-n --length', value: 'N', help: 'dump only N bytes' },
    skip: { flags: '-s --skip', value: 'N', help: 'skip N bytes first' },
    verbose: { flags: '-v --no-squeezing', help: 'do not shorten repeated rows to *' },
  },
  notSimulated: '-d --two-bytes-decimal -o --two-bytes-octal -e --format -f --format-file -L --color -h -V',
  *run(proc, { calledAs, options, given, operands }): Run {
    const views = given.flatMap(({ name }) => VIEWS[name] ?? []);
    if (calledAs.endsWith('hd')) views.unshift(CANONICAL);
    if (views.length === 0) views.push(viewOf('x2', 5));
    const address = (offset: number, digits = 0): string => offset.toString(16).padStart(digits, '0');
    const render = (row: Bytes, offset: number): Bytes => {
      proc.spend(views.length * ROW_BYTES * CELL_WORK);
      return views.map((view) => `${address(offset, view.digits)}${view.render(row)}\n`).join('');
    };
    const length = options.length === undefined ? undefined : parseOffset(options.length, 'failed to parse length');
    const count = parseOffset(options.skip ?? '0', 'failed to parse offset');
    const input = yield* openAsOne(proc, operands);
    const start = count - (yield* takeFirst(input, { count }));
    const end = yield* printRows(proc, input, {
      start,
      length,
      rowBytes: ROW_BYTES,
      squeeze: !options.verbose,
      render,
    });
    if (end > 0) proc.print(`${address(end, views.at(-1)?.digits)}\n`);
    return 0;
  },
});
