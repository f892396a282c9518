import { NotSimulated } from '#engine/errors.ts';
import { wordsOf } from '#engine/text/bytes.ts';
import { Nesting } from '../nesting.ts';
import { CompileError } from './errors.ts';
import { type Json, objectOf } from './json.ts';
import { parseObject, parsePattern, parseString } from './parse-literals.ts';
import { Scanner } from './scanner.ts';
import { call, EMPTY, type Fold, IDENTITY, literal, type Node } from './syntax.ts';

const ASSIGNMENTS = wordsOf('= |= += -= *= /= %= //=');
/** Loosest first. */
const LEVELS = [['//'], ASSIGNMENTS, ['or'], ['and'], wordsOf('== != < <= > >='), ['+', '-'], ['*', '/', '%']];
const PRODUCT_LEVEL = LEVELS.length - 1;
const CONSTANTS = new Map<string, Json>(Object.entries({ true: true, false: false, null: null }));

const truthOf = (test: Node): Node => ({ kind: 'if', test, yes: literal(true), no: literal(false) });

function operation(operator: string, left: Node, right: Node): Node {
  if (operator === '//') return { kind: 'alternative', left, right };
  if (operator === 'or') return { kind: 'if', test: left, yes: literal(true), no: truthOf(right) };
  if (operator === 'and') return { kind: 'if', test: left, yes: truthOf(right), no: literal(false) };
  if (ASSIGNMENTS.includes(operator)) return { kind: 'assign', operator: operator.slice(0, -1), left, right };
  return { kind: 'binary', operator, left, right };
}

export class Parser {
  readonly scanner: Scanner;
  readonly nesting = new Nesting();

  constructor(source: string) {
    this.scanner = new Scanner(source);
  }

  program(): Node {
    if (this.scanner.at('import', 'include')) throw new NotSimulated('loading a module');
    const program = this.scanner.at('$end') ? IDENTITY : this.pipe();
    this.scanner.expect('$end', true);
    return program;
  }

