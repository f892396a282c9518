import { UsageError } from '../../../kernel/options.ts';
import type { Proc } from '../../../kernel/proc.ts';
import type { Reader } from '../../../kernel/reader.ts';
import type { Run } from '../../../kernel/run.ts';
import { type Bytes, lowerCase, wordsOf } from '../../../text/bytes.ts';
import { checkedWidth } from '../../../text/printf.ts';
import { strftime } from '../../../text/time.ts';
import { allLines, openOrFail, printEach } from '../input.ts';
import { basicRegex } from '../patterns.ts';
import { areCopies, TROUBLE } from './copies.ts';
import { type Edit, findEdits } from './edits.ts';
import { type Comparison, contextFormat, normalFormat, unifiedFormat } from './formats.ts';
import type { DiffArguments, DiffOptions } from './options.ts';
import { sideBySide } from './side-by-side.ts';

const LINE_WORK = 8;
const SNIFFED_BYTES = 4096;

export interface Style {
  format(comparison: Comparison): Iterable<Bytes>;
  timeFormat: string;
}

export interface Operand {
  path: Bytes;
  /** It does not exist, and counts as empty. */
  absent: boolean;
}

function amount(text: Bytes, what: string): number {
  if (!/^\d+$/.test(text)) throw new UsageError(`invalid ${what} '${text}'`);
  return Number(text);
}

export function styleOf({ options, given }: DiffArguments): Style {
  const asked = given.filter(({ name }) => /^(normal|unified|context|sideBySide)/.test(name));
  if (new Set(asked.map(({ name }) => name[0])).size > 1) throw new UsageError('conflicting output style options');
  if (!['', 'never', 'always', 'auto'].includes(options.colour ?? '')) {
    throw new UsageError(`invalid color '${options.colour}'`);
  }
  const context = amount(asked.findLast(({ value }) => value)?.value ?? '3', 'context length');
  const width = checkedWidth(amount(options.width ?? '130', 'width'));
  const name = asked[0]?.name ?? 'normal';
  const timeFormat = name.startsWith('context') ? '%c' : '%F %T.%N %z';
  if (name.startsWith('context')) return { format: (comparison) => contextFormat(comparison, context), timeFormat };
  if (name.startsWith('unified')) return { format: (comparison) => unifiedFormat(comparison, context), timeFormat };
  if (name === 'normal') return { format: normalFormat, timeFormat };
  return { format: (comparison) => sideBySide(comparison, width, options.onlyChanges), timeFormat };
}

/** What is left of a line once all that is to be ignored has gone. */
function essenceOf(line: Bytes, { ignoreCase, ignoreSpace, ignoreAmount, ignoreTrailing }: DiffOptions): Bytes {
  const text = ignoreCase ? lowerCase(line) : line;
  if (ignoreSpace) return wordsOf(text).join('');
  if (ignoreAmount) return text.replace(/[ \t-\r]+/g, ' ').replace(/ $/, '');
  return ignoreTrailing ? text.replace(/(?<![ \t-\r])[ \t-\r]+$/, '') : text;
}

/** The lines of both files with their newlines, or nothing if they are plainly the same. */
function* readBoth(proc: Proc, operands: [Operand, Operand], options: DiffOptions): Run<[Bytes[], Bytes[]]> {
  const open = ({ path, absent }: Operand): Reader => openOrFail(proc, absent ? '/dev/null' : path, TROUBLE);
  const inputs: [Reader, Reader] = [open(operands[0]), open(operands[1])];
  function* read(input: Reader): Run<Bytes[]> {
    const lines = yield* allLines(proc, input);
    proc.spend(lines.length * LINE_WORK);
    const ended = lines.map((line, at) => (input.unterminated && at === lines.length - 1 ? line : `${line}\n`));
    return options.stripReturns ? ended.map((line) => line.replace(/\r\n$/, '\n')) : ended;
  }
  const isSame = !options.sideBySide && areCopies(proc, ...inputs);
  const lines: [Bytes[], Bytes[]] = isSame ? [[], []] : [yield* read(inputs[0]), yield* read(inputs[1])];
  for (const input of inputs) input.close();
  return lines;
}

function relevance(proc: Proc, lines: [Bytes[], Bytes[]], options: DiffOptions): (edit: Edit) => boolean {
  const patterns = options.ignored.map((source) => basicRegex(proc, source, TROUBLE));
  const counts = (line: Bytes): boolean => {
    const isBlank = options.ignoreBlank && /^\n?$/.test(essenceOf(line, options));
    return !isBlank && !patterns.some((pattern) => pattern.test(line.replace(/\n$/, '')));
  };
  return (edit) => edit.some(({ start, end }, side) => lines[side]?.slice(start, end).some(counts));
}

const looksBinary = (lines: readonly Bytes[]): boolean =>
  lines.slice(0, SNIFFED_BYTES).join('').slice(0, SNIFFED_BYTES).includes('\0');

/** Compares two files and gives the exit status. `banner` is printed before any differences. */
export function* diffFiles(
  proc: Proc,
  operands: [Operand, Operand],
  options: DiffOptions,
  style: Style,
  banner: Bytes,
): Run {
  const lines = yield* readBoth(proc, operands, options);
  const names = operands.map(({ path }, side) => options.labels[side] ?? path).join(' and ');
  const isBinary = !options.asText && lines.some(looksBinary);
  const [olds = [], news = []] = isBinary ? lines : lines.map((side) => side.map((line) => essenceOf(line, options)));
  const isEqual = olds.length === news.length && olds.every((line, at) => line === news[at]);
  const needsEdits = !isEqual && !isBinary && (!options.brief || options.ignoreBlank || options.ignored.length > 0);
  const edits = needsEdits ? findEdits(olds, news, (work) => proc.spend(work)) : [];
  const matters = relevance(proc, lines, options);
  const differs = needsEdits ? edits.some(matters) : !isEqual;
  if (options.brief || isBinary) {
    if (differs) proc.print(`${options.brief ? 'Files' : 'Binary files'} ${names} differ\n`);
  } else if (differs || options.sideBySide) {
    const heading = ({ path, absent }: Operand, side: number): Bytes => {
      const time = absent ? 0 : (proc.files.peek(path)?.modifiedAt ?? proc.world.now);
      return options.labels[side] ?? `${path.includes(' ') ? `"${path}"` : path}\t${strftime(style.timeFormat, time)}`;
    };
    const headings: [Bytes, Bytes] = [heading(operands[0], 0), heading(operands[1], 1)];
    const mayColour = options.colour !== undefined && options.colour !== 'never' && proc.screen !== undefined;
    const coloured = options.colour === 'always' || mayColour;
    proc.print(banner);
    printEach(proc, style.format({ lines, headings, edits, matters, coloured }), (text) => text);
  }
  if (!differs && options.reportSame) proc.print(`Files ${names} are identical\n`);
  return Number(differs);
}
