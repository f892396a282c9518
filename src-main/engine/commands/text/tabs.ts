export const TAB = 8;

/** The column that a terminal's cursor is in after it has printed `byte`. */
export function columnAfter(column: number, byte: string): number {
  if (byte === '\t') return column + TAB - (column % TAB);
  if (byte === '\b') return Math.max(0, column - 1);
  return byte === '\r' ? 0 : column + 1;
}

/** The tabs and spaces that lead from one column to another. */
export function whiteSpace(from: number, to: number): string {
  const tabs = Math.max(0, Math.floor(to / TAB) - Math.floor(from / TAB));
  return '\t'.repeat(tabs) + ' '.repeat(Math.max(0, tabs > 0 ? to % TAB : to - from));
}
