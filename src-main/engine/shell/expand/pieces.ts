import { LimitError } from '../../errors.ts';
import { EXPANDED_WORDS } from '../../limits.ts';
import type { Bytes } from '../../text/bytes.ts';
import { escapeGlob } from '../../text/glob.ts';

/**
 * A stretch of an expanded word. `quoted` text is final, `bare` text may hold wildcards, and `loose` text came from an
 * unquoted expansion, so it is also split. A `gap` parts the items of `$@`, and is its text where no words are made.
 */
export interface Piece {
  kind: 'quoted' | 'bare' | 'loose' | 'gap';
  text: Bytes;
}

export function refuseIfTooMany(words: number): void {
  if (words > EXPANDED_WORDS)
    throw new LimitError(`this expands to more than ${EXPANDED_WORDS} words (the word limit)`);
}

export function textOfPieces(pieces: readonly Piece[]): Bytes {
  let text = '';
  for (const piece of pieces) text += piece.text;
  return text;
}

/** The text as a pattern, in which whatever was quoted stands for itself. */
export function patternOfPieces(pieces: readonly Piece[], protect = escapeGlob): Bytes {
  let pattern = '';
  for (const { kind, text } of pieces) pattern += kind === 'quoted' ? protect(text) : text;
  return pattern;
}

export const isIfsSpace = (char: Bytes): boolean => char === ' ' || char === '\t' || char === '\n';

/** Word splitting. White space in IFS only parts words, while any other of its characters ends one, even if empty. */
export function splitFields(pieces: readonly Piece[], ifs: Bytes): Piece[][] {
  const fields: Piece[][] = [];
  let field: Piece[] = [];
  let endedBySpace = false;
  const add = (piece: Piece): void => {
    if (piece.text !== '' || piece.kind === 'quoted') field.push(piece);
  };
  const end = (bySpace: boolean): void => {
    const hasText = field.length > 0;
    if (hasText || !(bySpace || endedBySpace)) refuseIfTooMany(fields.push(field));
    endedBySpace = bySpace && (hasText || endedBySpace);
    field = [];
  };
  for (const piece of pieces) {
    const { kind, text } = piece;
    if (kind === 'gap') end(true);
    else if (kind !== 'loose') add(piece);
    else {
      let start = 0;
      for (let at = 0; at < text.length; at++) {
        if (!ifs.includes(text.charAt(at))) continue;
        add({ kind, text: text.slice(start, at) });
        end(isIfsSpace(text.charAt(at)));
        start = at + 1;
      }
      add({ kind, text: text.slice(start) });
    }
  }
  end(true);
  return fields;
}
