import { defineCommand } from '../../../kernel/command.ts';
import { type Arguments, UsageError } from '../../../kernel/options.ts';
import type { Proc } from '../../../kernel/proc.ts';
import { CommandError, type Run } from '../../../kernel/run.ts';
import { BYTES_PER_WORK } from '../../../limits.ts';
import { type Bytes, compareBytes, joinLines } from '../../../text/bytes.ts';
import { hash } from '../../../world/chance.ts';
import { must } from '../../operands.ts';
import { allLines, redirectOutput, terminatorOf, ZERO_OPTION } from '../input.ts';
import { parseKey, ranker, TROUBLE } from './keys.ts';
import { compareRanks, type Rank } from './orders.ts';

const KEY_WORK = 4;
const VERSION_WORK_PER_BYTE = 0.5;

/** Those named by one letter may also follow a key. */
const OPTIONS = {
  b: { flags: '-b --ignore-leading-blanks', help: 'skip blanks at the start of a key' },
  d: { flags: '-d --dictionary-order', help: 'look only at blanks, letters and digits' },
  f: { flags: '-f --ignore-case', help: 'treat lower case as upper case' },
  g: { flags: '-g --general-numeric-sort', help: 'compare as floating-point numbers, such as 1e3' },
  h: { flags: '-h --human-numeric-sort', help: 'compare as sizes, such as 2K and 1G' },
  i: { flags: '-i --ignore-nonprinting', help: 'look only at printable characters' },
  M: { flags: '-M --month-sort', help: 'compare as names of months' },
  n: { flags: '-n --numeric-sort', help: 'compare as decimal numbers' },
  R: { flags: '-R --random-sort', help: 'shuffle, keeping equal keys together' },
  r: { flags: '-r --reverse', help: 'reverse the order' },
  V: { flags: '-V --version-sort', help: 'compare as version numbers' },
  order: { flags: '--sort', value: 'WORD', help: 'general-numeric, human-numeric, month, numeric, random or version' },
  keys: { flags: '-k --key', value: 'F[.C][FLAGS][,F[.C][FLAGS]]', repeats: true, help: 'sort by these fields' },
  separator: { flags: '-t --field-separator', value: 'CHAR', help: 'what parts fields, instead of blanks' },
  check: { flags: '-c --check', help: 'only say whether the input is sorted' },
  checkQuietly: { flags: '-C', help: 'like -c, with no message' },
  merge: { flags: '-m --merge', help: 'merge files that are sorted already' },
  output: { flags: '-o --output', value: 'FILE', help: 'write to FILE, which may be an input' },
  stable: { flags: '-s --stable', help: 'keep lines with equal keys in their order' },
  unique: { flags: '-u --unique', help: 'print only the first of lines with equal keys' },
  zero: ZERO_OPTION,
} as const;

const ORDER_WORDS = new Map([
  ['general-numeric', 'g'],
  ['human-numeric', 'h'],
  ['month', 'M'],
  ['numeric', 'n'],
  ['random', 'R'],
  ['version', 'V'],
]);

type SortArguments = Arguments<typeof OPTIONS>;

interface Entry {
  line: Bytes;
  ranks: Rank[];
}

interface Ordering {
  entryOf(line: Bytes): Entry;
  compare(a: Entry, b: Entry): number;
}

function separatorOf(text: Bytes | undefined): Bytes | undefined {
  if (text === '\\0') return '\0';
  if (text === undefined || text.length === 1) return text;
  throw new CommandError(text === '' ? 'empty tab' : `multi-character tab '${text}'`, TROUBLE);
}

function globalFlags({ options, given }: SortArguments): string {
  const named = options.order === undefined ? '' : ORDER_WORDS.get(options.order);
  if (named === undefined) throw new UsageError(`invalid argument '${options.order}' for '--sort'`);
  return named + given.flatMap(({ name }) => (name.length === 1 ? name : [])).join('');
}

