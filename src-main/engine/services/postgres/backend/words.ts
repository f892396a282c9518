import type { RelationName } from '../../../sql/model.ts';
import { syntaxError } from '../../../sql/parse.ts';
import { type Token, tokensOf } from '../../../sql/tokens.ts';
import { type Bytes, lowerCase } from '../../../text/bytes.ts';

/** Reads the administrative statements, which the SQL parser does not know, a word at a time. */
export class Words {
  readonly text: Bytes;
  readonly #tokens: Token[];
  #at = 0;

  constructor(text: Bytes) {
    this.text = text;
    this.#tokens = [...tokensOf(text)];
  }

  /** The next token in lower case, or '' at the end. */
  get next(): string {
    const text = this.#tokens[this.#at]?.text ?? '';
    return text === ';' ? '' : lowerCase(text);
  }

  /** The text from the next token on. */
  get rest(): Bytes {
    return this.text.slice(this.#tokens[this.#at]?.at ?? this.text.length);
  }

  /** Takes the first of these phrases that comes next. */
  take(...phrases: string[]): string | undefined {
    const found = phrases.find((phrase) =>
      phrase.split(' ').every((word, index) => lowerCase(this.#tokens[this.#at + index]?.text ?? '') === word),
    );
    this.#at += found?.split(' ').length ?? 0;
    return found;
  }

  need(...phrases: string[]): string {
    return this.take(...phrases) ?? this.fail();
  }

  name(): Bytes {
    const token = this.#tokens[this.#at];
    if (token?.kind !== 'word' && token?.kind !== 'name') this.fail();
    this.#at++;
    return token.kind === 'word' ? lowerCase(token.text) : token.text.slice(1, -1).replaceAll('""', '"');
  }

  relation(): RelationName {
    const name = this.name();
    return this.take('.') ? { schema: name, name: this.name() } : { name };
  }

  /** A quoted text, a number or a word. */
  value(): Bytes {
    const sign = this.take('-') ?? '';
    const token = this.#tokens[this.#at];
    if (token?.kind !== 'number' && !token?.text.startsWith("'")) return this.name();
    if (token.kind === 'open') this.fail();
    this.#at++;
    return token.kind === 'number' ? sign + token.text : token.text.slice(1, -1).replaceAll("''", "'");
  }

  list<Item>(read: () => Item): Item[] {
    const items = [read()];
    while (this.take(',')) items.push(read());
    return items;
  }

  end(): void {
    if (this.next !== '') this.fail();
  }

  fail(): never {
    throw syntaxError(this.#tokens[this.#at], this.text.length);
  }
}