  pipe(): Node {
    return this.nesting.within(() => {
      const first = this.#operand(0);
      const parts = [first];
      while (this.scanner.accept(',')) parts.push(this.#operand(0));
      const left: Node = parts.length > 1 ? { kind: 'comma', parts } : first;
      return this.scanner.accept('|') ? { kind: 'pipe', left, right: this.pipe() } : left;
    });
  }

  postfix(): Node {
    const { scanner } = this;
    let target = this.#term();
    for (;;) {
      if (scanner.at('FIELD')) target = { kind: 'index', target, key: literal(scanner.take().text.slice(1)) };
      else if (scanner.accept('[')) target = this.#subscript(target);
      else if (scanner.accept('.')) target = this.#quotedField(target);
      else if (!scanner.accept('?')) return target;
      else target = { kind: 'try', body: target, handler: EMPTY };
      if ((target.kind === 'index' || target.kind === 'iterate') && scanner.accept('?')) target.optional = true;
    }
  }

  /** An expression whose operators are all at `level` or tighter. */
  #operand(level: number): Node {
    let left = this.#prefixed();
    for (;;) {
      const found = LEVELS.findIndex((operators) => this.scanner.at(...operators));
      if (found < level) return left;
      const { kind } = this.scanner.take();
      left = operation(kind, left, this.#operand(found + 1));
    }
  }

  #prefixed(): Node {
    const { scanner } = this;
    if (scanner.accept('-')) return { kind: 'negate', body: this.nesting.within(() => this.#operand(PRODUCT_LEVEL)) };
    if (scanner.accept('def')) return this.#definition();
    if (scanner.accept('try')) return this.nesting.within(() => this.#try());
    if (scanner.accept('label')) {
      const name = this.#variableName();
      scanner.expect('|', true);
      return { kind: 'label', name, body: this.pipe() };
    }
    const source = this.postfix();
    if (!scanner.accept('as')) return source;
    const patterns = [parsePattern(this)];
    while (scanner.accept('?//')) patterns.push(parsePattern(this));
    scanner.expect('|', true);
    return { kind: 'bind', source, patterns, body: this.pipe() };
  }

  #try(): Node {
    const body = this.#prefixed();
    return { kind: 'try', body, handler: this.scanner.accept('catch') ? this.#prefixed() : EMPTY };
  }

  #variableName(): string {
    this.scanner.expect('$', true);
    return this.scanner.expect('IDENT', true).text;
  }

  #definition(): Node {
    const { scanner } = this;
    const { text: name, at } = scanner.expect('IDENT', true);
    const typed = this.#bracketedList(() => ({
      isValue: Boolean(scanner.accept('$')),
      name: scanner.expect('IDENT').text,
    }));
    scanner.expect(':');
    let body = this.#pipeUntil(';');
    // `def f($a)` is short for `def f(a): a as $a | ...`.
    for (const { name: variable } of typed.filter(({ isValue }) => isValue).reverse()) {
      body = { kind: 'bind', source: call(variable, [], at), patterns: [[{ name: variable, keys: [] }]], body };
    }
    const parameters = typed.map((parameter) => parameter.name);
    return { kind: 'define', name, parameters, body, rest: scanner.at('$end') ? IDENTITY : this.pipe() };
  }

  #bracketedList<Item>(parse: () => Item): Item[] {
    const items: Item[] = [];
    if (!this.scanner.accept('(')) return items;
    do items.push(parse());
    while (this.scanner.accept(';'));
    if (!this.scanner.accept(')')) throw this.scanner.unexpected("';' or ')'");
    return items;
  }

  #pipeUntil(closer: string): Node {
    const body = this.pipe();
    this.scanner.expect(closer);
    return body;
  }

  #quotedField(target: Node): Node {
    if (!this.scanner.at('QQSTRING_START', 'FORMAT')) throw this.scanner.unexpected('FORMAT or QQSTRING_START');
    return { kind: 'index', target, key: parseString(this) };
  }

  #subscript(target: Node): Node {
    const { scanner } = this;
    if (scanner.accept(']')) return { kind: 'iterate', target };
    const start = scanner.at(':') ? literal(null) : this.pipe();
    if (scanner.accept(']')) return { kind: 'index', target, key: start };
    scanner.expect(':');
    const end = scanner.accept(']') ? literal(null) : this.#pipeUntil(']');
    return { kind: 'index', target, key: { kind: 'object', parts: [literal('start'), start, literal('end'), end] } };
  }

  #term(): Node {
    const { scanner } = this;
    const { kind, text, at } = scanner.peek();
    if (kind === 'FIELD') return IDENTITY;
    if (kind === 'QQSTRING_START' || kind === 'FORMAT') return parseString(this);
    if (kind === '$') return this.#variable(at);
    if (scanner.accept('.')) return scanner.at('QQSTRING_START') ? this.#quotedField(IDENTITY) : IDENTITY;
    if (scanner.accept('..')) return call('recurse', [], at);
    if (scanner.accept('LITERAL')) return literal(Number(text));
    if (scanner.accept('(')) return this.#pipeUntil(')');
    if (scanner.accept('[')) return { kind: 'array', body: scanner.accept(']') ? EMPTY : this.#pipeUntil(']') };
    if (scanner.accept('{')) return parseObject(this);
    if (scanner.accept('if')) return this.#if(at);
    if (scanner.accept('reduce')) return this.#fold('reduce');
    if (scanner.accept('foreach')) return this.#fold('foreach');
    if (scanner.accept('break')) return { kind: 'break', name: this.#variableName(), at };
    scanner.expect('IDENT');
    const constant = CONSTANTS.get(text);
    return constant === undefined
      ? call(
          text,
          this.#bracketedList(() => this.pipe()),
          at,
        )
      : literal(constant);
  }

  #variable(at: number): Node {
    const name = this.#variableName();
    if (name !== '__loc__') return { kind: 'variable', name, at };
    return literal(objectOf({ file: '<top-level>', line: this.scanner.lineOf(at) }));
  }

  #if(at: number): Node {
    const test = this.#pipeUntil('then');
    try {
      const yes = this.pipe();
      if (this.scanner.accept('elif')) return { kind: 'if', test, yes, no: this.nesting.within(() => this.#if(at)) };
      this.scanner.expect('else');
      return { kind: 'if', test, yes, no: this.#pipeUntil('end') };
    } catch (error) {
      if (error instanceof CompileError) error.hint ??= new CompileError("Possibly unterminated 'if' statement", at);
      throw error;
    }
  }

  #fold(kind: Fold['kind']): Node {
    const source = this.nesting.within(() => this.postfix());
    this.scanner.expect('as');
    const pattern = parsePattern(this);
    this.scanner.expect('(', true);
    const start = this.#pipeUntil(';');
    const update = this.pipe();
    const extract = kind === 'foreach' && this.scanner.accept(';') ? this.pipe() : IDENTITY;
    this.scanner.expect(')');
    return { kind, source, pattern, start, update, extract };
  }
}
