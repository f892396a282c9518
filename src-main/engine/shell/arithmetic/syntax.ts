import { LimitError } from '../../errors.ts';
import { SHELL_NESTING } from '../../limits.ts';
import { type Bytes, lowerCase, trim } from '../../text/bytes.ts';
import { memoized } from '../../text/memoized.ts';
import { ShellError } from '../flow.ts';

export type Reference = { kind: 'variable'; name: string; subscript: Bytes | undefined };

export type Expression =
  | Reference
  | { kind: 'number'; value: bigint }
  | { kind: 'unary'; operator: string; operand: Expression }
  | { kind: 'step'; target: Reference; by: bigint; givesOld: boolean }
  /** Operators of one precedence in a row, which group from the left. `at` is where each operand starts. */
  | { kind: 'chain'; first: Expression; links: { operator: string; operand: Expression; at: number }[] }
  | { kind: 'assign'; target: Reference; operator: string; value: Expression; at: number }
  | { kind: 'choice'; test: Expression; yes: Expression; no: Expression };

/** Loosest first. */
const LEVELS = ['||', '&&', '|', '^', '&', '== !=', '< <= > >=', '<< >>', '+ -', '* / %'].map((row) => row.split(' '));
const TOKEN = /[ \t\n]*(\d[\w#@]*|[A-Za-z_]\w*|<<=|>>=|\*\*|\+\+|--|<<|>>|&&|\|\||[-+*/%&|^<>=!]=|[^ \t\n]|$)/y;
const ASSIGNING = /^([-+*/%&|^]|<<|>>)?=$/;
const DIGITS = '0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ@_';

export function arithmeticError(text: Bytes, problem: string, at: number): ShellError {
  return new ShellError(`${text.replace(/^[ \t\n]+/, '')}: ${problem} (error token is "${text.slice(at)}")`);
}

function splitBase(token: Bytes): [base: number, digits: Bytes] {
  const hash = token.indexOf('#');
  if (hash > 0) return [Number(token.slice(0, hash)), token.slice(hash + 1)];
  if (/^0x/i.test(token)) return [16, token.slice(2)];
  return [token.startsWith('0') ? 8 : 10, token];
}

class Parser {
  readonly #text: Bytes;
  #token = '';
  #start = 0;
  #previousStart = 0;
  #end = 0;
  #depth = 0;

  constructor(text: Bytes) {
    this.#text = text;
    this.#advance();
  }

  whole(): Expression {
    const expression = this.#sequence();
    if (this.#token === '') return expression;
    throw this.#fault(
      /^[\w()]/.test(this.#token) ? 'syntax error in expression' : 'syntax error: invalid arithmetic operator',
    );
  }

  #fault(problem: string): ShellError {
    return arithmeticError(this.#text, problem, this.#token === '' ? this.#previousStart : this.#start);
  }

  #advance(): Bytes {
    const passed = this.#token;
    TOKEN.lastIndex = this.#end;
    this.#token = TOKEN.exec(this.#text)?.[1] ?? '';
    this.#previousStart = this.#start;
    this.#end = TOKEN.lastIndex;
    this.#start = this.#end - this.#token.length;
    return passed;
  }

  #expect(token: string, problem: string): void {
    if (this.#token !== token) throw this.#fault(problem);
    this.#advance();
  }

  #nested(read: () => Expression): Expression {
    if (++this.#depth > SHELL_NESTING / 2)
      throw new LimitError('an expression is nested too deeply (the nesting limit)');
    const expression = read();
    this.#depth--;
    return expression;
  }

  #chain(operators: readonly string[], read: () => Expression): Expression {
    const first = read();
    const links: { operator: string; operand: Expression; at: number }[] = [];
    for (this.#splitSigns(operators); operators.includes(this.#token); this.#splitSigns(operators)) {
      links.push({ operator: this.#advance(), at: this.#start, operand: read() });
    }
    return links.length === 0 ? first : { kind: 'chain', first, links };
  }

  /** Away from a variable, `--` is two signs, as in `1--2`. */
  #splitSigns(operators: readonly string[]): void {
    if (!operators.includes('+') || (this.#token !== '++' && this.#token !== '--')) return;
    this.#token = this.#token.charAt(0);
    this.#end--;
  }

  #sequence(): Expression {
    return this.#chain([','], () => this.#assignment());
  }

  #assignment(): Expression {
    const target = this.#choice();
    if (!ASSIGNING.test(this.#token)) return target;
    if (target.kind !== 'variable') throw this.#fault('attempted assignment to non-variable');
    const operator = this.#advance().slice(0, -1);
    return { kind: 'assign', target, operator, at: this.#start, value: this.#nested(() => this.#assignment()) };
  }

  #choice(): Expression {
    const test = this.#binary(0);
    if (this.#token !== '?') return test;
    this.#advance();
    const yes = this.#nested(() => this.#sequence());
    this.#expect(':', "`:' expected for conditional expression");
    return { kind: 'choice', test, yes, no: this.#nested(() => this.#choice()) };
  }

  #binary(level: number): Expression {
    const operators = LEVELS[level];
    if (operators) return this.#chain(operators, () => this.#binary(level + 1));
    const first = this.#unary();
    if (this.#token !== '**') return first;
    const link = { operator: this.#advance(), at: this.#start, operand: this.#nested(() => this.#binary(level)) };
    return { kind: 'chain', first, links: [link] };
  }

  #unary(): Expression {
    if (!/^([-+!~]|\+\+|--)$/.test(this.#token)) return this.#operand();
    const operator = this.#advance();
    const operand = this.#nested(() => this.#unary());
    if (operator.length === 1) return { kind: 'unary', operator, operand };
    if (operand.kind !== 'variable') return operand;
    return { kind: 'step', target: operand, by: operator === '++' ? 1n : -1n, givesOld: false };
  }

  #operand(): Expression {
    if (/^\d/.test(this.#token)) return this.#number();
    if (/^\w/.test(this.#token)) {
      const target = this.#reference();
      if (this.#token !== '++' && this.#token !== '--') return target;
      return { kind: 'step', target, by: this.#advance() === '++' ? 1n : -1n, givesOld: true };
    }
    this.#expect('(', 'syntax error: operand expected');
    const inner = this.#nested(() => this.#sequence());
    this.#expect(')', "missing `)'");
    return inner;
  }

  #reference(): Reference {
    const open = this.#end;
    if (this.#text[open] !== '[') return { kind: 'variable', name: this.#advance(), subscript: undefined };
    let depth = 0;
    do {
      const char = this.#text[this.#end++];
      if (char === undefined) throw this.#fault('bad array subscript');
      depth += Number(char === '[') - Number(char === ']');
    } while (depth > 0);
    const subscript = this.#text.slice(open + 1, this.#end - 1).replace(/^'(.*)'$/s, '$1');
    return { kind: 'variable', name: this.#advance(), subscript };
  }

  #number(): Expression {
    const [base, digits] = splitBase(this.#token);
    const fault = (problem: string): ShellError =>
      arithmeticError(this.#text.slice(0, this.#end), problem, this.#start);
    if (!(base >= 2 && base <= DIGITS.length)) throw fault('invalid arithmetic base');
    let value = 0n;
    for (const char of base <= 36 ? lowerCase(digits) : digits) {
      const digit = DIGITS.indexOf(char);
      if (digit < 0 || digit >= base) throw fault('value too great for base');
      value = BigInt.asIntN(64, value * BigInt(base) + BigInt(digit));
    }
    this.#advance();
    return { kind: 'number', value };
  }
}

export const parseArithmetic = memoized(
  (text): Expression => (trim(text) === '' ? { kind: 'number', value: 0n } : new Parser(text).whole()),
);
