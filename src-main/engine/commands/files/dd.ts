import { NotSimulated } from '../../errors.ts';
import { defineCommand } from '../../kernel/command.ts';
import { UsageError } from '../../kernel/options.ts';
import type { Proc } from '../../kernel/proc.ts';
import type { Reader } from '../../kernel/reader.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import type { Stream } from '../../kernel/streams.ts';
import type { Bytes } from '../../text/bytes.ts';
import { humanSize, KIB, parseSize } from '../../text/sizes.ts';
import { filler, type Segment, sizeOf, sliceContent, totalSize } from '../../world/files/content.ts';
import { must } from '../operands.ts';
import { quoted } from './conventions.ts';
import { DISK_BYTES_PER_MS, fitting, pour } from './transfer.ts';
import { LARGEST_FILE } from './truncate.ts';

/** Every write here reaches the disk at once and every read is whole, so these already hold. */
const WORDS: ReadonlyMap<string, RegExp | null> = new Map([
  ['status', /^(none|noxfer|progress)$/],
  ['conv', /^(notrunc|fsync|fdatasync)$/],
  ['iflag', /^(direct|fullblock)$/],
  ['oflag', /^(append|direct|sync|dsync)$/],
  ...['if', 'of', 'bs', 'count', 'skip', 'seek'].map((name) => [name, null] as const),
]);

type Settings = ReadonlyMap<string, Bytes>;

function parseOperand(word: Bytes): [string, Bytes] {
  const [, name = '', value = ''] = /^(\w+)=(.*)$/s.exec(word) ?? [];
  const allowed = WORDS.get(name);
  if (/^(ibs|obs|cbs|iseek|oseek)$/.test(name)) throw new NotSimulated(`${name}=`);
  if (allowed === undefined) throw new UsageError(`unrecognized operand '${word}'`);
  if (allowed && !value.split(',').every((part) => allowed.test(part))) throw new NotSimulated(word);
  return [name, value];
}

function numberIn(settings: Settings, name: string, usual: number): number {
  const text = settings.get(name);
  const value = text === undefined ? usual : parseSize(text);
  if (value === undefined || (name === 'bs' && value === 0)) throw new CommandError(`invalid number: '${text}'`);
  return value;
}

function* readUpTo(input: Reader, most: number): Run<Segment[] | null> {
  const segment = most > 0 ? yield* input.segment() : null;
  if (segment === null) return null;
  if (sizeOf(segment) > most) for (const rest of sliceContent([segment], most).reverse()) input.unread(rest);
  return sliceContent([segment], 0, most);
}

/** Files are written only at their end, so the output is cut where the writing starts. Gives what must follow it. */
function openOutput(proc: Proc, settings: Settings, offset: number): { output: Stream; kept: Segment[] } {
  const path = settings.get('of');
  if (path === undefined && offset > 0) throw new NotSimulated('seek= without of=');
  if (path === undefined) return { output: proc.stream(1), kept: [] };
  if (offset > LARGEST_FILE) throw new CommandError(`failed to truncate ${quoted(path)}: File too large`);
  const output = must(`failed to open ${quoted(path)}`, () => proc.openToWrite(path, 'append'));
  const keeps = settings.get('conv')?.includes('notrunc');
  const inode = proc.files.peek(path);
  if (!output.file || inode?.kind !== 'file' || (keeps && settings.get('oflag')?.includes('append')))
    return { output, kept: [] };
  const kept = keeps ? sliceContent(inode.content, offset) : [];
  proc.files.truncate(path, offset);
  return { output, kept };
}

function report(proc: Proc, bytes: number, blockSize: number, status: Bytes | undefined): void {
  if (status === 'none') return;
  const records = `${Math.floor(bytes / blockSize)}+${Math.sign(bytes % blockSize)}`;
  proc.printError(`${records} records in\n${records} records out\n`);
  if (status === 'noxfer') return;
  const spelled = (size: number, base: number, unit: string): string =>
    `${humanSize(Math.round(size), base).replace(/[A-Z]?$/, ' $&')}${unit}`.replace('KB', 'kB');
  const sizes = bytes < KIB ? '' : ` (${spelled(bytes, 1000, 'B')}, ${spelled(bytes, KIB, 'iB')})`;
  const seconds = 0.000137 + bytes / DISK_BYTES_PER_MS / 1000;
  proc.printError(
    `${bytes} bytes${sizes} copied, ${Number(seconds.toPrecision(6))} s, ${spelled(bytes / seconds, 1000, 'B/s')}\n`,
  );
}

export const dd = defineCommand({
  name: 'dd',
  summary: 'copy blocks of a file',
  usage: '[if=FILE] [of=FILE] [bs=SIZE] [count=N] [skip=N] [seek=N] [conv=notrunc] [oflag=append] [status=none]',
  notes: 'A copy takes no real time, so status=progress shows only its last line.',
  options: {},
  *run(proc, { operands }): Run {
    const settings = new Map(operands.map(parseOperand));
    const blockSize = numberIn(settings, 'bs', 512);
    const wanted = numberIn(settings, 'count', Number.POSITIVE_INFINITY) * blockSize;
    const source = settings.get('if') ?? '-';
    const input = must(`failed to open ${quoted(source)}`, () => proc.open(source));
    const { output, kept } = openOutput(proc, settings, numberIn(settings, 'seek', 0) * blockSize);
    for (let left = numberIn(settings, 'skip', 0) * blockSize; left > 0; ) {
      const skipped = yield* readUpTo(input, left);
      left = skipped ? left - totalSize(skipped) : 0;
    }
    const isNoise = proc.files.peek(source)?.kind === 'device' && proc.files.peek(source)?.target === 'random';
    let copied = 0;
    let status = 0;
    for (
      let piece = yield* readUpTo(input, wanted);
      piece;
      piece = status ? null : yield* readUpTo(input, wanted - copied)
    ) {
      // Gigabytes of distinct noise would not fit in memory, so past a megabyte one page of it repeats.
      const repeats = isNoise && copied >= KIB * KIB && typeof piece[0] === 'string';
      const content = repeats ? filler(String(piece[0]), Math.min(wanted - copied, KIB * KIB * KIB)) : piece;
      copied += fitting(proc, output, totalSize(content));
      const failure = yield* pour(proc, output, content);
      if (failure) proc.warn(`error writing ${quoted(settings.get('of') ?? 'standard output')}: ${failure.message}`);
      if (failure) status = 1;
    }
    for (const segment of sliceContent(kept, copied)) proc.write(output, segment);
    report(proc, copied, blockSize, settings.get('status'));
    return status;
  },
});
