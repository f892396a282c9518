import { wordsOf } from '#engine/text/bytes.ts';
import type { Nesting } from '../nesting.ts';
import { constant, type Expression, isPlace, type Place } from './syntax.ts';
import type { Tokens } from './tokens.ts';

const ASSIGNMENTS = wordsOf('= += -= *= /= %= ^=');
const COMPARISONS = wordsOf('< <= == != >= >');
const STARTS_OPERAND = wordsOf('number string regex name callee builtin $ ( ! ++ --');

const truthOf = (test: Expression): Expression => ({ kind: 'conditional', test, yes: constant(1), no: constant(0) });

/** One method for each level of precedence, loosest first. */
export class ExpressionParser {
  readonly #tokens: Tokens;
  readonly #nesting: Nesting;
  /** Among the arguments of print, `>` redirects. */
  #inPrint = false;

  constructor(tokens: Tokens, nesting: Nesting) {
    this.#tokens = tokens;
    this.#nesting = nesting;
  }

  expression(): Expression {
    return this.#nesting.within(() => this.#conditional());
  }

  list(inPrint: boolean): Expression[] {
    const outer = this.#inPrint;
    this.#inPrint = inPrint;
    const items = [this.expression()];
    while (this.#tokens.accept(',')) {
      this.#tokens.skip('\n');
      items.push(this.expression());
    }
    this.#inPrint = outer;
    return items;
  }

  /** A name, with any subscripts. */
  namedPlace(): Place {
    let place: Place = { kind: 'variable', name: this.#tokens.expect('name').text };
    while (this.#tokens.accept('[')) {
      place = { kind: 'element', array: place, subscripts: this.list(false) };
      this.#tokens.expect(']');
    }
    return place;
  }

  #conditional(): Expression {
    const test = this.#or();
    if (!this.#tokens.accept('?')) return test;
    this.#tokens.skip('\n');
    const yes = this.expression();
    this.#tokens.skip('\n');
    this.#tokens.expect(':');
    this.#tokens.skip('\n');
    return { kind: 'conditional', test, yes, no: this.expression() };
  }

  #or(): Expression {
    let test = this.#and();
    while (this.#tokens.accept('||')) {
      this.#tokens.skip('\n');
      test = { kind: 'conditional', test, yes: constant(1), no: truthOf(this.#and()) };
    }
    return test;
  }

  #and(): Expression {
    let test = this.#match();
    while (this.#tokens.accept('&&')) {
      this.#tokens.skip('\n');
      test = { kind: 'conditional', test, yes: truthOf(this.#match()), no: constant(0) };
    }
    return test;
  }

  #match(): Expression {
    let subject = this.#comparison();
    while (this.#tokens.at('~', '!~', 'in')) {
      const { kind } = this.#tokens.take();
      if (kind !== 'in') subject = { kind: 'match', negated: kind === '!~', subject, pattern: this.#comparison() };
      else {
        const subscripts = subject.kind === 'group' ? subject.items : [subject];
        subject = this.#comparison({ kind: 'in', subscripts, array: this.namedPlace() });
      }
    }
    return subject;
  }

  #comparison(first = this.#concatenation()): Expression {
    let left = first;
    while (this.#tokens.at(...COMPARISONS) && !(this.#inPrint && this.#tokens.at('>'))) {
      left = { kind: 'binary', operator: this.#tokens.take().kind, left, right: this.#concatenation() };
    }
    return left;
  }

  #concatenation(): Expression {
    const first = this.#sum();
    const parts = [first];
    while (this.#tokens.at(...STARTS_OPERAND)) parts.push(this.#sum());
    const name: Expression = parts.length > 1 ? { kind: 'concatenation', parts } : first;
    if (!this.#tokens.at('|') || this.#tokens.peek(1).kind !== 'getline') return name;
    this.#tokens.take();
    this.#tokens.take();
    return { kind: 'getline', into: this.#optionalPlace(), from: { kind: 'command', name } };
  }

  #sum(): Expression {
    let left = this.#product();
    while (this.#tokens.at('+', '-')) {
      left = { kind: 'binary', operator: this.#tokens.take().kind, left, right: this.#product() };
    }
    return left;
  }

  #product(): Expression {
    let left = this.#unary();
    while (this.#tokens.at('*', '/', '%')) {
      left = { kind: 'binary', operator: this.#tokens.take().kind, left, right: this.#unary() };
    }
    return left;
  }

  #unary(): Expression {
    const sign = this.#tokens.accept('!', '-', '+');
    if (sign) return { kind: 'unary', operator: sign.kind, operand: this.#nesting.within(() => this.#unary()) };
    const left = this.#update();
    if (!this.#tokens.accept('^')) return left;
    return { kind: 'binary', operator: '^', left, right: this.#nesting.within(() => this.#unary()) };
  }

  /** An assignment binds tightly on its left, so `a && b = 1` assigns to b. */
  #update(): Expression {
    const place = this.#primary();
    if (!isPlace(place)) return place;
    if (this.#tokens.at('++', '--'))
      return { kind: 'postfix', step: this.#tokens.take().kind === '++' ? 1 : -1, place };
    const operator = this.#tokens.accept(...ASSIGNMENTS)?.kind.slice(0, -1);
    if (operator === undefined) return place;
    this.#tokens.skip('\n');
    return { kind: 'assignment', operator, place, value: this.expression() };
  }

  #place(): Place {
    if (!this.#tokens.accept('$')) return this.namedPlace();
    const index = this.#nesting.within(() => (this.#tokens.at('-', '+', '!') ? this.#unary() : this.#primary()));
    return { kind: 'field', index };
  }

  #optionalPlace(): Place | undefined {
    return this.#tokens.at('name', '$') ? this.#place() : undefined;
  }

  #primary(): Expression {
    if (this.#tokens.at('name', '$')) return this.#place();
    const { kind, text, line } = this.#tokens.expect(...STARTS_OPERAND, 'getline');
    switch (kind) {
      case 'number':
        return constant(Number(text));
      case 'string':
        return constant(text);
      case 'regex':
        return { kind: 'regex', source: text, line };
      case '++':
      case '--':
        return { kind: 'assignment', operator: kind.slice(1), place: this.#place(), value: constant(1) };
      case 'callee':
        return { kind: 'call', name: text, args: this.#arguments(), line };
      case 'builtin':
        return {
          kind: 'builtin',
          name: text,
          args: text === 'length' && !this.#tokens.at('(') ? [] : this.#arguments(),
          line,
        };
      case 'getline':
        return this.#getline();
      default: {
        const items = this.list(false);
        this.#tokens.expect(')');
        return { kind: 'group', items, line };
      }
    }
  }

  #getline(): Expression {
    const into = this.#optionalPlace();
    if (!this.#tokens.accept('<')) return { kind: 'getline', into };
    return { kind: 'getline', into, from: { kind: 'file', name: this.#nesting.within(() => this.#primary()) } };
  }

  #arguments(): Expression[] {
    this.#tokens.expect('(');
    this.#tokens.skip('\n');
    const args = this.#tokens.at(')') ? [] : this.list(false);
    this.#tokens.skip('\n');
    this.#tokens.expect(')');
    return args;
  }
}
