import { NotSimulated } from '#engine/errors.ts';
import type { CommandError } from '#engine/kernel/run.ts';
import { type Bytes, wordsOf } from '#engine/text/bytes.ts';
import { matchAt } from '../../../text/bytes.ts';
import { BUILTINS } from './builtins.ts';
import { bracketEnd, unescapeString } from './escapes.ts';
import { syntaxError } from './syntax.ts';

export interface Token {
  /** A keyword or a piece of punctuation is its own kind. */
  kind: 'number' | 'string' | 'regex' | 'name' | 'callee' | 'builtin' | 'eof' | (string & {});
  text: Bytes;
  line: number;
}

const KEYWORDS = new Set(
  wordsOf(`BEGIN END function if else while for do break continue next nextfile exit return delete in getline print
    printf switch case default`),
);
const NOT_SIMULATED = new Set(wordsOf('BEGINFILE ENDFILE |& @'));
/** After one of these a slash divides; anywhere else it opens a regular expression. */
const ENDS_OPERAND = new Set(wordsOf('number string regex name builtin ) ] ++ --'));

const BLANK = /(?:[ \t\r]+|\\\r?\n|#[^\n]*)/y;
const NUMBER = /(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?/y;
const WORD = /[A-Za-z_]\w*/y;
const PUNCTUATION = /\*\*=?|&&|\|[|&]|\+\+|--|>>|!~|[-+*/%^<>=!]=|[\s\S]/y;

/** The string or regular expression that opens at `start`, with its delimiters. */
function quotedAt(source: Bytes, start: number, line: number): Bytes {
  const quote = source[start];
  let at = start + 1;
  for (; at < source.length && source[at] !== '\n'; at++) {
    if (source[at] === quote) return source.slice(start, at + 1);
    if (source[at] === '\\') at++;
    else if (quote === '/' && source[at] === '[') at = bracketEnd(source, at) ?? source.length;
  }
  const what = quote === '"' ? 'string constant' : 'regular expression';
  throw syntaxError(line, `runaway ${what} ${source.slice(start, Math.min(at, start + 11))} ...`);
}

function kindOfWord(word: Bytes, following: Bytes | undefined): Token['kind'] {
  if (KEYWORDS.has(word) || NOT_SIMULATED.has(word)) return word;
  if (BUILTINS.has(word)) return 'builtin';
  return following === '(' ? 'callee' : 'name';
}

function tokenAt(source: Bytes, at: number, line: number, previous: Token | undefined): [Token, typed: Bytes] {
  if (source[at] === '"' || (source[at] === '/' && !ENDS_OPERAND.has(previous?.kind ?? ''))) {
    const typed = quotedAt(source, at, line);
    const inside = typed.slice(1, -1);
    if (source[at] === '/') return [{ kind: 'regex', text: inside, line }, typed];
    return [{ kind: 'string', text: unescapeString(inside), line }, typed];
  }
  const number = matchAt(NUMBER, source, at);
  if (number) return [{ kind: 'number', text: number, line }, number];
  const word = matchAt(WORD, source, at);
  if (word) return [{ kind: kindOfWord(word, source[at + word.length]), text: word, line }, word];
  const text = matchAt(PUNCTUATION, source, at) ?? '';
  return [{ kind: text.replace('**', '^'), text, line }, text];
}

/** A program's tokens, and the parser's position among them. */
export class Tokens {
  readonly #tokens: Token[] = [];
  readonly #end: Token;
  #position = 0;

  constructor(source: Bytes) {
    let line = 1;
    for (let at = 0; at < source.length; ) {
      const blank = matchAt(BLANK, source, at);
      const [token, typed] = blank ? [undefined, blank] : tokenAt(source, at, line, this.#tokens.at(-1));
      if (token && NOT_SIMULATED.has(token.kind)) throw new NotSimulated(`gawk's ${typed}`);
      if (token) this.#tokens.push(token);
      line += typed.split('\n').length - 1;
      at += typed.length;
    }
    this.#tokens.push({ kind: '\n', text: '\n', line });
    this.#end = { kind: 'eof', text: 'end of file', line: line + 1 };
  }

  peek(ahead = 0): Token {
    return this.#tokens[this.#position + ahead] ?? this.#end;
  }

  at(...kinds: Token['kind'][]): boolean {
    return kinds.includes(this.peek().kind);
  }

  take(): Token {
    const token = this.peek();
    this.#position++;
    return token;
  }

  accept(...kinds: Token['kind'][]): Token | undefined {
    return this.at(...kinds) ? this.take() : undefined;
  }

  expect(...kinds: Token['kind'][]): Token {
    if (this.at(...kinds)) return this.take();
    const [wanted] = kinds;
    const isUnclosed = (wanted === '}' || wanted === ')') && this.at('eof', '\n', ';', '}');
    throw isUnclosed ? syntaxError(this.peek().line, `missing ${wanted} near ${this.#shown()}`) : this.unexpected();
  }

  skip(...kinds: Token['kind'][]): void {
    while (this.at(...kinds)) this.take();
  }

  unexpected(): CommandError {
    return syntaxError(this.peek().line, `syntax error at or near ${this.#shown()}`);
  }

  #shown(): Bytes {
    return this.at('\n') ? 'end of line' : this.peek().text;
  }
}
