import type { Bytes } from '../../../text/bytes.ts';

/** `width` is what the text takes on a screen, which colours do not add to. */
export interface Cell {
  text: Bytes;
  width: number;
}

const GAP = 2;
const TAB = 8;
const MOST_COLUMNS = 100;

function columnWidths(cells: readonly Cell[], count: number, across: boolean): number[] {
  const rows = Math.ceil(cells.length / count);
  const widths = new Array<number>(count).fill(GAP + 1);
  cells.forEach(({ width }, index) => {
    const column = across ? index % count : Math.floor(index / rows);
    widths[column] = Math.max(widths[column] ?? 0, width + (column === count - 1 ? 0 : GAP));
  });
  return widths;
}

function widestFit(cells: readonly Cell[], lineWidth: number, across: boolean): number[] {
  for (let count = Math.min(cells.length, Math.ceil(lineWidth / 3), MOST_COLUMNS); count > 1; count--) {
    const widths = columnWidths(cells, count, across);
    if (widths.reduce((sum, width) => sum + width) < lineWidth) return widths;
  }
  return [0];
}

function padding(from: number, to: number, tabs: boolean): Bytes {
  let text = '';
  for (let at = from; at < to; ) {
    const jumps = tabs && Math.floor(to / TAB) > Math.floor((at + 1) / TAB);
    text += jumps ? '\t' : ' ';
    at += jumps ? TAB - (at % TAB) : 1;
  }
  return text;
}

/** As many columns as fit, each as wide as its longest name. */
export function inColumns(cells: readonly Cell[], lineWidth: number, across: boolean, tabs: boolean): Bytes {
  const widths = widestFit(cells, lineWidth, across);
  const rows = Math.ceil(cells.length / widths.length);
  let text = '';
  for (let row = 0; row < rows; row++) {
    let start = 0;
    let end = 0;
    for (const [column, width] of widths.entries()) {
      const cell = cells[across ? row * widths.length + column : column * rows + row];
      if (!cell) break;
      text += padding(end, start, tabs) + cell.text;
      end = start + cell.width;
      start += width;
    }
    text += '\n';
  }
  return text;
}

export function withCommasBetween(cells: readonly Cell[], lineWidth: number): Bytes {
  let text = '';
  let used = 0;
  for (const cell of cells) {
    if (text !== '') {
      const fits = used + cell.width + GAP < lineWidth;
      text += fits ? ', ' : ',\n';
      used = fits ? used + GAP : 0;
    }
    text += cell.text;
    used += cell.width;
  }
  return text && `${text}\n`;
}
