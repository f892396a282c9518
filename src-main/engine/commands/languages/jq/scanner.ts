import { wordsOf } from '#engine/text/bytes.ts';
import { CompileError } from './errors.ts';
import { unquote } from './json-reader.ts';

export interface Token {
  /** As jq's messages name it. A keyword or a piece of punctuation is its own kind. */
  kind: 'IDENT' | 'FIELD' | 'LITERAL' | 'FORMAT' | 'QQSTRING_START' | 'INVALID_CHARACTER' | '$end' | (string & {});
  text: string;
  at: number;
}

export const KEYWORDS = wordsOf(
  'as def if then elif else end and or reduce foreach try catch label break import include',
);

const BLANK = /[ \t\r\n]+|#[^\n]*/y;
const STRING_PIECE = /[^"\\]+|\\u[\da-fA-F]{4}(?:\\u[\da-fA-F]{4})?|\\[^(]/y;
const RULES: readonly [pattern: RegExp, kind?: Token['kind']][] = [
  [/[A-Za-z_]\w*/y, 'IDENT'],
  [/\.[A-Za-z_]\w*/y, 'FIELD'],
  [/(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?/y, 'LITERAL'],
  [/@\w+/y, 'FORMAT'],
  [/"/y, 'QQSTRING_START'],
  [/\?\/\/|\/\/=?|\.\.|[-+*/%|<>=!]=|[-+*/%|<>=.?;,:$()[\]{}]/y],
  [/[\s\S]/y, 'INVALID_CHARACTER'],
];

const shown = (kind: Token['kind']): string => (kind.length === 1 ? `'${kind}'` : kind);

/** Reads tokens on demand, since the inside of a string has rules of its own. */
export class Scanner {
  readonly #source: string;
  #position = 0;
  #ahead: Token | undefined;
  #previousAt = 0;

  constructor(source: string) {
    this.#source = source;
  }

  peek(): Token {
    this.#ahead ??= this.#scan();
    return this.#ahead;
  }

  at(...kinds: Token['kind'][]): boolean {
    return kinds.includes(this.peek().kind);
  }

  take(): Token {
    const token = this.peek();
    this.#ahead = undefined;
    this.#previousAt = token.at;
    return token;
  }

  accept(...kinds: Token['kind'][]): Token | undefined {
    return this.at(...kinds) ? this.take() : undefined;
  }

  /** `mention` says whether jq's message names the token that it wanted. */
  expect(kind: Token['kind'], mention = false): Token {
    if (this.at(kind)) return this.take();
    throw this.unexpected(mention ? shown(kind) : undefined);
  }

  unexpected(wanted?: string): CompileError {
    const { kind, at } = this.peek();
    const expecting = wanted ? `, expecting ${wanted}` : '';
    return new CompileError(`syntax error, unexpected ${shown(kind)}${expecting} (Unix shell quoting issues?)`, at);
  }

  lineOf(at: number): number {
    return this.#source.slice(0, at).split('\n').length;
  }

  /** Inside a string: the text up to the closing quote or the next `\(`, which is passed too. */
  stringText(): { text: string; closed: boolean } {
    const start = this.#position;
    while (this.#match(STRING_PIECE));
    const typed = this.#source.slice(start, this.#position);
    const text = unquote(typed.replace(/[\0-\x1f]/g, (control) => JSON.stringify(control).slice(1, -1)));
    if (text === undefined) throw new CompileError(`Invalid escape (while parsing '"${typed}"')`, start);
    const end = this.#match(/"|\\\(/y);
    if (end) return { text, closed: end === '"' };
    if (typed !== '') this.#previousAt = start;
    throw this.unexpected('QQSTRING_TEXT or QQSTRING_INTERP_START or QQSTRING_END');
  }

  #match(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.#position;
    const text = pattern.exec(this.#source)?.[0];
    this.#position += text?.length ?? 0;
    return text;
  }

  #scan(): Token {
    while (this.#match(BLANK));
    const at = this.#position;
    for (const [pattern, kind] of RULES) {
      const text = this.#match(pattern);
      if (text) return { kind: kind === undefined || KEYWORDS.includes(text) ? text : kind, text, at };
    }
    return { kind: '$end', text: '', at: this.#previousAt };
  }
}
