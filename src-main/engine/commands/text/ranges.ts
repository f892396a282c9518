import { UsageError } from '../../kernel/options.ts';
import type { Bytes } from '../../text/bytes.ts';

/** From `start` up to `end`, counted from 0, as `slice` takes them. */
export type Range = [start: number, end: number];

function parseRange(text: Bytes, ofFields: boolean): Range {
  const [match, first, dash, last] = /^(\d*)(?:(-)(\d*))?$/.exec(text) ?? [];
  if (match === undefined && /^[\d-]+$/.test(text)) {
    throw new UsageError(`invalid ${ofFields ? 'field' : 'byte or character'} range`);
  }
  if (match === undefined) {
    const rest = text.replace(/^[\d-]+/, '');
    throw new UsageError(`invalid ${ofFields ? 'field value' : 'byte/character position'} '${rest}'`);
  }
  if (text === '-') throw new UsageError('invalid range with no endpoint: -');
  const start = dash && !first ? 1 : Number(first);
  if (start === 0) throw new UsageError(`${ofFields ? 'fields' : 'byte/character positions'} are numbered from 1`);
  const end = dash ? Number(last || Number.POSITIVE_INFINITY) : start;
  if (end < start) throw new UsageError('invalid decreasing range');
  return [start - 1, end];
}

/** Reads a list such as `1,3-5,8-`, and puts it in order with no overlaps. */
export function parseRanges(list: Bytes, ofFields: boolean): Range[] {
  const ranges: Range[] = [];
  const listed = list.split(/[, \t]/).map((text) => parseRange(text, ofFields));
  for (const range of listed.sort((a, b) => a[0] - b[0])) {
    const last = ranges.at(-1);
    if (last && range[0] < last[1]) last[1] = Math.max(last[1], range[1]);
    else ranges.push(range);
  }
  return ranges;
}

export function complementOf(ranges: readonly Range[]): Range[] {
  const starts = [0, ...ranges.map(([, end]) => end)];
  return starts
    .map((start, index): Range => [start, ranges[index]?.[0] ?? Number.POSITIVE_INFINITY])
    .filter(([start, end]) => start < end);
}
