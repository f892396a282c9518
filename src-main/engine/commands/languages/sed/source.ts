import { CommandError } from '../../../kernel/run.ts';
import type { Bytes } from '../../../text/bytes.ts';

/** The text of one -e or, with a `path`, of one -f. */
export interface Piece {
  text: Bytes;
  path?: Bytes;
}

/** A position in the whole script, which can say where an error is in the words of GNU sed. */
export class Source {
  readonly text: Bytes;
  at = 0;
  readonly #pieces: readonly Piece[];

  constructor(pieces: readonly Piece[]) {
    this.#pieces = pieces;
    this.text = pieces.map(({ text }) => text).join('\n');
  }

  /** The next character, or '' at the end. */
  peek(): Bytes {
    return this.text.charAt(this.at);
  }

  next(): Bytes {
    const char = this.peek();
    this.at += char.length;
    return char;
  }

  take(char: Bytes): boolean {
    return this.peek() === char && this.next() === char;
  }

  /** What a sticky expression matches here, or ''. */
  match(sticky: RegExp): Bytes {
    sticky.lastIndex = this.at;
    const found = sticky.exec(this.text)?.[0] ?? '';
    this.at += found.length;
    return found;
  }

  skipBlanks(): void {
    this.match(/[ \t]*/y);
  }

  number(): number | undefined {
    const digits = this.match(/\d+/y);
    return digits === '' ? undefined : Number(digits);
  }

  error(message: string, at = this.at): CommandError {
    let left = at;
    let expression = 0;
    for (const { text, path } of this.#pieces) {
      if (path === undefined) expression++;
      if (left <= text.length + 1) {
        const line = text.slice(0, Math.max(0, left - 1)).split('\n').length;
        const char = Math.min(left, text.length);
        const place = path === undefined ? `-e expression #${expression}, char ${char}` : `file ${path} line ${line}`;
        return new CommandError(`${place}: ${message}`);
      }
      left -= text.length + 1;
    }
    return new CommandError(message);
  }
}
