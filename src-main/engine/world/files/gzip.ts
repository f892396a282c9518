import { deflateSync, Gunzip, gzipSync } from 'fflate';
import { LimitError } from '../../errors.ts';
import { INFLATED_BYTES } from '../../limits.ts';
import { type Bytes, fromByteArray, toByteArray } from '../../text/bytes.ts';
import { humanSize, KIB } from '../../text/sizes.ts';
import { hash } from '../chance.ts';
import { block, filler, type Segment, sizeOf, sliceContent, textOf, totalSize, weightOf } from './content.ts';

const MAGIC = '\x1f\x8b';
const HEADER = `${MAGIC}\x08\0\0\0\0\0\0\x03`;
/** Up to this size the result is real gzip data. Beyond it, it is noise that carries the original. */
const REAL_BYTES = 256 * KIB;
const SAMPLE_BYTES = 16 * KIB;
/** Deflate expands at most about a thousandfold, so a bomb is caught within a megabyte of the limit. */
const INFLATE_STEP = KIB;
const BYTES_PER_DEFLATE_WORK = 4;
const LOG_RATIO = 20;
const ZEROS_RATIO = 1030;
export const NOISE = String.fromCharCode(...Array.from({ length: 4 * KIB }, (_, index) => hash(index, 'gzip') & 0xff));

type Spend = (work: number) => void;
const free: Spend = () => {};

/** The data is not gzip, or is damaged. The message is gzip's own. */
export class GzipError extends Error {}

export const isCompressed = (content: readonly Segment[]): boolean => textOf(sliceContent(content, 0, 2)) === MAGIC;

function estimatedSize(content: readonly Segment[], spend: Spend): number {
  const sample = textOf(
    sliceContent(
      content.filter((part) => typeof part === 'string'),
      0,
      SAMPLE_BYTES,
    ),
  );
  spend(sample.length / BYTES_PER_DEFLATE_WORK);
  const textRatio = sample === '' ? 1 : sample.length / deflateSync(toByteArray(sample)).length;
  const ratioOf = (segment: Segment): number => {
    if (typeof segment === 'string') return textRatio;
    if (typeof segment.body !== 'string') return LOG_RATIO;
    if (segment.body === NOISE) return 1;
    return segment.body.startsWith('\0'.repeat(KIB)) ? ZEROS_RATIO : LOG_RATIO;
  };
  return Math.ceil(content.reduce((sum, segment) => sum + sizeOf(segment) / ratioOf(segment), 2 * HEADER.length));
}

/** Compresses content of any size at once. `decompress` gives it back exactly. */
export function compress(content: readonly Segment[], spend = free): Segment[] {
  const size = totalSize(content);
  if (size <= REAL_BYTES) {
    spend(1500 + size / BYTES_PER_DEFLATE_WORK);
    return [fromByteArray(gzipSync(toByteArray(textOf(content)), { mtime: 0 }))];
  }
  const compressedSize = estimatedSize(content, spend);
  const weight = content.reduce((sum, segment) => sum + weightOf(segment), 0);
  const packed = Object.freeze({ original: content.slice(), compressedSize, weight });
  return [{ ...block(HEADER), packed }, ...filler(NOISE, compressedSize - HEADER.length)];
}

function inflate(content: readonly Segment[], spend: Spend): Bytes[] {
  if (totalSize(content) < MAGIC.length) throw new GzipError('unexpected end of file');
  if (!isCompressed(content)) throw new GzipError('not in gzip format');
  const bytes = toByteArray(textOf(content));
  const pieces: Bytes[] = [];
  let size = 0;
  const inflater = new Gunzip((piece) => {
    size += piece.length;
    if (piece.length > 0) pieces.push(fromByteArray(piece));
  });
  for (let at = 0; at < bytes.length; at += INFLATE_STEP) {
    const before = size;
    try {
      inflater.push(bytes.subarray(at, at + INFLATE_STEP), at + INFLATE_STEP >= bytes.length);
    } catch (error) {
      const endsEarly = error instanceof Error && error.message.includes('EOF');
      throw new GzipError(endsEarly ? 'unexpected end of file' : 'invalid compressed data--format violated');
    }
    if (size > INFLATED_BYTES) {
      throw new LimitError(`this unpacks to more than ${humanSize(INFLATED_BYTES)} (the decompression limit)`);
    }
    spend(200 + (size - before) / BYTES_PER_DEFLATE_WORK);
  }
  return pieces;
}

/** Undoes `compress`, also for several results joined end to end. Throws `GzipError`. */
export function decompress(content: readonly Segment[], spend = free): Segment[] {
  const members: (readonly Segment[])[] = [];
  let rest = content;
  do {
    spend(rest.length);
    const [first] = rest;
    if (typeof first === 'object' && first.packed) {
      if (totalSize(rest) < first.packed.compressedSize) throw new GzipError('unexpected end of file');
      members.push(first.packed.original);
      rest = sliceContent(rest, first.packed.compressedSize);
    } else {
      const next = rest.findIndex((segment) => typeof segment === 'object' && segment.packed);
      members.push(inflate(next < 0 ? rest : rest.slice(0, next), spend));
      rest = next < 0 ? [] : rest.slice(next);
    }
  } while (rest.length > 0);
  return members.flat();
}
