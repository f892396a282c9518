import type { Bytes } from '../../../text/bytes.ts';
import { columnAfter, TAB, whiteSpace } from '../tabs.ts';
import type { Edit } from './edits.ts';
import type { Comparison } from './formats.ts';

const GUTTER = 3;

/** As much of a line as fits in `width`, and the column at which that ends. */
function clipped(line: Bytes, width: number): { text: Bytes; column: number } {
  let [text, column, reached] = ['', 0, 0];
  for (const byte of line.replace(/\n$/, '')) {
    const takesRoom = byte === '\t' || (byte >= ' ' && byte <= '~');
    if (takesRoom) reached = columnAfter(reached, byte);
    if (reached + Number(byte === '\t' || !takesRoom) > width) break;
    [text, column] = [text + byte, reached];
  }
  return { text, column };
}

function markOf(left: Bytes | undefined, right: Bytes | undefined, isChange: boolean): string {
  if (left === undefined) return isChange ? '>' : ')';
  if (right === undefined) return isChange ? '<' : '(';
  if (!isChange) return '';
  if (left.endsWith('\n') === right.endsWith('\n')) return '|';
  return left.endsWith('\n') ? '/' : '\\';
}

export function* sideBySide(
  { lines, edits, matters }: Comparison,
  width: number,
  onlyChanges: boolean,
): Iterable<Bytes> {
  const offset = Math.floor((width + TAB + GUTTER) / (2 * TAB)) * TAB;
  const half = Math.max(0, Math.min(offset - GUTTER, width - offset));
  const rightStart = half > 0 ? offset : width;
  const markColumn = Math.floor((half + rightStart - 1) / 2);
  function* rows([before, after]: Edit, isChange: boolean): Iterable<Bytes> {
    if (onlyChanges && !isChange) return;
    const [lefts, rights] = [lines[0].slice(before.start, before.end), lines[1].slice(after.start, after.end)];
    for (let row = 0; row < Math.max(lefts.length, rights.length); row++) {
      const [left, right] = [lefts[row], rights[row]];
      const mark = markOf(left, right, isChange);
      let { text, column } = clipped(left ?? '', half);
      if (mark) [text, column] = [text + whiteSpace(column, markColumn) + mark, markColumn + 1];
      if (right !== undefined && right !== '\n') text += whiteSpace(column, rightStart) + clipped(right, half).text;
      yield left?.endsWith('\n') || right?.endsWith('\n') ? `${text}\n` : text;
    }
  }
  const ends = lines.map(({ length }) => ({ start: length, end: length })) as Edit;
  let [oldAt, newAt] = [0, 0];
  for (const [before, after] of [...edits.filter(matters), ends]) {
    yield* rows(
      [
        { start: oldAt, end: before.start },
        { start: newAt, end: after.start },
      ],
      false,
    );
    yield* rows([before, after], true);
    [oldAt, newAt] = [before.end, after.end];
  }
}
