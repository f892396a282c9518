import { defineCommand } from '../../kernel/command.ts';
import { UsageError } from '../../kernel/options.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import type { Bytes } from '../../text/bytes.ts';
import { GIB, parseSize } from '../../text/sizes.ts';
import { filler } from '../../world/files/content.ts';
import { forEach, must } from '../operands.ts';
import { quoted } from './conventions.ts';

/** As on ext4. */
export const LARGEST_FILE = 16 * 1024 * GIB;

const ADJUSTMENTS: Readonly<Record<string, (size: number, by: number) => number>> = {
  '+': (size, by) => size + by,
  '-': (size, by) => Math.max(0, size - by),
  '<': Math.min,
  '>': Math.max,
  '/': (size, by) => Math.floor(size / by) * by,
  '%': (size, by) => Math.ceil(size / by) * by,
};

function parseAdjustment(text: Bytes): (size: number) => number {
  const adjust = ADJUSTMENTS[text.charAt(0)];
  const amount = text.includes('.') ? undefined : parseSize(adjust ? text.slice(1) : text);
  if (amount === undefined) throw new CommandError(`Invalid number: '${text}'`);
  if (amount === 0 && /^[/%]/.test(text)) throw new CommandError('division by zero');
  return (size) => adjust?.(size, amount) ?? amount;
}

export const truncate = defineCommand({
  name: 'truncate',
  summary: 'shrink or extend files to a size',
  usage: 'OPTION... FILE...',
  options: {
    size: { flags: '-s --size', value: 'SIZE', help: 'the new size; + - < > / or % before it adjusts the old one' },
    reference: { flags: '-r --reference', value: 'FILE', help: "start from this file's size" },
    noCreate: { flags: '-c --no-create', help: 'do not create files' },
  },
  notSimulated: '-o --io-blocks',
  *run(proc, { options: { size, reference, noCreate }, operands }): Run {
    const { files } = proc;
    if (size === undefined && reference === undefined)
      throw new UsageError("you must specify either '--size' or '--reference'");
    const adjust = parseAdjustment(size ?? '+0');
    if (operands.length === 0) throw new UsageError('missing file operand');
    const base = reference ? must(`cannot stat ${quoted(reference)}`, () => files.stat(reference).size) : undefined;
    return yield* forEach(proc, operands, (path) => {
      if (noCreate && !files.peek(path)) return;
      const { inode } = must(`cannot open ${quoted(path)} for writing`, () => files.openToWrite(path, 'append'));
      const length = adjust(base ?? inode.size);
      const doing = `failed to truncate ${quoted(path)} at ${length} bytes`;
      if (!(length <= LARGEST_FILE)) throw new CommandError(`${doing}: File too large`);
      must(doing, () => files.truncate(path, length));
    });
  },
});

export const fallocate = defineCommand({
  name: 'fallocate',
  summary: 'take disk space for a file',
  usage: '-l LENGTH FILE',
  options: { length: { flags: '-l --length', value: 'LENGTH', help: 'how long the file should be' } },
  notSimulated: `-c --collapse-range -d --dig-holes -i --insert-range -n --keep-size -o --offset -p --punch-hole
    -z --zero-range -x --posix -v --verbose -h -V`,
  *run(proc, { options, operands: [path, extra] }): Run {
    if (path === undefined) throw new CommandError('no filename specified');
    if (extra !== undefined) throw new CommandError('unexpected number of arguments');
    if (options.length === undefined) throw new CommandError('no length argument specified');
    const length = parseSize(options.length);
    if (!length) throw new CommandError('invalid length value specified');
    if (length > LARGEST_FILE) throw new CommandError('fallocate failed: File too large');
    const { inode } = must(`cannot open ${path}`, () => proc.files.openToWrite(path, 'append'));
    must('fallocate failed', () => proc.files.write(path, filler('\0', Math.max(0, length - inode.size)), 'append'));
    return 0;
  },
});
