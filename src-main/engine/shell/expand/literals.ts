import { type Bytes, encodeUtf8 } from '../../text/bytes.ts';
import type { Shell } from '../shell.ts';
import type { Piece } from './pieces.ts';

/** A tilde counts at the start of a word, and in an assignment also after a colon or the equals sign. */
export type Tildes = 'word' | 'assignment';

interface Place {
  tildes: Tildes | undefined;
  first: boolean;
  last: boolean;
}

const ESCAPE_OR_TILDE = /\\(.)|~([\w.+-]*)/gs;
const ANSI_ESCAPE = /\\(?:([0-7]{1,3})|x([\da-fA-F]{1,2})|u([\da-fA-F]{1,4})|U([\da-fA-F]{1,8})|c(.)|(.))/gs;
const ANSI_LETTERS = 'abeEfnrtv\\\'"?';
const ANSI_VALUES = '\x07\b\x1b\x1b\f\n\r\t\v\\\'"?';

/** The text of `$'…'`, which ends at a zero byte. */
export function ansiText(body: Bytes): Bytes {
  const decode = (whole: Bytes, ...[octal, hex, short, long, control, letter]: (Bytes | undefined)[]): Bytes => {
    if (letter !== undefined) return ANSI_VALUES[ANSI_LETTERS.indexOf(letter)] ?? whole;
    if (control !== undefined) return String.fromCharCode(control.charCodeAt(0) & 0x1f);
    const code = octal ? Number.parseInt(octal, 8) : Number.parseInt(hex ?? short ?? long ?? '', 16);
    if (octal || hex) return String.fromCharCode(code & 0xff);
    return code > 0x10ffff ? whole : encodeUtf8(String.fromCodePoint(code));
  };
  return body.replace(ANSI_ESCAPE, decode).split('\0', 1).join('');
}

export function homeOf({ variables, proc, directory }: Shell, user: Bytes): Bytes | undefined {
  if (user === '+') return directory;
  if (user === '-') return variables.text('OLDPWD');
  return user === ''
    ? (variables.text('HOME') ?? proc.accounts.user(proc.process.uid)?.home)
    : proc.accounts.user(user)?.home;
}

function isTildePrefix(text: Bytes, start: number, end: number, { tildes, first, last }: Place): boolean {
  const inAssignment = tildes === 'assignment';
  const opens = start === 0 ? first : inAssignment && (text[start - 1] === ':' || text.indexOf('=') === start - 1);
  const closes = end === text.length ? last : text[end] === '/' || (inAssignment && text[end] === ':');
  return tildes !== undefined && opens && closes;
}

/** Adds unquoted source text, with its backslashes and tildes worked out. */
export function addLiteral(shell: Shell, text: Bytes, pieces: Piece[], place?: Place): void {
  let done = 0;
  const matches = text.includes('\\') || text.includes('~') ? text.matchAll(ESCAPE_OR_TILDE) : [];
  for (const { 0: whole, 1: escaped, 2: user = '', index } of matches) {
    const isTilde = escaped === undefined && place && isTildePrefix(text, index, index + whole.length, place);
    const value = isTilde ? homeOf(shell, user) : escaped;
    if (value === undefined) continue;
    pieces.push({ kind: 'bare', text: text.slice(done, index) });
    if (escaped !== '\n') pieces.push({ kind: 'quoted', text: value });
    done = index + whole.length;
  }
  pieces.push({ kind: 'bare', text: text.slice(done) });
}
