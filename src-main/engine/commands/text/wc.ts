import { defineCommand } from '../../kernel/command.ts';
import type { Proc } from '../../kernel/proc.ts';
import type { Reader } from '../../kernel/reader.ts';
import type { Run } from '../../kernel/run.ts';
import type { Bytes } from '../../text/bytes.ts';
import { sizeOf, timesOf } from '../../world/files/content.ts';
import { eachInput } from '../operands.ts';
import { TAB } from './tabs.ts';

const COLUMNS = ['lines', 'words', 'chars', 'bytes', 'longest'] as const;
const PIPE_WIDTH = 7;

type Counts = Record<(typeof COLUMNS)[number], number>;

interface Progress extends Counts {
  inWord: boolean;
  column: number;
}

const noCounts = (): Progress => ({ lines: 0, words: 0, chars: 0, bytes: 0, longest: 0, inWord: false, column: 0 });

function scan(progress: Progress, text: Bytes): void {
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    const isVisible = code > 32 && code < 127;
    if (isVisible && !progress.inWord) progress.words++;
    if (isVisible || code === 32 || (code >= 9 && code <= 13)) progress.inWord = isVisible;
    if (code === 10) progress.lines++;
    if (code === 10 || code === 12 || code === 13) progress.column = 0;
    else if (code === 9) progress.column += TAB - (progress.column % TAB);
    else if (isVisible || code === 32) progress.column++;
    progress.longest = Math.max(progress.longest, progress.column);
  }
}

function* count(input: Reader, onlySize: boolean): Run<Counts> {
  const progress = noCounts();
  for (let segment = yield* input.segment(); segment !== null; segment = yield* input.segment()) {
    progress.bytes += sizeOf(segment);
    progress.chars = progress.bytes;
    if (onlySize) continue;
    const body = input.bodyOf(segment);
    scan(progress, body);
    if (timesOf(segment) === 1) continue;
    // Every repeat after the first adds the same amounts, so one of them stands for all.
    const { lines, words, column } = progress;
    const further = timesOf(segment) - 2;
    scan(progress, body);
    progress.lines += (progress.lines - lines) * further;
    progress.words += (progress.words - words) * further;
    progress.column += (progress.column - column) * further;
    progress.longest = Math.max(progress.longest, progress.column);
  }
  return progress;
}

/** GNU wc makes its columns as wide as the total size of its files, since no count can be larger. */
function columnWidth(proc: Proc, paths: readonly Bytes[]): number {
  let total = 0;
  let least = 1;
  for (const path of paths.length > 0 ? paths : ['-']) {
    const isStream = path === '-' || path.startsWith('/dev/');
    const inode = isStream ? proc.inodeOf(proc.stream(0)) : proc.files.peek(path);
    if (inode?.kind === 'file') total += inode.size;
    else if (inode || isStream) least = PIPE_WIDTH;
  }
  return Math.max(least, String(total).length);
}

export const wc = defineCommand({
  name: 'wc',
  summary: 'count lines, words and bytes',
  usage: '[OPTION]... [FILE]...',
  options: {
    lines: { flags: '-l --lines', help: 'count lines' },
    words: { flags: '-w --words', help: 'count words' },
    chars: { flags: '-m --chars', help: 'count characters' },
    bytes: { flags: '-c --bytes', help: 'count bytes' },
    longest: { flags: '-L --max-line-length', help: 'give the width of the longest line' },
  },
  notSimulated: '--files0-from',
  *run(proc, { options, operands }): Run {
    const chosen = COLUMNS.filter((column) => options[column]);
    const columns = chosen.length > 0 ? chosen : (['lines', 'words', 'bytes'] as const);
    const width = columns.length === 1 && operands.length <= 1 ? 1 : columnWidth(proc, operands);
    const onlySize = columns.every((column) => column === 'bytes' || column === 'chars');
    const report = (counts: Counts, label: Bytes[]): void =>
      proc.print(`${[...columns.map((column) => String(counts[column]).padStart(width)), ...label].join(' ')}\n`);
    const total = noCounts();
    const allRead = yield* eachInput(proc, operands, function* (input, path) {
      const counts = yield* count(input, onlySize);
      report(counts, operands.length > 0 ? [path] : []);
      for (const column of COLUMNS) {
        total[column] = column === 'longest' ? Math.max(total[column], counts[column]) : total[column] + counts[column];
      }
    });
    if (operands.length > 1) report(total, ['total']);
    return allRead ? 0 : 1;
  },
});
