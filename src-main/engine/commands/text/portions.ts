import type { Reader } from '../../kernel/reader.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import type { Bytes } from '../../text/bytes.ts';
import { parseSize } from '../../text/sizes.ts';
import { type Segment, sizeOf, sliceContent, timesOf, totalSize } from '../../world/files/content.ts';

const SECTOR_BYTES = 512;

/** So many lines, or with no terminator so many bytes. Everything here keeps blocks as blocks. */
export interface Portion {
  count: number;
  terminator?: Bytes;
}

/** A count with an optional multiplier, such as `10K`. */
export function parseCount(text: Bytes, complaint: string): number {
  const count = /^\d+b$/.test(text) ? Number.parseInt(text, 10) * SECTOR_BYTES : parseSize(text);
  if (count === undefined || text.includes('.')) throw new CommandError(`${complaint}: '${text}'`);
  return Math.min(count, Number.MAX_SAFE_INTEGER);
}

/** How many lines or bytes end in a segment, and the offset just past the nth of them. */
function measure(input: Reader, segment: Segment, terminator?: Bytes): { units: number; after(nth: number): number } {
  if (terminator === undefined) return { units: sizeOf(segment), after: (nth) => nth };
  const body = input.bodyOf(segment);
  const ends: number[] = [];
  for (let at = body.indexOf(terminator); at >= 0; at = body.indexOf(terminator, at + 1)) ends.push(at + 1);
  return {
    units: ends.length * timesOf(segment),
    after: (nth) => Math.floor((nth - 1) / ends.length) * body.length + (ends[(nth - 1) % ends.length] ?? 0),
  };
}

/** Hands the first portion of the input to `receive`, and leaves the rest unread. Says how much was missing. */
export function* takeFirst(input: Reader, portion: Portion, receive?: (segment: Segment) => void): Run<number> {
  let left = portion.count;
  while (left > 0) {
    const segment = yield* input.segment();
    if (segment === null) return left;
    const { units, after } = measure(input, segment, portion.terminator);
    const end = units < left ? sizeOf(segment) : after(left);
    for (const piece of sliceContent([segment], end).reverse()) input.unread(piece);
    for (const piece of sliceContent([segment], 0, end)) receive?.(piece);
    left -= units;
  }
  return 0;
}

export function* takeRest(input: Reader, receive: (segment: Segment) => void): Run<void> {
  for (let segment = yield* input.segment(); segment !== null; segment = yield* input.segment()) receive(segment);
}

export function* allSegments(input: Reader): Run<Segment[]> {
  const content: Segment[] = [];
  yield* takeRest(input, (segment) => content.push(segment));
  return content;
}

/** The offset at which the last portion of the content starts. Only the segments from there on are rendered. */
export function startOfLast(input: Reader, content: readonly Segment[], { count, terminator }: Portion): number {
  let offset = totalSize(content);
  if (terminator === undefined || count === 0) return Math.max(0, offset - count);
  let left = input.bodyOf(content.at(-1) ?? '').endsWith(terminator) ? count + 1 : count;
  for (const segment of content.toReversed()) {
    offset -= sizeOf(segment);
    const { units, after } = measure(input, segment, terminator);
    if (units >= left) return offset + after(units - left + 1);
    left -= units;
  }
  return 0;
}
