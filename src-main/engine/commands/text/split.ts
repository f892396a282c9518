import { NotSimulated } from '../../errors.ts';
import { defineCommand } from '../../kernel/command.ts';
import { type Arguments, UsageError } from '../../kernel/options.ts';
import type { Proc } from '../../kernel/proc.ts';
import type { Reader } from '../../kernel/reader.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import type { Bytes } from '../../text/bytes.ts';
import { checkedWidth } from '../../text/printf.ts';
import { attempt, SystemError } from '../../world/errno.ts';
import { must } from '../operands.ts';
import { cannotOpen } from './ends.ts';
import { refuseExtra, wholeNumber } from './input.ts';
import { type Portion, parseCount, takeFirst } from './portions.ts';

const FILE_WORK = 100;
const LETTERS = 'abcdefghijklmnopqrstuvwxyz';
const DIGITS = '0123456789';

const OPTIONS = {
  lines: { flags: '-l --lines', value: 'N', help: 'put N lines in each piece (1000)' },
  bytes: { flags: '-b --bytes', value: 'SIZE', help: 'put SIZE bytes in each piece, such as 100M' },
  pieces: { flags: '-n --number', value: 'N', help: 'make N pieces of equal size' },
  length: { flags: '-a --suffix-length', value: 'N', help: 'the length of the suffixes (2)' },
  numeric: { flags: '-d', help: 'count in digits, not letters' },
  from: { flags: '--numeric-suffixes', value: 'FROM', optional: true, help: 'like -d, starting at FROM' },
  ending: { flags: '--additional-suffix', value: 'TEXT', help: 'end each name with TEXT' },
  verbose: { flags: '--verbose', help: 'name each piece as it is made' },
} as const;

type Options = Arguments<typeof OPTIONS>['options'];

/** With no fixed length, suffixes grow so that they still sort: `yz` is followed by `zaaa`. */
function* suffixes({ length, numeric, from }: Options): Iterable<Bytes> {
  const alphabet = numeric || from !== undefined ? DIGITS : LETTERS;
  const spell = (digit: string): string => alphabet.charAt(Number.parseInt(digit, alphabet.length));
  const grows = length === undefined && !from;
  let width = checkedWidth(wholeNumber(length ?? '2', 'invalid suffix length')) || 2;
  let lead = '';
  for (let index = wholeNumber(from || '0', 'invalid start value for numerical suffix'); ; index++) {
    const suffix = index.toString(alphabet.length).padStart(width, '0').replace(/./g, spell);
    if (suffix.length > width) throw new CommandError('output file suffixes exhausted');
    if (grows && suffix.startsWith(alphabet.slice(-1))) [lead, width, index] = [lead + suffix[0], width + 1, -1];
    else yield lead + suffix;
  }
}

function positive(count: number, text: Bytes, what: string): number {
  if (count === 0) throw new CommandError(`invalid number of ${what}: '${text}': Numerical result out of range`);
  return count;
}

/** Gives the portion for each piece, and whether that piece is made even if it is empty. */
function planOf(
  proc: Proc,
  input: Reader,
  { lines = '1000', bytes, pieces }: Options,
): (piece: number) => Portion & { always?: boolean } {
  if (bytes !== undefined)
    return () => ({ count: positive(parseCount(bytes, 'invalid number of bytes'), bytes, 'bytes') });
  if (pieces === undefined)
    return () => ({ count: wholeNumber(lines, 'invalid number of lines', 1), terminator: '\n' });
  if (pieces.includes('/')) throw new NotSimulated(`the form -n ${pieces}`);
  const total = wholeNumber(pieces, 'invalid number of chunks', 1);
  const size = proc.inodeOf(input.stream)?.size;
  if (size === undefined) throw new CommandError('-: cannot determine file size');
  const each = Math.max(1, Math.floor(size / total));
  return (piece) => ({ count: piece < total - 1 ? each : size, always: piece < total });
}

function* writePiece(proc: Proc, input: Reader, path: Bytes, portion: Portion): Run<void> {
  proc.spend(FILE_WORK + path.length);
  const inode = proc.inodeOf(input.stream)?.number;
  if (inode !== undefined && proc.files.peek(path)?.number === inode) {
    throw new CommandError(`'${path}' would overwrite input; aborting`);
  }
  const output = must(path, () => proc.openToWrite(path, 'truncate'));
  yield* takeFirst(input, portion, (segment) => proc.write(output, segment));
  proc.release(output);
}

export const split = defineCommand({
  name: 'split',
  summary: 'cut a file into pieces named xaa, xab and so on',
  usage: '[OPTION]... [FILE [PREFIX]]',
  options: OPTIONS,
  numeric: 'lines',
  notSimulated: '-C --line-bytes -x --hex-suffixes -e --elide-empty-files --filter -t --separator -u --unbuffered',
  *run(proc, { options, operands }): Run {
    refuseExtra(operands, 2);
    if ([options.lines, options.bytes, options.pieces].filter((way) => way !== undefined).length > 1) {
      throw new UsageError('cannot split in more than one way');
    }
    const [source = '-', prefix = 'x'] = operands;
    const input = attempt(() => proc.open(source));
    if (input instanceof SystemError) throw new CommandError(cannotOpen(source, input.message));
    const portionFor = planOf(proc, input, options);
    const names = suffixes(options)[Symbol.iterator]();
    for (let piece = 0; ; piece++) {
      const portion = portionFor(piece);
      const ahead = yield* input.segment();
      if (ahead === null && !portion.always) return 0;
      input.unread(ahead ?? '');
      const path = prefix + names.next().value + (options.ending ?? '');
      if (options.verbose) proc.print(`creating file '${path}'\n`);
      yield* writePiece(proc, input, path, portion);
    }
  },
});
