import { defineCommand } from '../../kernel/command.ts';
import type { Arguments } from '../../kernel/options.ts';
import type { Proc } from '../../kernel/proc.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import { BYTES_PER_WORK } from '../../limits.ts';
import { type Bytes, decodeUtf8, encodeUtf8, trim, wordsOf } from '../../text/bytes.ts';
import { checkedWidth } from '../../text/printf.ts';
import { table } from '../../text/table.ts';
import { eachInput } from '../operands.ts';
import { allLines, printEach, wholeNumber } from './input.ts';
import { TAB } from './tabs.ts';

const DEFAULT_COLUMNS = 80;
const CELL_WORK = 3;

const OPTIONS = {
  table: { flags: '-t --table', help: 'line up the fields of each line as a table' },
  separators: { flags: '-s --separator', value: 'CHARS', help: 'any of these parts fields, instead of blanks' },
  gap: { flags: '-o --output-separator', value: 'TEXT', help: 'what stands between columns (two spaces)' },
  names: { flags: '-N --table-columns', value: 'NAMES', help: 'headings, with commas between' },
  noHeadings: { flags: '-d --table-noheadings', help: 'do not print the headings' },
  right: { flags: '-R --table-right', value: 'COLUMNS', help: 'align these columns to the right' },
  hidden: { flags: '-H --table-hide', value: 'COLUMNS', help: 'leave these columns out' },
  keepEmpty: { flags: '-L --keep-empty-lines', help: 'keep empty lines' },
  width: { flags: '-c --output-width', value: 'N', help: 'the width to fill' },
  across: { flags: '-x --fillrows', help: 'fill rows before columns' },
} as const;

type Options = Arguments<typeof OPTIONS>['options'];

function splitter(separators: Bytes | undefined): (line: Bytes) => Bytes[] {
  if (separators === undefined) return wordsOf;
  const anyOf = new RegExp(`[${separators.replace(/[\\\]^-]/g, '\\$&')}]`);
  return (line) => line.split(anyOf);
}

function columnsNamed(list: Bytes | undefined, names: readonly Bytes[], count: number): Set<number> {
  const indexOf = (name: Bytes): number => {
    const index = /^\d+$/.test(name) ? Number(name) - 1 : names.indexOf(name);
    if (index < 0 || index >= count) throw new CommandError(`undefined column name '${name}'`);
    return index;
  };
  return new Set(list?.split(',').map(indexOf));
}

function printTable(proc: Proc, lines: readonly Bytes[], options: Options): void {
  const { gap = '  ' } = options;
  const names = options.names?.split(',') ?? [];
  const rows = lines.map(splitter(options.separators));
  if (names.length > 0 && !options.noHeadings) rows.unshift(names);
  const widths = names.map(() => 0);
  for (const row of rows) {
    proc.spend(row.length);
    for (const [index, cell] of row.entries()) widths[index] = Math.max(widths[index] ?? 0, cell.length);
  }
  proc.spend(rows.length * widths.reduce((work, width) => work + CELL_WORK + (width + gap.length) / BYTES_PER_WORK, 0));
  const right = columnsNamed(options.right, names, widths.length);
  const hidden = columnsNamed(options.hidden, names, widths.length);
  const shown = [...widths.keys()].filter((index) => !hidden.has(index));
  const alignment = shown.map((index) => (right.has(index) ? 'r' : 'l')).join('');
  const cells = rows.map((row) => shown.map((index) => decodeUtf8(row[index] ?? '')));
  proc.print(encodeUtf8(table(cells, alignment, decodeUtf8(gap))));
}

function printFilled(proc: Proc, lines: readonly Bytes[], width: number, across: boolean): void {
  const lengthOf = (line: Bytes): number => decodeUtf8(line).length;
  const tabsEach = Math.floor(lines.reduce((most, line) => Math.max(most, lengthOf(line)), 0) / TAB) + 1;
  const columns = Math.min(Math.max(1, Math.floor(width / (tabsEach * TAB))), lines.length);
  const rows = Math.ceil(lines.length / columns);
  const padded = (line: Bytes): Bytes => line + '\t'.repeat(tabsEach - Math.floor(lengthOf(line) / TAB));
  printEach(proc, Array(rows).keys(), (row) => {
    const places = Array.from({ length: columns }, (_, at) => (across ? row * columns + at : at * rows + row));
    const cells = places.flatMap((place) => lines[place] ?? []);
    return `${cells.slice(0, -1).map(padded).join('')}${cells.at(-1)}\n`;
  });
}

export const column = defineCommand({
  name: 'column',
  summary: 'lay text out in columns',
  usage: '[OPTION]... [FILE]...',
  options: OPTIONS,
  notSimulated: `-n --table-name -O --table-order -l --table-columns-limit -E --table-noextreme -e --table-header-repeat
    -T --table-truncate -W --table-wrap -J --json -r --tree -i --tree-id -p --tree-parent -h -V`,
  *run(proc, { options, operands }): Run {
    if (!options.table && (options.names ?? options.right ?? options.hidden) !== undefined) {
      throw new CommandError('option --table required for all --table-*');
    }
    const usual = proc.screen?.columns ?? (Number(proc.env.get('COLUMNS')) || DEFAULT_COLUMNS);
    const width = options.width === undefined ? usual : wholeNumber(options.width, 'invalid columns argument');
    const lines: Bytes[] = [];
    const allRead = yield* eachInput(proc, operands, function* (input) {
      for (const line of yield* allLines(proc, input)) {
        if (trim(line) !== '') lines.push(line);
        else if (options.keepEmpty) lines.push('');
      }
    });
    if (lines.length > 0 && options.table) printTable(proc, lines, options);
    else if (lines.length > 0) printFilled(proc, lines, checkedWidth(Math.floor(width)), options.across);
    return allRead ? 0 : 1;
  },
});