function orderingOf(proc: Proc, args: SortArguments): Ordering {
  const { options } = args;
  const flags = globalFlags(args);
  const keys = (options.keys.length > 0 ? options.keys : ['1']).map((spec) => parseKey(spec, flags));
  const seed = hash(proc.world.seed, `sort ${proc.process.pid}`, proc.world.now);
  const rankers = keys.map((key) => ranker(key, separatorOf(options.separator), seed));
  const signs = keys.map((key) => (key.flags.includes('r') ? -1 : 1));
  const workPerByte = keys.some((key) => key.flags.includes('V')) ? VERSION_WORK_PER_BYTE : 1 / BYTES_PER_WORK;
  const compare = (a: Entry, b: Entry): number => {
    for (let index = 0; index < signs.length; index++) {
      const [left, right] = [a.ranks[index], b.ranks[index]];
      const order = left && right && compareRanks(left, right);
      if (order) return order * (signs[index] ?? 1);
    }
    if (options.stable || options.unique) return 0;
    return options.r ? compareBytes(b.line, a.line) : compareBytes(a.line, b.line);
  };
  const entryOf = (line: Bytes): Entry => {
    proc.spend(keys.length * (KEY_WORK + line.length * workPerByte));
    return { line, ranks: rankers.map((rank) => rank(line)) };
  };
  return { entryOf, compare };
}

function* readLines(proc: Proc, path: Bytes, terminator: Bytes): Run<Bytes[]> {
  const input = must(`cannot read: ${path}`, () => proc.open(path), TROUBLE);
  if (proc.files.peek(path)?.kind === 'directory') {
    throw new CommandError(`read failed: ${path}: Is a directory`, TROUBLE);
  }
  const lines = yield* allLines(proc, input, terminator);
  input.close();
  return lines;
}

function merged(first: readonly Entry[], second: readonly Entry[], { compare }: Ordering): Entry[] {
  const result: Entry[] = [];
  let taken = 0;
  for (const entry of first) {
    for (let next = second[taken]; next && compare(next, entry) < 0; next = second[++taken]) result.push(next);
    result.push(entry);
  }
  return result.concat(second.slice(taken));
}

function check(proc: Proc, { options, operands }: SortArguments, entries: Entry[], { compare }: Ordering): number {
  const index = entries.findIndex((entry, at) => {
    const previous = entries[at - 1];
    return previous && compare(previous, entry) >= (options.unique ? 0 : Number.MIN_VALUE);
  });
  if (index >= 0 && options.check) proc.warn(`${operands[0] ?? '-'}:${index + 1}: disorder: ${entries[index]?.line}`);
  return index < 0 ? 0 : 1;
}

export const sort = defineCommand({
  name: 'sort',
  summary: 'sort lines',
  usage: '[OPTION]... [FILE]...',
  options: OPTIONS,
  notSimulated: `--batch-size --compress-program --debug --files0-from --parallel --random-source
    -S --buffer-size -T --temporary-directory`,
  usageStatus: TROUBLE,
  *run(proc, args): Run {
    const { options, operands } = args;
    const ordering = orderingOf(proc, args);
    const checks = options.check || options.checkQuietly;
    if (checks && operands.length > 1) {
      throw new CommandError(`extra operand '${operands[1]}' not allowed with -c`, TROUBLE);
    }
    let entries: Entry[] = [];
    for (const path of operands.length > 0 ? operands : ['-']) {
      const more = (yield* readLines(proc, path, terminatorOf(options))).map(ordering.entryOf);
      proc.spend(entries.length / (options.merge ? 1 : BYTES_PER_WORK));
      entries = options.merge ? merged(entries, more, ordering) : entries.concat(more);
    }
    if (checks) return check(proc, args, entries, ordering);
    proc.spend(entries.length * (32 - Math.clz32(entries.length)));
    if (!options.merge) entries.sort(ordering.compare);
    const isNew = (entry: Entry, at: number): boolean =>
      at === 0 || ordering.compare(entries[at - 1] ?? entry, entry) !== 0;
    const lines = (options.unique ? entries.filter(isNew) : entries).map(({ line }) => line);
    if (options.output !== undefined) redirectOutput(proc, options.output, 'open failed: ', TROUBLE);
    proc.print(joinLines(lines, terminatorOf(options)));
    return 0;
  },
});
