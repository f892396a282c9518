import { LimitError } from '../../errors.ts';
import { WHOLE_INPUT_BYTES } from '../../limits.ts';
import type { Bytes } from '../../text/bytes.ts';
import { humanSize } from '../../text/sizes.ts';
import { type Burst, renderBurst, runSize, runsOf } from './burst.ts';
import { burstsOf, type Sheaf, sheafOf } from './sheaf.ts';

/** A body that stands `times` times in a row. It is how a 9 GB log costs kilobytes. */
export interface Block {
  readonly body: Bytes | Burst | Sheaf;
  readonly bodySize: number;
  readonly times: number;
  /** Set on the first block of a large compressed file, whose own bytes are only noise of the right length. */
  readonly packed?: Packed;
}

export interface Packed {
  readonly original: readonly Segment[];
  readonly compressedSize: number;
  readonly weight: number;
}

/** Files and pipes hold segments. A tool that understands blocks can answer for a huge file without expanding it. */
export type Segment = Bytes | Block;

const FILLER_BYTES = 4096;
/** A sheaf is rendered whole, even for one of its lines. */
const SHEAF_BYTES = 256 * 1024;

export function block(body: Bytes | Burst, times = 1): Block {
  const bodySize = typeof body === 'string' ? body.length : runsOf(body).reduce((sum, run) => sum + runSize(run), 0);
  return { body, bodySize, times };
}

export const sizeOf = (segment: Segment): number =>
  typeof segment === 'string' ? segment.length : segment.bodySize * segment.times;

export const totalSize = (content: readonly Segment[]): number => content.reduce((sum, part) => sum + sizeOf(part), 0);

export const timesOf = (segment: Segment): number => (typeof segment === 'string' ? 1 : segment.times);

/** The text of a segment, once. */
export function bodyOf(segment: Segment): Bytes {
  if (typeof segment === 'string') return segment;
  return typeof segment.body === 'string' ? segment.body : burstsOf(segment.body).map(renderBurst).join('');
}

/** Roughly how much real memory a segment holds. */
export function weightOf(segment: Segment): number {
  if (typeof segment === 'string') return segment.length;
  return 128 + (segment.packed?.weight ?? 0) + (typeof segment.body === 'string' ? segment.bodySize : 0);
}

/** The burst that a segment is, unless it is text, a sheaf or a flood. */
export const burstIn = (segment: Segment | undefined): Burst | undefined =>
  typeof segment === 'object' && segment.times === 1 && typeof segment.body === 'object' && 'lastRun' in segment.body
    ? segment.body
    : undefined;

/** The same bytes, with neighbouring bursts bound into sheaves. */
export function bound(content: readonly Segment[]): Segment[] {
  const segments: Segment[] = [];
  let loose: Segment[] = [];
  let bodySize = 0;
  const bind = (): void => {
    if (loose.length < 2) segments.push(...loose);
    else segments.push({ body: sheafOf(loose.flatMap((each) => burstIn(each) ?? [])), bodySize, times: 1 });
    [loose, bodySize] = [[], 0];
  };
  for (const segment of content) {
    const isBurst = burstIn(segment) !== undefined;
    if (!isBurst || bodySize + sizeOf(segment) > SHEAF_BYTES) bind();
    (isBurst ? loose : segments).push(segment);
    if (isBurst) bodySize += sizeOf(segment);
  }
  bind();
  return segments;
}

/** Exactly `size` bytes of `pattern` over and over. */
export function filler(pattern: Bytes, size: number): Segment[] {
  const body = pattern.repeat(Math.ceil(FILLER_BYTES / pattern.length));
  const times = Math.floor(size / body.length);
  const rest = body.slice(0, size % body.length);
  return [block(body, times), rest].filter((segment) => sizeOf(segment) > 0);
}

function sliceSegment(segment: Segment, start: number, end: number): Segment[] {
  if (start <= 0 && end >= sizeOf(segment)) return [segment];
  const body = bodyOf(segment);
  const from = Math.max(start, 0);
  const to = Math.min(end, sizeOf(segment));
  const firstWhole = Math.ceil(from / body.length);
  const lastWhole = Math.floor(to / body.length);
  if (firstWhole > lastWhole) return [body.slice(from % body.length, to % body.length)];
  const head = from % body.length === 0 ? '' : body.slice(from % body.length);
  const pieces = [head, block(body, lastWhole - firstWhole), body.slice(0, to % body.length)];
  return pieces.filter((piece) => sizeOf(piece) > 0);
}

/** The bytes from `start` up to `end`, with blocks kept as blocks. */
export function sliceContent(content: readonly Segment[], start: number, end = Number.POSITIVE_INFINITY): Segment[] {
  const slice: Segment[] = [];
  let offset = 0;
  for (const segment of content) {
    if (offset >= end || start >= end) break;
    const size = sizeOf(segment);
    if (offset + size > start) slice.push(...sliceSegment(segment, start - offset, end - offset));
    offset += size;
  }
  return slice;
}

export function refuseIfTooBig(size: number): void {
  if (size <= WHOLE_INPUT_BYTES) return;
  throw new LimitError(
    `this needs more than ${humanSize(WHOLE_INPUT_BYTES)} of input at once (the whole-input limit); try head, tail or grep -c`,
  );
}

export function textOf(content: readonly Segment[]): Bytes {
  refuseIfTooBig(totalSize(content));
  return content.map((segment) => bodyOf(segment).repeat(timesOf(segment))).join('');
}
