import type { Bytes } from '../text/bytes.ts';
import { matchAt } from '../text/bytes.ts';

export interface Token {
  /** `open` is a quote or comment that the text ends inside. */
  kind: 'word' | 'name' | 'string' | 'number' | 'symbol' | 'open';
  text: Bytes;
  at: number;
}

const WORD = /[A-Za-z_\x80-\xff][\w$\x80-\xff]*/y;
const NUMBER = /(\d+\.?\d*|\.\d+)(e[-+]?\d+)?/iy;
const DOLLARS = /\$\w*\$/y;

/** The offset after the closing quote, or -1. */
function quoteEnd(text: Bytes, open: number, escapes: boolean): number {
  for (let at = open + 1; at < text.length; at++) {
    if (escapes && text[at] === '\\') at++;
    else if (text[at] === text[open] && text[++at] !== text[open]) return at;
  }
  return -1;
}

function after(text: Bytes, closer: Bytes, from: number): number {
  const at = text.indexOf(closer, from);
  return at < 0 ? -1 : at + closer.length;
}

function scan(text: Bytes, at: number): [Token['kind'] | 'blank', number] {
  const char = text.charAt(at);
  if (char <= ' ') return ['blank', at + 1];
  if (text.startsWith('--', at)) return ['blank', text.includes('\n', at) ? after(text, '\n', at) : text.length];
  if (text.startsWith('/*', at)) return ['blank', after(text, '*/', at + 2)];
  if (char === "'" || char === '"') return [char === '"' ? 'name' : 'string', quoteEnd(text, at, false)];
  if ((char === 'e' || char === 'E') && text[at + 1] === "'") return ['string', quoteEnd(text, at + 1, true)];
  const dollars = matchAt(DOLLARS, text, at);
  if (dollars) return ['string', after(text, dollars, at + dollars.length)];
  const word = matchAt(WORD, text, at);
  if (word) return ['word', at + word.length];
  const number = matchAt(NUMBER, text, at);
  return number ? ['number', at + number.length] : ['symbol', at + 1];
}

/** Everything but white space and comments. A symbol is one character. */
export function* tokensOf(text: Bytes): Generator<Token> {
  for (let at = 0; at < text.length; ) {
    const [kind, end] = scan(text, at);
    if (end < 0) return yield { kind: 'open', text: text.slice(at), at };
    if (kind !== 'blank') yield { kind, text: text.slice(at, end), at };
    at = end;
  }
}

/** Cuts at each semicolon, which stays with its statement. `rest` is what is not finished yet, or ''. */
export function splitStatements(text: Bytes): { statements: Bytes[]; rest: Bytes } {
  const statements: Bytes[] = [];
  let start: number | undefined;
  let depth = 0;
  for (const token of tokensOf(text)) {
    if (token.text === '(') depth++;
    if (token.text === ')' && depth > 0) depth--;
    if (token.text !== ';' || depth > 0) start ??= token.at;
    else if (start !== undefined) {
      statements.push(text.slice(start, token.at + 1));
      start = undefined;
    }
  }
  return { statements, rest: start === undefined ? '' : text.slice(start) };
}
