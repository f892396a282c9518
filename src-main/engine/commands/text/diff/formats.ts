import type { Bytes } from '../../../text/bytes.ts';
import type { Edit, Span } from './edits.ts';

const COLOURS = { heading: '1', range: '36', removed: '31', added: '32' };

export interface Comparison {
  /** The lines of the old and the new file, each with its newline if it has one. */
  lines: [Bytes[], Bytes[]];
  headings: [Bytes, Bytes];
  edits: Edit[];
  /** Whether an edit is worth showing by itself. */
  matters(edit: Edit): boolean;
  coloured: boolean;
}

type Role = keyof typeof COLOURS;

const isEmpty = ({ start, end }: Span): boolean => start === end;

function painted({ coloured }: Comparison, text: Bytes, role?: Role): Bytes {
  return coloured && role ? `\x1b[${COLOURS[role]}m${text}\x1b[0m\n` : `${text}\n`;
}

function* listed(
  comparison: Comparison,
  side: 0 | 1,
  { start, end }: Span,
  mark: string,
  role?: Role,
): Iterable<Bytes> {
  for (const line of comparison.lines[side].slice(start, end)) {
    if (line.endsWith('\n')) yield painted(comparison, mark + line.slice(0, -1), role);
    else yield `${painted(comparison, mark + line, role)}\\ No newline at end of file\n`;
  }
}

const firstToLast = ({ start, end }: Span): string => (end - start > 1 ? `${start + 1},${end}` : String(end));

function firstAndCount({ start, end }: Span): string {
  if (end - start === 1) return String(end);
  return start === end ? `${start},0` : `${start + 1},${end - start}`;
}

export function* normalFormat(comparison: Comparison): Iterable<Bytes> {
  for (const [before, after] of comparison.edits.filter(comparison.matters)) {
    const oneSided = isEmpty(before) ? 'a' : 'd';
    const letter = isEmpty(before) || isEmpty(after) ? oneSided : 'c';
    yield painted(comparison, firstToLast(before) + letter + firstToLast(after), 'range');
    yield* listed(comparison, 0, before, '< ', 'removed');
    if (letter === 'c') yield '---\n';
    yield* listed(comparison, 1, after, '> ', 'added');
  }
}

/** Edits that are close enough to share their context, and the lines that they then cover. */
function hunksOf({ edits, lines, matters }: Comparison, context: number): { edits: Edit[]; whole: Edit }[] {
  const hunks: { edits: Edit[]; whole: Edit }[] = [];
  for (const edit of edits) {
    const [before, after] = edit.map(({ start, end }, side) => ({
      start: Math.max(0, start - context),
      end: Math.min(lines[side]?.length ?? 0, end + context),
    })) as Edit;
    const last = hunks.at(-1);
    const gap = edit[0].start - (last?.edits.at(-1)?.[0].end ?? 0);
    if (last && gap < (matters(edit) ? 2 * context + 1 : context)) {
      last.edits.push(edit);
      [last.whole[0].end, last.whole[1].end] = [before.end, after.end];
    } else hunks.push({ edits: [edit], whole: [before, after] });
  }
  return hunks.filter((hunk) => hunk.edits.some(matters));
}

export function* unifiedFormat(comparison: Comparison, context: number): Iterable<Bytes> {
  yield painted(comparison, `--- ${comparison.headings[0]}`, 'heading');
  yield painted(comparison, `+++ ${comparison.headings[1]}`, 'heading');
  for (const { edits, whole } of hunksOf(comparison, context)) {
    yield painted(comparison, `@@ -${firstAndCount(whole[0])} +${firstAndCount(whole[1])} @@`, 'range');
    let start = whole[0].start;
    for (const [before, after] of edits) {
      yield* listed(comparison, 0, { start, end: before.start }, ' ');
      yield* listed(comparison, 0, before, '-', 'removed');
      yield* listed(comparison, 1, after, '+', 'added');
      start = before.end;
    }
    yield* listed(comparison, 0, { start, end: whole[0].end }, ' ');
  }
}

function* contextHalf(comparison: Comparison, side: 0 | 1, edits: readonly Edit[], whole: Span): Iterable<Bytes> {
  if (edits.every((edit) => isEmpty(edit[side]))) return;
  const [role, alone] = side === 0 ? (['removed', '- '] as const) : (['added', '+ '] as const);
  let start = whole.start;
  for (const edit of edits) {
    yield* listed(comparison, side, { start, end: edit[side].start }, '  ', role);
    yield* listed(comparison, side, edit[side], edit.some(isEmpty) ? alone : '! ', role);
    start = edit[side].end;
  }
  yield* listed(comparison, side, { start, end: whole.end }, '  ', role);
}

export function* contextFormat(comparison: Comparison, context: number): Iterable<Bytes> {
  yield painted(comparison, `*** ${comparison.headings[0]}`, 'heading');
  yield painted(comparison, `--- ${comparison.headings[1]}`, 'heading');
  for (const { edits, whole } of hunksOf(comparison, context)) {
    yield '***************\n';
    yield painted(comparison, `*** ${firstToLast(whole[0])} ****`, 'range');
    yield* contextHalf(comparison, 0, edits, whole[0]);
    yield painted(comparison, `--- ${firstToLast(whole[1])} ----`, 'range');
    yield* contextHalf(comparison, 1, edits, whole[1]);
  }
}
