import { diffArrays } from 'diff';
import type { Bytes } from '../../../text/bytes.ts';

const COMPARISON_WORK = 2;

/** Lines from `start` up to `end`, counted from 0. */
export interface Span {
  start: number;
  end: number;
}

/** These lines of the old file gave way to those of the new. Either span may be empty. */
export type Edit = [before: Span, after: Span];

interface Side {
  /** Equal lines have equal numbers. */
  ids: number[];
  changed: boolean[];
}

/** A line that only one side has is certainly changed, so the search need not see it. */
function markChanges(before: Side, after: Side, spend: (work: number) => void): void {
  const sharedLines = (side: Side, other: Side): number[] => {
    const known = new Set(other.ids);
    return [...side.ids.keys()].filter((line) => known.has(side.ids[line] ?? -1));
  };
  const [olds, news] = [sharedLines(before, after), sharedLines(after, before)];
  const comparator = (a: number | undefined, b: number | undefined): boolean => {
    spend(COMPARISON_WORK);
    return a === b;
  };
  const parts = diffArrays(
    olds.map((line) => before.ids[line]),
    news.map((line) => after.ids[line]),
    { comparator },
  );
  let [oldAt, newAt] = [0, 0];
  for (const { added, removed, count } of parts) {
    if (!added && !removed) {
      for (const line of olds.slice(oldAt, oldAt + count)) before.changed[line] = false;
      for (const line of news.slice(newAt, newAt + count)) after.changed[line] = false;
    }
    if (!added) oldAt += count;
    if (!removed) newAt += count;
  }
}

/** For each count of unchanged lines, whether a change follows that many of them. */
function changesAfter({ changed }: Side): boolean[] {
  const gaps = [false];
  for (const isChanged of changed) {
    if (isChanged) gaps[gaps.length - 1] = true;
    else gaps.push(false);
  }
  return gaps;
}

/**
 * Among repeated lines a run of changes can sit in several places. As GNU diff does, this joins runs that can touch,
 * and leaves each opposite a change in the other file if it can be, or else as low as possible.
 */
function slideRuns({ ids, changed }: Side, opposite: readonly boolean[], spend: (work: number) => void): void {
  let [start, end, unchanged] = [0, 0, 0];
  const slideUp = (): void => {
    [changed[--start], changed[--end]] = [true, false];
    unchanged--;
    while (changed[start - 1]) start--;
  };
  const slideDown = (): void => {
    [changed[start++], changed[end++]] = [false, true];
    unchanged++;
    while (changed[end]) end++;
  };
  while (end < ids.length) {
    for (; end < ids.length && !changed[end]; end++) unchanged++;
    for (start = end; changed[end]; ) end++;
    let bestEnd: number | undefined;
    for (let length = 0; length !== end - start; ) {
      length = end - start;
      while (start > 0 && ids[start - 1] === ids[end - 1]) slideUp();
      bestEnd = opposite[unchanged] ? end : undefined;
      while (end < ids.length && ids[start] === ids[end]) {
        spend(1);
        slideDown();
        if (opposite[unchanged]) bestEnd = end;
      }
    }
    while (bestEnd !== undefined && end > bestEnd) slideUp();
  }
}

function editsOf(before: Side, after: Side): Edit[] {
  const runFrom = ({ changed }: Side, start: number): Span => {
    let end = start;
    while (changed[end]) end++;
    return { start, end };
  };
  const edits: Edit[] = [];
  for (let [oldAt, newAt] = [0, 0]; oldAt < before.ids.length || newAt < after.ids.length; ) {
    const edit: Edit = [runFrom(before, oldAt), runFrom(after, newAt)];
    if (edit.some(({ start, end }) => end > start)) edits.push(edit);
    [oldAt, newAt] = [edit[0].end + 1, edit[1].end + 1];
  }
  return edits;
}

/** The fewest edits that turn one list of lines into the other. */
export function findEdits(olds: readonly Bytes[], news: readonly Bytes[], spend: (work: number) => void): Edit[] {
  const numbers = new Map<Bytes, number>();
  const idOf = (line: Bytes): number => {
    if (!numbers.has(line)) numbers.set(line, numbers.size);
    return numbers.get(line) ?? 0;
  };
  const sideOf = (lines: readonly Bytes[]): Side => ({ ids: lines.map(idOf), changed: lines.map(() => true) });
  const [before, after] = [sideOf(olds), sideOf(news)];
  markChanges(before, after, spend);
  slideRuns(before, changesAfter(after), spend);
  slideRuns(after, changesAfter(before), spend);
  return editsOf(before, after);
}
