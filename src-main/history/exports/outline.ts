// What a report is made of. report.ts says what goes in one; markdown.ts and html.ts each write every kind of block.
// All text here is raw: escaping is the writer's job.

export type Tone = 'good' | 'warn' | 'bad' | 'accent';

/** `share`, from 0 to 1, is drawn as a bar where that is possible. */
export type Cell = string | { text: string; tone?: Tone; share?: number };

export interface Graph {
  name: string;
  tone: Tone;
  points: [at: number, value: number][];
  /** The axis reaches at least this high, so that noise does not look like an outage. */
  leastTop: number;
  format(value: number): string;
}

/** One of several runs on the same axes, with a figure that sums it up. */
export interface Line extends Pick<Graph, 'name' | 'points'> {
  tone: Tone | undefined;
  total: string;
}

/** The first line is the subject, and the others are there to compare it with. `totals` names their figures. */
export interface Comparison extends Pick<Graph, 'name' | 'leastTop' | 'format'> {
  kind: 'comparison';
  totals: string;
  lines: Line[];
}

export interface Mark {
  at: number;
  label: string;
  tone: Tone;
}

export interface Section {
  kind: 'section';
  title: string;
  badge?: { text: string; tone: Tone };
  blocks: Block[];
}

export type Block =
  | Section
  | { kind: 'prose'; text: string }
  | { kind: 'remark'; by: string; text: string; tone?: Tone }
  | { kind: 'list'; items: string[] }
  | { kind: 'table'; headings: string[]; rows: Cell[][] }
  /** Named values. The few `figures` stand out. */
  | { kind: 'facts' | 'figures'; rows: [name: string, value: Cell][] }
  | { kind: 'graphs'; graphs: Graph[]; marks: Mark[] }
  | Comparison
  | { kind: 'terminal'; command: string; output: string }
  | { kind: 'code'; language: 'sh' | 'diff'; text: string };

/** A block, or nothing where there is nothing to say. */
export type Part = Block | null;

export const peakOf = (points: Graph['points']): number => Math.max(0, ...points.map(([, value]) => value));

export const textOf = (cell: Cell): string => (typeof cell === 'string' ? cell : cell.text);

export function section(title: string, ...parts: Part[]): Section | null {
  const blocks = parts.filter((part) => part !== null);
  return blocks.length > 0 ? { kind: 'section', title, blocks } : null;
}

export function prose(text: string | null | undefined): Part {
  return text?.trim() ? { kind: 'prose', text } : null;
}

export function list(items: string[]): Part {
  return items.length > 0 ? { kind: 'list', items } : null;
}

export function table(headings: string[], rows: Cell[][]): Part {
  return rows.length > 0 ? { kind: 'table', headings, rows } : null;
}
