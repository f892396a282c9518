import stringWidth from 'string-width';
import { layOut, type Row, type View } from './layout.ts';
import { graphemeBefore } from './text.ts';

export interface Size {
  columns: number;
  rows: number;
}

const ERASE_BELOW = '\x1b[J';
const ERASE_RIGHT = '\x1b[K';
/** After each of these the cursor is in the first column. The last one leaves a full-screen program. */
const ROW_STARTS = ['\n', '\r', '\x1b[H', '\x1bc', '\x1b[?1049l'];

const up = (rows: number): string => (rows > 0 ? `\x1b[${rows}A` : '');

function paint(row: Row, index: number): string {
  if (index === 0) return row.text;
  // A terminal wraps only when it is given one more character.
  return row.wrapped ? row.text || ' ' : `\r\n${row.text}`;
}

/** Keeps the line being edited at the bottom of a terminal, below whatever is printed. */
export class Screen {
  readonly #write: (data: string) => void;
  #size: Size;
  #view: View | null = null;
  /** How many rows of the view are above the cursor; null when none is on the screen. */
  #rowsAbove: number | null = null;
  #concealed = false;
  #midRow = false;
  /** Type-ahead that was echoed since the last output. */
  #echoed = '';

  constructor(write: (data: string) => void, size: Size) {
    this.#write = write;
    this.#size = size;
  }

  get columns(): number {
    return this.#size.columns;
  }

  show(view: View | null): void {
    this.#view = view;
    this.#write(this.#erase() + this.#draw());
  }

  print(text: string): void {
    this.#write(this.#erase() + this.#advance(text) + this.#draw());
  }

  /** Leaves a view in the scrollback for good, followed by `suffix`. */
  commit({ prompt, text }: View, suffix: string): void {
    this.#view = null;
    this.#write(this.#erase() + this.#freshRow() + this.#advance(`${prompt}${text}${suffix}\n`));
  }

  echo(text: string): void {
    const echoed = this.#echoed + text;
    this.#write(text.replaceAll('\n', '\r\n'));
    if (echoed.includes('\n')) this.#midRow = false;
    this.#echoed = echoed.slice(echoed.lastIndexOf('\n') + 1);
  }

  unecho(): void {
    const last = graphemeBefore(this.#echoed, this.#echoed.length);
    this.#echoed = this.#echoed.slice(0, this.#echoed.length - last.length);
    this.#write('\b'.repeat(stringWidth(last)) + ERASE_RIGHT);
  }

  clear(): void {
    this.#rowsAbove = null;
    this.print('\x1b[H\x1b[2J');
  }

  conceal(): void {
    this.#concealed = true;
    this.#write(this.#erase());
  }

  resize(size: Size): void {
    this.#size = size;
    this.#concealed = false;
    // A view that is still on the screen has been re-wrapped by the terminal.
    if (this.#view && this.#rowsAbove !== null) this.#rowsAbove = layOut(this.#view, size.columns).cursorRow;
    this.show(this.#view);
  }

  #advance(text: string): string {
    const rowStart = Math.max(...ROW_STARTS.map((mark) => text.lastIndexOf(mark)));
    const wasMidRow = rowStart === -1 && (this.#midRow || this.#echoed !== '');
    this.#midRow = wasMidRow || stringWidth(text.slice(Math.max(0, rowStart))) > 0;
    this.#echoed = '';
    return text.replaceAll('\n', '\r\n');
  }

  /** Echoed type-ahead is about to appear again after the prompt, so a row that holds nothing else is reused. */
  #freshRow(): string {
    const keepRow = this.#midRow || stringWidth(this.#echoed) > this.columns;
    this.#midRow = false;
    this.#echoed = '';
    return keepRow ? '\r\n' : `\r${ERASE_RIGHT}`;
  }

  #erase(): string {
    const rowsAbove = this.#rowsAbove;
    this.#rowsAbove = null;
    return rowsAbove === null ? '' : `${up(rowsAbove)}\r${ERASE_BELOW}`;
  }

  #draw(): string {
    if (!this.#view || this.#concealed) return '';
    const { rows, cursorRow, beforeCursor } = layOut(this.#view, this.columns);
    // Rows that scroll off the top cannot be redrawn, so a tall block shows only the part around the cursor.
    const first = Math.max(0, cursorRow - this.#size.rows + 1);
    const shown = rows.slice(first, first + this.#size.rows);
    this.#rowsAbove = cursorRow - first;
    // Writing the row again places the cursor even where the terminal measures a character differently.
    const placeCursor = `${up(shown.length - 1 - this.#rowsAbove)}\r${beforeCursor}`;
    return this.#freshRow() + shown.map(paint).join('') + placeCursor;
  }
}
