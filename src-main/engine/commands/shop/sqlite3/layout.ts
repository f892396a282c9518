import type { Typed, Value } from '../../../sql/model.ts';
import { truncateTime } from '../../../sql/times.ts';
import { isTime, render } from '../../../sql/values.ts';
import { type Bytes, joinLines } from '../../../text/bytes.ts';

const REAL_DIGITS = 15;

/** NULL has no text. */
interface Cell {
  text: Bytes | null;
  isNumber: boolean;
}

export interface Answer {
  headings: readonly Bytes[];
  rows: readonly (readonly Cell[])[];
}

export function cellOf(value: Value, typed: Typed): Cell {
  if (typeof value === 'boolean') return { text: String(Number(value)), isNumber: true };
  if (typeof value !== 'number') return { text: render(value, typed), isNumber: false };
  if (isTime(typed.type))
    return {
      text: render(truncateTime('second', value), typed.type === 'date' ? typed : { type: 'timestamp' }),
      isNumber: false,
    };
  if (typed.type !== 'numeric') return { text: String(value), isNumber: true };
  const real = Number(value.toPrecision(REAL_DIGITS));
  return { text: Number.isInteger(real) ? real.toFixed(1) : String(real), isNumber: true };
}

function grid({ headings, rows }: Answer, withHeadings: boolean): (readonly Bytes[])[] {
  const body = rows.map((row) => row.map(({ text }) => text ?? ''));
  return withHeadings ? [headings, ...body] : body;
}

const csvField = (text: Bytes): Bytes => (/[\0- "',\x7f-\xff]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);

const jsonValue = ({ text, isNumber }: Cell): Bytes => (isNumber ? String(text) : JSON.stringify(text));

function columns(answer: Answer, withHeadings: boolean): Bytes[] {
  const [headings = [], ...body] = grid(answer, true);
  const widths = headings.map((heading, at) =>
    body.reduce((most, row) => Math.max(most, row[at]?.length ?? 0), heading.length),
  );
  const top = withHeadings ? [headings, widths.map((width) => '-'.repeat(width))] : [];
  return [...top, ...body].map((row) => row.map((text, at) => text.padEnd(widths[at] ?? 0)).join('  '));
}

function json({ headings, rows }: Answer): Bytes[] {
  const objects = rows.map(
    (row) => `{${row.map((cell, at) => `${JSON.stringify(headings[at])}:${jsonValue(cell)}`).join(',')}}`,
  );
  return [`[${objects.join(',\n')}]`];
}

function lines(answer: Answer): Bytes[] {
  const width = Math.max(5, ...answer.headings.map((heading) => heading.length));
  const records = grid(answer, false).map((row) =>
    row.map((text, at) => `${answer.headings[at]?.padStart(width)} = ${text}`).join('\n'),
  );
  return [records.join('\n\n')];
}

const LAYOUTS = {
  list: (answer: Answer, withHeadings: boolean): Bytes[] => grid(answer, withHeadings).map((row) => row.join('|')),
  csv: (answer: Answer, withHeadings: boolean): Bytes[] =>
    grid(answer, withHeadings).map((row) => row.map(csvField).join(',')),
  column: columns,
  json,
  line: lines,
};

export type Mode = keyof typeof LAYOUTS;

export const isMode = (word: string): word is Mode => Object.hasOwn(LAYOUTS, word);

export const layOut = (answer: Answer, mode: Mode, withHeadings: boolean): Bytes =>
  answer.rows.length === 0 ? '' : joinLines(LAYOUTS[mode](answer, withHeadings));
