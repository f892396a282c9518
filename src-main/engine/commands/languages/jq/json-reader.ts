import { BYTES_PER_WORK, JSON_DEPTH } from '#engine/limits.ts';
import { type Bytes, decodeUtf8 } from '#engine/text/bytes.ts';
import type { Json, JsonObject, Spend } from './json.ts';

export class JsonError extends Error {}

const TOKEN_WORK = 0.7;
const LITERAL = /[^ \t\r\n"[\]{}:,]+/y;
const PLAIN_STRING = /[ !#-[\]-~]*"/y;
const NUMBER = /^[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?$/;
const WORDS = new Map<string, Json>(Object.entries({ true: true, false: false, null: null, nan: NaN, NaN: NaN }));

/** The text between quotes with its escapes decoded, or undefined if one is wrong. */
export function unquote(inside: string): string | undefined {
  try {
    return (JSON.parse(`"${inside}"`) as string).toWellFormed();
  } catch {
    return undefined;
  }
}

function closingQuote(line: Bytes, from: number): number {
  for (let at = from; at < line.length; at += line[at] === '\\' ? 2 : 1) if (line[at] === '"') return at;
  return -1;
}

/** Reads a stream of JSON values a line at a time, and finds fault where and as jq does. */
export class JsonReader {
  readonly #spend: Spend;
  readonly #emit: (value: Json) => void;
  /** The containers that are open, and above an object the key that waits for its value. */
  readonly #open: (Json[] | JsonObject | string)[] = [];
  /** A finished value that no comma or bracket has placed yet. */
  #pending: Json | undefined;
  #inString = false;
  #line: Bytes = '';
  #lineNumber = 1;
  #column = 0;
  #atEnd = false;

  constructor(spend: Spend, emit: (value: Json) => void) {
    this.#spend = spend;
    this.#emit = emit;
  }

  /** Takes one line with its newline. Only the last line of a file may lack one. Throws `JsonError`. */
  read(line: Bytes): void {
    this.#spend(1 + line.length / BYTES_PER_WORK);
    this.#line = line;
    this.#column = 0;
    this.#atEnd = false;
    if (this.#inString) this.#string();
    while (this.#column < line.length) this.#token(line.charAt(this.#column++));
    if (!line.endsWith('\n')) return;
    this.#lineNumber++;
    this.#line = '';
    this.#column = 0;
  }

  end(): void {
    this.#atEnd = true;
    if (this.#inString) throw this.#error('Unfinished string');
    if (this.#open.length > 0) throw this.#error('Unfinished JSON term');
  }

  #token(character: Bytes): void {
    if (character === ' ' || character === '\n' || character === '\t' || character === '\r') return;
    this.#spend(TOKEN_WORK);
    if (character === '"') this.#string();
    else if (character === ':') this.#colon();
    else if (character === ',') this.#comma();
    else if (character === '[' || character === '{') this.#begin(character === '[' ? [] : new Map());
    else if (character === ']') this.#closeArray();
    else if (character === '}') this.#closeObject();
    else this.#literal();
  }

  #string(): void {
    const start = this.#column;
    PLAIN_STRING.lastIndex = start;
    const isPlain = !this.#inString && PLAIN_STRING.test(this.#line);
    const end = isPlain ? PLAIN_STRING.lastIndex - 1 : closingQuote(this.#line, start);
    this.#column = end < 0 ? this.#line.length : end + 1;
    if (end < 0) this.#inString = true;
    else this.#value(isPlain ? this.#line.slice(start, end) : this.#decode(this.#line.slice(start, end)));
  }

  #decode(inside: Bytes): string {
    this.#spend(3 + inside.length / 8);
    if (this.#inString || /[\0-\x1f]/.test(inside)) {
      throw this.#error('Invalid string: control characters from U+0000 through U+001F must be escaped');
    }
    const text = unquote(decodeUtf8(inside));
    if (text === undefined) throw this.#error('Invalid escape');
    return text;
  }

  #literal(): void {
    LITERAL.lastIndex = this.#column - 1;
    const word = LITERAL.exec(this.#line)?.[0] ?? '';
    const end = LITERAL.lastIndex;
    // A word is judged once the character after it has been read.
    this.#atEnd = end === this.#line.length;
    this.#column = this.#atEnd ? end : end + 1;
    const value = NUMBER.test(word) ? Number(word) : WORDS.get(word);
    if (value === undefined) throw this.#error(/^[tfn]/.test(word) ? 'Invalid literal' : 'Invalid numeric literal');
    const isStray = this.#open.length === 0 && /[,:\]}]/.test(this.#line.charAt(end));
    if (!isStray) this.#value(value);
    this.#column = end;
  }

  #value(value: Json): void {
    if (this.#pending !== undefined) throw this.#error('Expected separator between values');
    if (this.#open.length === 0) this.#emit(value);
    else this.#pending = value;
  }

  #begin(container: Json[] | JsonObject): void {
    if (this.#pending !== undefined) throw this.#error('Expected separator between values');
    if (this.#open.length >= JSON_DEPTH) throw this.#error('Exceeds depth limit for parsing');
    this.#spend(2);
    this.#open.push(container);
  }

  #colon(): void {
    if (this.#pending === undefined) throw this.#error("Expected string key before ':'");
    if (!(this.#open.at(-1) instanceof Map)) throw this.#error("':' not as part of an object");
    if (typeof this.#pending !== 'string') throw this.#error('Object keys must be strings');
    this.#open.push(this.#pending);
    this.#pending = undefined;
  }

  #comma(): void {
    if (this.#pending === undefined) throw this.#error("Expected value before ','");
    this.#place(this.#pending);
  }

  #place(value: Json): void {
    const top = this.#open.at(-1);
    const owner = this.#open.at(-2);
    if (Array.isArray(top)) top.push(value);
    else if (typeof top === 'string' && owner instanceof Map) {
      owner.set(top, value);
      this.#open.pop();
    } else throw this.#error('Objects must consist of key:value pairs');
    this.#pending = undefined;
  }

  #closeArray(): void {
    const array = this.#open.at(-1);
    if (!Array.isArray(array)) throw this.#error("Unmatched ']'");
    if (this.#pending !== undefined) this.#place(this.#pending);
    else if (array.length > 0) throw this.#error('Expected another array element');
    this.#open.pop();
    this.#value(array);
  }

  #closeObject(): void {
    const hadValue = this.#pending !== undefined;
    if (hadValue && typeof this.#open.at(-1) !== 'string') throw this.#error('Objects must consist of key:value pairs');
    if (this.#pending !== undefined) this.#place(this.#pending);
    const object = this.#open.pop();
    if (!(object instanceof Map)) throw this.#error("Unmatched '}'");
    if (!hadValue && object.size > 0) throw this.#error('Expected another key-value pair');
    this.#value(object);
  }

  #error(reason: string): JsonError {
    const isPastLine = this.#line[this.#column - 1] === '\n';
    const place = isPastLine ? `${this.#lineNumber + 1}, column 0` : `${this.#lineNumber}, column ${this.#column}`;
    return new JsonError(`${reason}${this.#atEnd ? ' at EOF' : ''} at line ${place}`);
  }
}

/** Every value in a text. Throws `JsonError`. */
export function parseValues(spend: Spend, text: Bytes): Json[] {
  const values: Json[] = [];
  const reader = new JsonReader(spend, (value) => values.push(value));
  for (const [line] of text.matchAll(/[^\n]*\n|[^\n]+/g)) reader.read(line);
  reader.end();
  return values;
}

export function parseValue(spend: Spend, text: Bytes): Json {
  const [value, extra] = parseValues(spend, text);
  if (value === undefined) throw new JsonError('Expected JSON value');
  if (extra !== undefined) throw new JsonError('Unexpected extra JSON values');
  return value;
}
