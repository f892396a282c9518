import type { Bytes } from '#engine/text/bytes.ts';
import { Nesting } from '../nesting.ts';
import { ExpressionParser } from './parse-expression.ts';
import {
  type Expression,
  type Print,
  type Program,
  type Rule,
  type Statement,
  type Switch,
  syntaxError,
} from './syntax.ts';
import { Tokens } from './tokens.ts';

const TERMINATORS = [';', '\n', '}', 'eof'];
const REDIRECTIONS = ['>', '>>', '|'];

class Parser {
  readonly #tokens: Tokens;
  readonly #nesting = new Nesting();
  readonly #expressions: ExpressionParser;

  constructor(source: Bytes) {
    this.#tokens = new Tokens(source);
    this.#expressions = new ExpressionParser(this.#tokens, this.#nesting);
  }

  program(): Program {
    const program: Program = { begin: [], rules: [], end: [], functions: new Map() };
    const tokens = this.#tokens;
    for (tokens.skip('\n', ';'); !tokens.at('eof'); tokens.skip('\n', ';')) {
      if (tokens.at('}')) throw syntaxError(tokens.peek().line, "extra '}'");
      if (tokens.accept('BEGIN')) program.begin.push(this.#block());
      else if (tokens.accept('END')) program.end.push(this.#block());
      else if (tokens.accept('function')) this.#define(program.functions);
      else program.rules.push(this.#rule());
    }
    return program;
  }

  #define(functions: Program['functions']): void {
    const { text: name, line } = this.#tokens.expect('name', 'callee');
    if (functions.has(name)) throw syntaxError(line, `redefinition of ${name}`);
    const parameters: string[] = [];
    this.#tokens.expect('(');
    while (this.#tokens.at('name')) {
      parameters.push(this.#tokens.take().text);
      if (!this.#tokens.accept(',')) break;
      this.#tokens.skip('\n');
    }
    this.#tokens.expect(')');
    this.#tokens.skip('\n');
    functions.set(name, { parameters, body: this.#block() });
  }

  #rule(): Rule {
    if (this.#tokens.at('{')) return { action: this.#block() };
    const pattern = this.#expressions.expression();
    let until: Expression | undefined;
    if (this.#tokens.accept(',')) {
      this.#tokens.skip('\n');
      until = this.#expressions.expression();
    }
    if (this.#tokens.at('{')) return { pattern, until, action: this.#block() };
    this.#endOfStatement();
    return { pattern, until, action: { kind: 'print', args: [] } };
  }

  #block(): Statement {
    this.#tokens.expect('{');
    const block = this.#statements();
    this.#tokens.expect('}');
    return block;
  }

  #statements(): Statement {
    const body: Statement[] = [];
    const tokens = this.#tokens;
    for (tokens.skip('\n', ';'); !tokens.at('}', 'eof', 'case', 'default'); tokens.skip('\n', ';')) {
      body.push(this.#statement());
    }
    return { kind: 'block', body };
  }

  #statement(): Statement {
    this.#tokens.skip('\n');
    return this.#nesting.within(() => {
      if (this.#tokens.at('{')) return this.#block();
      if (this.#tokens.accept(';')) return { kind: 'block', body: [] };
      if (this.#tokens.accept('if')) return this.#if();
      if (this.#tokens.accept('for')) return this.#for();
      if (this.#tokens.accept('switch')) return this.#switch();
      if (this.#tokens.accept('while')) return { kind: 'loop', test: this.#condition(), body: this.#statement() };
      const statement = this.#tokens.accept('do') ? this.#do() : this.#simple();
      this.#endOfStatement();
      return statement;
    });
  }

  #endOfStatement(): void {
    if (!this.#tokens.at('}', 'eof')) this.#tokens.expect(';', '\n');
  }

  #condition(): Expression {
    this.#tokens.expect('(');
    const test = this.#expressions.expression();
    this.#tokens.expect(')');
    return test;
  }

  #if(): Statement {
    const test = this.#condition();
    const yes = this.#statement();
    this.#tokens.skip('\n', ';');
    return { kind: 'if', test, yes, no: this.#tokens.accept('else') && this.#statement() };
  }

  #do(): Statement {
    const body = this.#statement();
    this.#tokens.skip('\n', ';');
    this.#tokens.expect('while');
    return { kind: 'loop', body, test: this.#condition(), testsLast: true };
  }

  #for(): Statement {
    const tokens = this.#tokens;
    tokens.expect('(');
    if (tokens.at('name') && tokens.peek(1).kind === 'in') {
      const key = this.#expressions.namedPlace();
      tokens.take();
      const array = this.#expressions.namedPlace();
      tokens.expect(')');
      return { kind: 'each', key, array, body: this.#statement() };
    }
    const start = tokens.at(';') ? [] : [this.#simple()];
    tokens.expect(';');
    tokens.skip('\n');
    const test = tokens.at(';') ? undefined : this.#expressions.expression();
    tokens.expect(';');
    tokens.skip('\n');
    const step = tokens.at(')') ? undefined : this.#simple();
    tokens.expect(')');
    return { kind: 'block', body: [...start, { kind: 'loop', test, step, body: this.#statement() }] };
  }

  #switch(): Statement {
    const statement: Switch = { kind: 'switch', subject: this.#condition(), cases: [] };
    this.#tokens.skip('\n');
    this.#tokens.expect('{');
    this.#tokens.skip('\n');
    while (this.#tokens.at('case', 'default')) {
      const label = this.#tokens.take().kind === 'case' ? this.#expressions.expression() : undefined;
      this.#tokens.expect(':');
      statement.cases.push({ label, body: this.#statements() });
    }
    this.#tokens.expect('}');
    return statement;
  }

  #simple(): Statement {
    const { line } = this.#tokens.peek();
    for (const kind of ['next', 'nextfile', 'break', 'continue'] as const) {
      if (this.#tokens.accept(kind)) return { kind, line };
    }
    for (const kind of ['exit', 'return'] as const) {
      if (!this.#tokens.accept(kind)) continue;
      return { kind, line, value: this.#tokens.at(...TERMINATORS) ? undefined : this.#expressions.expression() };
    }
    if (this.#tokens.accept('print')) return this.#print('print');
    if (this.#tokens.accept('printf')) return this.#print('printf');
    if (this.#tokens.accept('delete')) return { kind: 'delete', place: this.#expressions.namedPlace() };
    return { kind: 'expression', expression: this.#expressions.expression() };
  }

  #print(kind: Print['kind']): Print {
    const isBare = kind === 'print' && this.#tokens.at(...TERMINATORS, ...REDIRECTIONS);
    const listed = isBare ? [] : this.#expressions.list(true);
    const args = listed.length === 1 && listed[0]?.kind === 'group' ? listed[0].items : listed;
    const operator = this.#tokens.accept(...REDIRECTIONS)?.kind;
    return operator ? { kind, args, to: { operator, name: this.#expressions.expression() } } : { kind, args };
  }
}

export const parseProgram = (source: Bytes): Program => new Parser(source).program();
