import type { Proc } from '../../../kernel/proc.ts';
import { Reader } from '../../../kernel/reader.ts';
import type { Run } from '../../../kernel/run.ts';
import { ContentStream } from '../../../kernel/streams.ts';
import type { Bytes } from '../../../text/bytes.ts';
import type { Segment } from '../../../world/files/content.ts';
import { eachRow, openOrFail, printEach } from '../input.ts';
import { allSegments, parseCount } from '../portions.ts';

export interface Dump {
  /** The offset of the first byte. */
  start: number;
  length: number | undefined;
  rowBytes: number;
  /** Print one `*` for rows that repeat the row before. */
  squeeze: boolean;
  render(row: Bytes, offset: number): Bytes;
}

export const hexOf = (byte: Bytes): string => byte.charCodeAt(0).toString(16).padStart(2, '0');
export const printable = (row: Bytes): Bytes => row.replace(/[^ -~]/g, '.');

/** Cuts text into pieces of `size` bytes. The last may be shorter. */
export function piecesOf(text: Bytes, size: number): Bytes[] {
  return Array.from({ length: Math.ceil(text.length / size) }, (_, at) => text.slice(at * size, (at + 1) * size));
}

/** An offset or length, which may be hexadecimal or octal as in C. */
export function parseOffset(text: Bytes, complaint: string): number {
  if (/^0x[\da-f]{1,13}$/i.test(text)) return Number(text);
  return /^0[0-7]{1,17}$/.test(text) ? Number.parseInt(text, 8) : parseCount(text, complaint);
}

/** Several files are dumped as if they were one. */
export function* openAsOne(proc: Proc, paths: readonly Bytes[]): Run<Reader> {
  if (paths.length <= 1) return openOrFail(proc, paths[0] ?? '-');
  const contents: Segment[][] = [];
  for (const path of paths) contents.push(yield* allSegments(openOrFail(proc, path)));
  return new Reader(proc, new ContentStream(contents.flat()));
}

/** Prints the input row by row, and gives the offset of its end. */
export function* printRows(proc: Proc, input: Reader, dump: Dump): Run<number> {
  let offset = dump.start;
  let previous: Bytes | undefined;
  let isSqueezing = false;
  const render = (row: Bytes): Bytes => {
    const wasSqueezing = isSqueezing;
    isSqueezing = dump.squeeze && row === previous;
    previous = row;
    offset += row.length;
    if (isSqueezing) return wasSqueezing ? '' : '*\n';
    proc.spend(row.length);
    return dump.render(row, offset - row.length);
  };
  const print = (rows: Bytes): void => {
    proc.spend(rows.length / dump.rowBytes);
    printEach(proc, piecesOf(rows, dump.rowBytes), render);
  };
  yield* eachRow(input, dump.rowBytes, print, dump.length);
  return offset;
}
