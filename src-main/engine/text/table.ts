/** Lays rows out in columns. `alignment` has an `l` or an `r` for each column; the last is not padded on the right. */
export function table(rows: readonly (readonly string[])[], alignment: string, gap = ' '): string {
  const widths: number[] = [];
  for (const row of rows) {
    row.forEach((cell, column) => {
      widths[column] = Math.max(widths[column] ?? 0, cell.length);
    });
  }
  const pad = (cell: string, column: number, row: readonly string[]): string => {
    if (alignment[column] === 'r') return cell.padStart(widths[column] ?? 0);
    return column === row.length - 1 ? cell : cell.padEnd(widths[column] ?? 0);
  };
  return rows.map((row) => `${row.map(pad).join(gap)}\n`).join('');
}
