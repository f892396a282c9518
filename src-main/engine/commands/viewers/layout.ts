import stringWidth from 'string-width';
import { type Bytes, decodeUtf8 } from '../../text/bytes.ts';
import { inverse } from './screen.ts';

const TAB = 8;
const COLOUR = /\x1b\[[\d;]*[mK]/;
const UTF8 = /[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}/;
const C1_CONTROL = /^\xc2[\x80-\x9f]/;
const PLAIN_TOKEN = new RegExp(`${UTF8.source}|.`, 'gs');
const COLOURED_TOKEN = new RegExp(`${COLOUR.source}|${PLAIN_TOKEN.source}`, 'gs');

export interface Style {
  width: number;
  /** Colour codes go through to the terminal. Every other control character is always made visible. */
  colours: boolean;
  /** Set to cut the line to one row that starts at this column. */
  shift?: number;
  isMarked?(offset: number): boolean;
}

function glyphOf(token: Bytes, column: number): { text: Bytes; width: number } {
  const code = token.charCodeAt(0);
  if (code >= 32 && code < 127) return { text: token, width: 1 };
  if (token === '\t') return { text: ' '.repeat(TAB - (column % TAB)), width: TAB - (column % TAB) };
  if (token.length > 1 && !C1_CONTROL.test(token)) return { text: token, width: stringWidth(decodeUtf8(token)) };
  const caret = code === 27 ? 'ESC' : `^${String.fromCharCode(code ^ 0x40)}`;
  const name =
    code < 128
      ? caret
      : `<${token
          .charCodeAt(token.length - 1)
          .toString(16)
          .toUpperCase()}>`;
  return { text: inverse(name), width: name.length };
}

/** The rows of the screen that one line takes. */
export function rowsOf(line: Bytes, { width, colours, shift, isMarked }: Style): Bytes[] {
  const rows: Bytes[] = [];
  let row = '';
  let colour = '';
  let column = 0;
  const finished = (): Bytes => (row.includes('\x1b') ? `${row}\x1b[m` : row);
  for (const { 0: token, index } of line.replace(/\r$/, '').matchAll(colours ? COLOURED_TOKEN : PLAIN_TOKEN)) {
    if (COLOUR.test(token)) {
      if (token.endsWith('m')) colour = token;
      row += token;
      continue;
    }
    const glyph = glyphOf(token, column);
    if (column + glyph.width > width + (shift ?? 0)) {
      if (shift !== undefined) break;
      rows.push(finished());
      row = colour;
      column = 0;
    }
    if (column >= (shift ?? 0)) row += isMarked?.(index) ? inverse(glyph.text) : glyph.text;
    column += glyph.width;
  }
  return [...rows, finished()];
}

/** Text made safe to show, and cut to one row. */
export const clipped = (text: Bytes, width: number): Bytes =>
  rowsOf(text, { width, colours: false, shift: 0 }).join('');
