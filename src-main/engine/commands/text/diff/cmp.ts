import { defineCommand } from '../../../kernel/command.ts';
import { UsageError } from '../../../kernel/options.ts';
import type { Reader } from '../../../kernel/reader.ts';
import type { Run } from '../../../kernel/run.ts';
import type { Bytes } from '../../../text/bytes.ts';
import { newlinesIn } from '../../../text/bytes.ts';
import { caretNotation } from '../cat.ts';
import { openOrFail, refuseExtra } from '../input.ts';
import { parseCount, takeFirst } from '../portions.ts';
import { areCopies, TROUBLE } from './copies.ts';

const LONGEST_OFFSET = 19;
const LISTED_WORK = 4;

/** The next equally long pieces of both inputs. If one is empty, its input has ended. */
function* nextPieces(first: Reader, second: Reader, most: number): Run<[Bytes, Bytes]> {
  const [left, right] = [(yield* first.chunk()) ?? '', (yield* second.chunk()) ?? ''];
  if (left === '' || right === '') return [left, right];
  const length = Math.min(left.length, right.length, most);
  first.unread(left.slice(length));
  second.unread(right.slice(length));
  return [left.slice(0, length), right.slice(0, length)];
}

function* differences(left: Bytes, right: Bytes): Iterable<number> {
  if (left === right) return;
  for (let at = 0; at < left.length; at++) if (left[at] !== right[at]) yield at;
}

const octal = (byte: Bytes): string => byte.charCodeAt(0).toString(8).padStart(3);

export const cmp = defineCommand({
  name: 'cmp',
  summary: 'compare two files byte by byte',
  usage: '[OPTION]... FILE1 [FILE2 [SKIP1 [SKIP2]]]',
  options: {
    showBytes: { flags: '-b --print-bytes', help: 'show the bytes that differ' },
    skip: { flags: '-i --ignore-initial', value: 'N[:M]', help: 'skip the first N bytes (and M of FILE2)' },
    list: { flags: '-l --verbose', help: 'list every byte that differs' },
    limit: { flags: '-n --bytes', value: 'N', help: 'compare at most N bytes' },
    silent: { flags: '-s --quiet --silent', help: 'print nothing' },
  },
  notSimulated: '-v',
  usageStatus: TROUBLE,
  describeMisuse: ({ message }) => `cmp: ${message}\ncmp: Try 'cmp --help' for more information.\n`,
  *run(proc, { options, operands }): Run {
    const { showBytes, list, silent } = options;
    const [one, other = '-', ...skips] = operands;
    if (one === undefined) throw new UsageError("missing operand after 'cmp'");
    if (list && silent) throw new UsageError('options -l and -s are incompatible');
    refuseExtra(operands, 4);
    if (silent && [one, other].some((path) => !/^(-$|\/dev\/)/.test(path) && !proc.files.peek(path))) return TROUBLE;
    const [first, second] = [openOrFail(proc, one, TROUBLE), openOrFail(proc, other, TROUBLE)];
    const [skip1 = '0', skip2 = options.skip ? skip1 : '0'] = options.skip?.split(':') ?? skips;
    if (skip1 === skip2 && areCopies(proc, first, second)) return 0;
    yield* takeFirst(first, { count: parseCount(skip1, 'invalid --ignore-initial value') });
    yield* takeFirst(second, { count: parseCount(skip2, 'invalid --ignore-initial value') });
    const limit =
      options.limit === undefined ? Number.POSITIVE_INFINITY : parseCount(options.limit, 'invalid --bytes value');
    const sizes = [first, second].flatMap(({ stream }) => proc.inodeOf(stream)?.size ?? []);
    const largest = Math.min(limit, ...sizes);
    const width = Number.isFinite(largest) ? String(largest).length : LONGEST_OFFSET;
    const described = (byte: Bytes, pad = 0): Bytes =>
      octal(byte) + (showBytes ? ` ${caretNotation(byte).padEnd(pad)}` : '');
    let [offset, lines, endsLine, status] = [0, 0, false, 0];
    while (offset < limit) {
      const [left, right] = yield* nextPieces(first, second, limit - offset);
      if (left === '' && right === '') break;
      if (left === '' || right === '') {
        const line = endsLine ? `, line ${lines}` : `, in line ${lines + 1}`;
        const where = offset === 0 ? 'which is empty' : `after byte ${offset}${list ? '' : line}`;
        if (!silent) proc.warn(`EOF on ${left === '' ? one : other} ${where}`);
        return 1;
      }
      for (const at of differences(left, right)) {
        const [a, b] = [left.charAt(at), right.charAt(at)];
        status = 1;
        proc.spend(LISTED_WORK);
        if (list) {
          proc.print(`${String(offset + at + 1).padStart(width)} ${described(a, 4)} ${described(b)}\n`);
          continue;
        }
        const place = `${offset + at + 1}, line ${lines + newlinesIn(left.slice(0, at)) + 1}`;
        const detail = showBytes ? `byte ${place} is ${described(a)} ${described(b)}` : `char ${place}`;
        if (!silent) proc.print(`${one} ${other} differ: ${detail}\n`);
        return 1;
      }
      [offset, lines, endsLine] = [offset + left.length, lines + newlinesIn(left), left.endsWith('\n')];
    }
    return status;
  },
});
