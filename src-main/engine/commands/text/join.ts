import { defineCommand } from '../../kernel/command.ts';
import type { Arguments } from '../../kernel/options.ts';
import type { Proc } from '../../kernel/proc.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import { BYTES_PER_WORK } from '../../limits.ts';
import { type Bytes, lowerCase } from '../../text/bytes.ts';
import { allLines, openOrFail, terminatorOf, twoOperands, wholeNumber, ZERO_OPTION } from './input.ts';
import { ORDER_OPTIONS, OrderCheck } from './sorted-pair.ts';

const OPTIONS = {
  also: { flags: '-a', value: 'FILENUM', repeats: true, help: 'also print the lines of file 1 or 2 with no partner' },
  only: { flags: '-v', value: 'FILENUM', repeats: true, help: 'like -a, without the joined lines' },
  empty: { flags: '-e', value: 'TEXT', help: 'what stands for a missing field' },
  ignoreCase: { flags: '-i --ignore-case', help: 'compare without regard to case' },
  field: { flags: '-j', value: 'FIELD', help: 'join on this field of both files' },
  field1: { flags: '-1', value: 'FIELD', help: 'join on this field of FILE1' },
  field2: { flags: '-2', value: 'FIELD', help: 'join on this field of FILE2' },
  format: { flags: '-o', value: 'LIST', repeats: true, help: 'the fields to print, such as 0,1.2,2.3, or auto' },
  separator: { flags: '-t', value: 'CHAR', help: 'what parts fields, instead of blanks' },
  header: { flags: '--header', help: 'the first lines are headings' },
  ...ORDER_OPTIONS,
  zero: ZERO_OPTION,
} as const;

type Options = Arguments<typeof OPTIONS>['options'];

interface Row {
  line: Bytes;
  fields: Bytes[];
  key: Bytes;
}

interface Side {
  number: number;
  path: Bytes;
  keyField: number;
  rows: Row[];
  at: number;
}

type Pair = [Row | undefined, Row | undefined];

/** A field of the file with that index, or with no file the field that they are joined on. */
type Column = { file: number; field: number } | undefined;

function* readSide(proc: Proc, path: Bytes, number: number, options: Options): Run<Side> {
  const { separator, ignoreCase } = options;
  const named = (number === 1 ? options.field1 : options.field2) ?? options.field ?? '1';
  const keyField = wholeNumber(named, 'invalid field number') - 1;
  if (keyField < 0) throw new CommandError(`invalid field number: '${named}'`);
  const rows = (yield* allLines(proc, openOrFail(proc, path), terminatorOf(options))).map((line) => {
    const text = separator === undefined ? line.replace(/^[ \t\n]+/, '') : line;
    const fields = text === '' ? [] : text.split(separator === undefined ? /[ \t\n]+/ : separator || '\n');
    proc.spend(fields.length);
    const key = fields[keyField] ?? '';
    return { line, fields, key: ignoreCase ? lowerCase(key) : key };
  });
  return { number, path, keyField, rows, at: 0 };
}

function parseColumn(spec: Bytes): Column {
  if (spec === '0') return undefined;
  const [, file, field] = /^([12])\.([1-9]\d*)$/.exec(spec) ?? [];
  if (!file)
    throw new CommandError(
      `invalid ${/^[012]/.test(spec) ? 'field specifier' : 'file number in field spec'}: '${spec}'`,
    );
  return { file: Number(file) - 1, field: Number(field) - 1 };
}

function formatter(sides: readonly Side[], options: Options): (pair: Pair) => Bytes[] {
  const columnsOf = (rows: readonly (Row | undefined)[]): Column[] => [
    undefined,
    ...sides.flatMap(({ keyField }, file) =>
      [...(rows[file]?.fields.keys() ?? [])].filter((field) => field !== keyField).map((field) => ({ file, field })),
    ),
  ];
  const list = options.format.join(',');
  let fixed: Column[] | undefined;
  if (list === 'auto') fixed = columnsOf(sides.map(({ rows }) => rows[0]));
  else if (list) fixed = list.split(/[, \t]/).map(parseColumn);
  return (pair) => {
    const file = pair[0] ? 0 : 1;
    const key = { file, field: sides[file]?.keyField ?? 0 };
    return (fixed ?? columnsOf(pair)).map((at = key) => pair[at.file]?.fields[at.field] || (options.empty ?? ''));
  };
}

function advance(side: Side, check: OrderCheck): Row | undefined {
  const row = side.rows[side.at++];
  const next = side.rows[side.at];
  if (row && next && next.key < row.key) {
    check.disorder(side.number, `${side.path}:${side.at + 1}: is not sorted: ${next.line}`);
  }
  return row;
}

function takeRun(side: Side, key: Bytes, check: OrderCheck): (Row | undefined)[] {
  const run = [];
  while (side.rows[side.at]?.key === key) run.push(advance(side, check));
  return run;
}

function* pairs(first: Side, second: Side, check: OrderCheck): Iterable<Pair> {
  for (;;) {
    const [left, right] = [first.rows[first.at], second.rows[second.at]];
    if (!left && !right) return;
    if (left && left.key === right?.key) {
      const [lefts, rights] = [takeRun(first, left.key, check), takeRun(second, left.key, check)];
      for (const one of lefts) for (const other of rights) yield [one, other];
      continue;
    }
    const side = !right || (left && left.key < right.key) ? first : second;
    yield side === first ? [left, undefined] : [undefined, right];
    advance(side, check);
    check.sawUnpaired ||= left !== undefined && right !== undefined;
  }
}

export const join = defineCommand({
  name: 'join',
  summary: 'join the lines of two sorted files on a common field',
  usage: '[OPTION]... FILE1 FILE2',
  options: OPTIONS,
  *run(proc, { options, operands }): Run {
    const { separator = ' ' } = options;
    if (separator.length > 1) throw new CommandError(`multi-character tab '${separator}'`);
    const unpaired = [...options.also, ...options.only];
    const badNumber = unpaired.find((number) => number !== '1' && number !== '2');
    if (badNumber !== undefined) throw new CommandError(`invalid field number: '${badNumber}'`);
    const paths = twoOperands(operands);
    if (paths.every((path) => path === '-')) throw new CommandError('both files cannot be standard input');
    const first = yield* readSide(proc, paths[0], 1, options);
    const second = yield* readSide(proc, paths[1], 2, options);
    const format = formatter([first, second], options);
    const print = (pair: Pair): void => {
      const cells = format(pair);
      proc.spend(cells.reduce((work, cell) => work + 2 + cell.length / BYTES_PER_WORK, 0));
      proc.print(cells.join(separator) + terminatorOf(options));
    };
    if (options.header && first.rows.length + second.rows.length > 0) {
      print([first.rows[first.at++], second.rows[second.at++]]);
    }
    const check = new OrderCheck(options, (message) => proc.warn(message));
    for (const pair of pairs(first, second, check)) {
      proc.spend(1);
      if (pair[0] && pair[1] ? options.only.length === 0 : unpaired.includes(pair[0] ? '1' : '2')) print(pair);
      if (proc.shouldPause) yield* proc.pause();
    }
    check.finish();
    return 0;
  },
});
