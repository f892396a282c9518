import stringWidth from 'string-width';
import { graphemes } from './text.ts';

/** A line being edited, as it is shown. The prompt may hold colour codes. */
export interface View {
  prompt: string;
  text: string;
  cursor: number;
}

export interface Row {
  text: string;
  width: number;
  /** It continues the row above, so the terminal must wrap into it by itself for a copy to stay one line. */
  wrapped: boolean;
}

export interface Layout {
  rows: Row[];
  cursorRow: number;
  /** What the cursor's row holds to the left of it. */
  beforeCursor: string;
}

const ESCAPE_SEQUENCE = /(\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07]*\x07)/;
const TAB_STOP = 8;

function promptCells(prompt: string): string[] {
  return prompt.split(ESCAPE_SEQUENCE).flatMap((part, index) => (index % 2 === 1 ? [part] : graphemes(part)));
}

/** Works out where a terminal of this width puts each character. */
export function layOut({ prompt, text, cursor }: View, columns: number): Layout {
  let row: Row = { text: '', width: 0, wrapped: false };
  const rows = [row];

  function startRow(wrapped: boolean): void {
    row = { text: '', width: 0, wrapped };
    rows.push(row);
  }

  function makeRoom(cell: string): number {
    const width = cell === '\t' ? 1 : stringWidth(cell);
    if (row.width + width > columns) startRow(true);
    return width;
  }

  function place(cell: string): void {
    const width = makeRoom(cell);
    if (cell === '\n') {
      startRow(false);
    } else if (cell === '\t') {
      const spaces = Math.min(TAB_STOP - (row.width % TAB_STOP), columns - row.width);
      row.text += ' '.repeat(spaces);
      row.width += spaces;
    } else {
      row.text += cell;
      row.width += width;
    }
  }

  const after = graphemes(text.slice(cursor));
  promptCells(prompt).forEach(place);
  graphemes(text.slice(0, cursor)).forEach(place);
  makeRoom(after[0] ?? ' ');
  const position = { cursorRow: rows.length - 1, beforeCursor: row.text };
  after.forEach(place);
  return { rows, ...position };
}
