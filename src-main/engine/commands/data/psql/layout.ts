import type { Column } from '../../../sql/model.ts';
import { isNumber } from '../../../sql/values.ts';
import { type Bytes, joinLines } from '../../../text/bytes.ts';

export interface Layout {
  format: 'aligned' | 'unaligned' | 'csv';
  expanded: 'on' | 'off' | 'auto';
  tuplesOnly: boolean;
  footer: boolean;
  separator: Bytes;
  nullText: Bytes;
}

export interface Listing {
  title?: Bytes;
  columns: readonly Column[];
  rows: readonly (readonly (Bytes | null)[])[];
  /** These take the place of the count of rows. */
  footers?: readonly Bytes[];
  neverExpanded?: true;
}

type Cells = readonly (readonly Bytes[])[];

/** Pays for padding before it is made, since one wide value widens every row. */
type Spend = (bytes: number) => void;

const widthOf = (line: Bytes): number => line.replace(/[\x80-\xbf]/g, '').length;
const widest = (texts: readonly Bytes[]): number =>
  texts.reduce((most, text) => text.split('\n').reduce((inner, line) => Math.max(inner, widthOf(line)), most), 0);
const gap = (line: Bytes, width: number): Bytes => ' '.repeat(Math.max(0, width - widthOf(line)));
const heightOf = (rows: Cells): number => rows.reduce((sum, row) => sum + row.join('').split('\n').length, 0);

function centred(line: Bytes, width: number): Bytes {
  const space = gap(line, width);
  return space.slice(0, Math.floor(space.length / 2)) + line + space.slice(Math.floor(space.length / 2));
}

const widthsOf = ({ columns }: Listing, rows: Cells): number[] =>
  columns.map(({ name }, index) => widest([name, ...rows.map((row) => row[index] ?? '')]));
const ruleOf = (widths: readonly number[]): Bytes => widths.map((width) => '-'.repeat(width + 2)).join('+');

/** A value of several lines has a `+` after each but its last. */
function alignedRow(row: readonly Bytes[], { columns }: Listing, widths: readonly number[]): Bytes[] {
  const cells = row.map((text) => text.split('\n'));
  return Array.from({ length: Math.max(...cells.map((lines) => lines.length)) }, (_, depth) =>
    cells
      .map((lines, index) => {
        const line = lines[depth] ?? '';
        const goesOn = depth < lines.length - 1;
        const space = gap(line, widths[index] ?? 0);
        const padded = isNumber(columns[index]?.type ?? 'text') ? space + line : line + space;
        if (goesOn || index < cells.length - 1) return ` ${padded}${goesOn ? '+' : ' '}`;
        return ` ${isNumber(columns[index]?.type ?? 'text') && depth < lines.length ? padded : line}`;
      })
      .join('|'),
  );
}

function aligned(listing: Listing, rows: Cells, { tuplesOnly }: Layout, spend: Spend): Bytes[] {
  const widths = widthsOf(listing, rows);
  const rule = ruleOf(widths);
  spend(rule.length * heightOf(rows));
  const body = rows.flatMap((row) => alignedRow(row, listing, widths));
  if (tuplesOnly) return body;
  const title = listing.title === undefined ? [] : [centred(listing.title, rule.length).replace(/ +$/, '')];
  return [
    ...title,
    listing.columns.map(({ name }, index) => ` ${centred(name, widths[index] ?? 0)} `).join('|'),
    rule,
    ...body,
  ];
}

function records({ columns, title }: Listing, rows: Cells, { tuplesOnly }: Layout, spend: Spend): Bytes[] {
  const nameWidth = widest(columns.map(({ name }) => name));
  const labelWidth = tuplesOnly ? 0 : `-[ RECORD ${rows.length} ]`.length;
  const valueWidth = widest(rows.flat());
  const rule = `${'-'.repeat(nameWidth + 1)}+${'-'.repeat(valueWidth + 1)}`.padEnd(labelWidth, '-');
  spend(rule.length * (rows.length + heightOf(rows)));
  const lines = rows.flatMap((row, number) => {
    const label = tuplesOnly ? '' : `-[ RECORD ${number + 1} ]`;
    const fields = columns.flatMap(({ name }, index) =>
      (row[index] ?? '').split('\n').map((line, depth, all) => {
        const heading = depth === 0 ? name : '';
        const mark =
          depth < all.length - 1 ? `${gap(line, rule.length - nameWidth - 4 + Number(rule.length > labelWidth))}+` : '';
        return `${heading}${gap(heading, nameWidth)} | ${line}${mark}`;
      }),
    );
    return tuplesOnly && number === 0 ? fields : [label + rule.slice(label.length), ...fields];
  });
  return title === undefined || tuplesOnly ? lines : [title, ...lines];
}

const csvField = (text: Bytes): Bytes => (/[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);

function delimited({ columns, title }: Listing, rows: Cells, layout: Layout, isExpanded: boolean): Bytes[] {
  const isCsv = layout.format === 'csv';
  const join = (cells: readonly Bytes[]): Bytes =>
    isCsv ? cells.map(csvField).join(',') : cells.join(layout.separator);
  const names = columns.map(({ name }) => name);
  if (isExpanded)
    return rows.flatMap((row, number) => [
      ...(number > 0 && !isCsv ? [''] : []),
      ...names.map((name, index) => join([name, row[index] ?? ''])),
    ]);
  const head = layout.tuplesOnly ? [] : [...(title && !isCsv ? [title] : []), join(names)];
  return [...head, ...rows.map(join)];
}

export function layOut(listing: Listing, layout: Layout, screenWidth: number, spend: Spend): Bytes {
  const { format, expanded, tuplesOnly } = layout;
  const rows = listing.rows.map((row) => row.map((cell) => cell ?? layout.nullText));
  spend(rows.length * listing.columns.length * (layout.separator.length + layout.nullText.length));
  const isTooWide = (): boolean => format === 'aligned' && ruleOf(widthsOf(listing, rows)).length > screenWidth;
  const isExpanded = !listing.neverExpanded && (expanded === 'on' || (expanded === 'auto' && isTooWide()));
  const isCounted = layout.footer && (!isExpanded || (rows.length === 0 && format === 'aligned'));
  const count = isCounted ? [`(${rows.length} row${rows.length === 1 ? '' : 's'})`] : [];
  const footers = tuplesOnly || format === 'csv' ? [] : (listing.footers ?? count);
  if (format !== 'aligned') return joinLines([...delimited(listing, rows, layout, isExpanded), ...footers]);
  return joinLines([...(isExpanded ? records : aligned)(listing, rows, layout, spend), ...footers, '']);
}
