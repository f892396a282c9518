import { UsageError } from '../../kernel/options.ts';
import type { Proc } from '../../kernel/proc.ts';
import type { Reader } from '../../kernel/reader.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import { BYTES_PER_WORK } from '../../limits.ts';
import type { Bytes } from '../../text/bytes.ts';
import { must } from '../operands.ts';

const LINE_WORK = 2;

export const ZERO_OPTION = { flags: '-z --zero-terminated', help: 'lines end in NUL, not newline' } as const;

export const terminatorOf = (options: { zero: boolean }): Bytes => (options.zero ? '\0' : '\n');

/** Opens a file without which the command cannot go on. */
export function openOrFail(proc: Proc, path: Bytes, status = 1): Reader {
  const input = must(path, () => proc.open(path), status);
  if (proc.files.peek(path)?.kind === 'directory') throw new CommandError(`${path}: Is a directory`, status);
  return input;
}

export function* allLines(proc: Proc, input: Reader, terminator = '\n'): Run<Bytes[]> {
  const lines: Bytes[] = [];
  for (let batch = yield* input.lines(terminator); batch; batch = yield* input.lines(terminator)) {
    proc.spend(batch.length);
    for (const line of batch) lines.push(line);
  }
  return lines;
}

/** Collects output and pays for it as it grows, so that a tool whose output dwarfs its input stops at the work limit. */
export function printEach<Item>(proc: Proc, items: Iterable<Item>, render: (item: Item) => Bytes): void {
  let output = '';
  try {
    for (const item of items) {
      const text = render(item);
      proc.spend(LINE_WORK + text.length / BYTES_PER_WORK);
      output += text;
    }
  } catch (error) {
    if (error instanceof CommandError) proc.print(output);
    throw error;
  }
  proc.print(output);
}

/** Prints what `render` makes of each line. `end` is the line's terminator, which a last line may lack. */
export function* mapLines(
  proc: Proc,
  input: Reader,
  render: (line: Bytes, end: Bytes) => Bytes,
  terminator = '\n',
): Run<void> {
  for (let lines = yield* input.lines(terminator); lines; lines = yield* input.lines(terminator)) {
    const end = input.unterminated ? '' : terminator;
    printEach(proc, lines, (line) => render(line, end));
  }
}

/** Reads a count from the command line, or fails with the tool's own words followed by the text in quotes. */
export function wholeNumber(text: Bytes, complaint: string, least = 0): number {
  if (!/^\+?\d+$/.test(text)) throw new CommandError(`${complaint}: '${text}'`);
  if (Number(text) < least) throw new CommandError(`${complaint}: '${text}': Numerical result out of range`);
  return Math.min(Number(text), Number.MAX_SAFE_INTEGER);
}

export function refuseExtra(operands: readonly Bytes[], most: number): void {
  if (operands.length > most) throw new UsageError(`extra operand '${operands[most]}'`);
}

export function twoOperands(operands: readonly Bytes[]): [Bytes, Bytes] {
  const [first, second] = operands;
  if (first === undefined) throw new UsageError('missing operand');
  if (second === undefined) throw new UsageError(`missing operand after '${first}'`);
  refuseExtra(operands, 2);
  return [first, second];
}

/** Sends the rest of the command's output to a file, as `sort -o` does. */
export function redirectOutput(proc: Proc, path: Bytes, prefix = '', status = 1): void {
  const stream = must(`${prefix}${path}`, () => proc.openToWrite(path, 'truncate'), status);
  proc.descriptors = new Map(proc.descriptors).set(1, stream);
}

/** Hands over at most `most` bytes, in batches of whole rows. Only the last batch may end in part of a row. */
export function* eachRow(
  input: Reader,
  rowBytes: number,
  receive: (rows: Bytes) => void,
  most = Number.POSITIVE_INFINITY,
): Run<void> {
  let pending = '';
  for (let left = most; left > 0; ) {
    const chunk = yield* input.chunk();
    if (chunk === null) break;
    input.unread(chunk.slice(left));
    pending += chunk.slice(0, left);
    left -= chunk.length;
    const whole = pending.length - (pending.length % rowBytes);
    receive(pending.slice(0, whole));
    pending = pending.slice(whole);
  }
  receive(pending);
}
