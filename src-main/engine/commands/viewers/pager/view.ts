import type { Proc } from '../../../kernel/proc.ts';
import type { Terminal } from '../../../kernel/terminal.ts';
import type { Bytes } from '../../../text/bytes.ts';
import type { Regex } from '../../../text/regex/index.ts';
import { rowsOf } from '../layout.ts';
import type { Document, Line } from './document.ts';

const NUMBER_WIDTH = 7;

export interface Display {
  numbers: boolean;
  chop: boolean;
  colours: boolean;
}

/** The part of a document that is on the screen. */
export class View {
  readonly document: Document;
  /** Where the first line on the screen starts. */
  top = 0;
  shift = 0;
  highlight: Regex | undefined;
  readonly #proc: Proc;
  readonly #terminal: Terminal;
  readonly #display: Display;
  /** How many rows of the first line have scrolled off. */
  #hiddenRows = 0;

  constructor(proc: Proc, terminal: Terminal, document: Document, display: Display) {
    this.#proc = proc;
    this.#terminal = terminal;
    this.document = document;
    this.#display = display;
  }

  get height(): number {
    return Math.max(1, this.#terminal.rows - 1);
  }

  /** The rows to show, the offset that they reach, and whether nothing follows them. */
  page(): { rows: Bytes[]; bottom: number; atEnd: boolean } {
    const { document } = this;
    const all: Bytes[] = [];
    const wanted = this.#hiddenRows + this.height;
    let number = this.#display.numbers ? document.lineNumberAt(this.top) : 0;
    let bottom = this.top;
    while (bottom < document.size && all.length < wanted) {
      const line = document.lineAt(bottom);
      all.push(...this.#rowsOf(line, number++));
      bottom = line.end;
    }
    return {
      rows: all.slice(this.#hiddenRows, wanted),
      bottom,
      atEnd: bottom >= document.size && all.length <= wanted,
    };
  }

  goTo(offset: number): void {
    this.top = offset;
    this.#hiddenRows = 0;
    if (offset >= this.document.size) this.scroll(-this.height);
  }

  /** Moves by rows, and stops where the last line is at the foot of the screen. */
  scroll(rows: number): void {
    const { document } = this;
    if (rows > 0 && this.page().atEnd) return;
    this.#hiddenRows += rows;
    while (this.#hiddenRows < 0 && this.top > 0) {
      this.top = document.startOfLine(this.top - 1);
      this.#hiddenRows += this.#rowsOf(document.lineAt(this.top), 0).length;
    }
    this.#hiddenRows = Math.max(0, this.#hiddenRows);
    while (this.top < document.size) {
      const line = document.lineAt(this.top);
      const { length } = this.#rowsOf(line, 0);
      if (this.#hiddenRows < length) break;
      this.#hiddenRows -= length;
      this.top = line.end;
    }
    if (rows > 0 && this.page().atEnd) this.goTo(document.size);
  }

  #rowsOf({ text }: Line, number: number): Bytes[] {
    const { numbers, chop, colours } = this.#display;
    this.#proc.spend(2 * text.length);
    const marked = new Uint8Array(text.length);
    for (const { start, end } of this.highlight?.matches(text) ?? []) marked.fill(1, start, end);
    const margin = numbers ? `${String(number).padStart(NUMBER_WIDTH)} ` : '';
    const rows = rowsOf(text, {
      width: Math.max(1, this.#terminal.columns - margin.length),
      colours,
      shift: chop || this.shift > 0 ? this.shift : undefined,
      isMarked: (offset) => marked[offset] === 1,
    });
    return rows.map((row) => margin + row);
  }
}
