import { NotSimulated } from '#engine/errors.ts';
import { type Bytes, wordsOf } from '#engine/text/bytes.ts';
import { Nesting } from '../nesting.ts';
import * as decimal from './decimal.ts';
import { type Decimal, whole } from './decimal.ts';

const TOKEN = /#.*|\/\*.*?\*\/|\d+\.?\d*|\.\d+|[a-z][a-z0-9_]*|&&|\|\||\+\+|--|[-+*/%^<>=!]=?|\S/g;
const NAME = /^[a-z]/;
const ASSIGNS = /^[-+*/%^]?=$/;
const OPERATION_WORK = 30;
const LACKING = new Set(
  wordsOf('if else while for define print read halt limits warranty ibase obase last . ++ -- { [ " A B C D E F'),
);

export class BadSyntax extends Error {}

type Operate = (a: Decimal, b: Decimal, scale: number) => Decimal;

const comparing =
  (holds: (difference: bigint) => boolean): Operate =>
  (a, b) =>
    whole(holds(decimal.subtract(a, b).digits));

/** In bc an assignment binds more tightly than a comparison, and `!` less. */
const RANK = { or: 1, and: 2, comparison: 3, sum: 4, product: 5, power: 6, sign: 7 };
const OPERATORS = new Map<string, [rank: number, Operate]>([
  ['||', [RANK.or, (a, b) => whole(a.digits !== 0n || b.digits !== 0n)]],
  ['&&', [RANK.and, (a, b) => whole(a.digits !== 0n && b.digits !== 0n)]],
  ['<', [RANK.comparison, comparing((difference) => difference < 0n)]],
  ['<=', [RANK.comparison, comparing((difference) => difference <= 0n)]],
  ['>', [RANK.comparison, comparing((difference) => difference > 0n)]],
  ['>=', [RANK.comparison, comparing((difference) => difference >= 0n)]],
  ['==', [RANK.comparison, comparing((difference) => difference === 0n)]],
  ['!=', [RANK.comparison, comparing((difference) => difference !== 0n)]],
  ['+', [RANK.sum, decimal.add]],
  ['-', [RANK.sum, decimal.subtract]],
  ['*', [RANK.product, decimal.multiply]],
  ['/', [RANK.product, decimal.divide]],
  ['%', [RANK.product, decimal.remainder]],
  ['^', [RANK.power, decimal.power]],
]);
const FUNCTIONS = new Map<string, (value: Decimal, scale: number) => Decimal>([
  ['sqrt', decimal.squareRoot],
  ['length', (value) => whole(decimal.lengthOf(value))],
  ['scale', (value) => whole(value.scale)],
]);

/** Works each line out as it reads it. With no loops or branches, it needs no tree. */
export class Calculator {
  readonly #spend: (work: number) => void;
  readonly #variables = new Map<string, Decimal>();
  readonly #nesting = new Nesting();
  /** What is left of the line, last first. */
  #tokens: Bytes[] = [];

  constructor(scale: number, spend: (work: number) => void) {
    this.#variables.set('scale', whole(scale));
    this.#spend = spend;
  }

  /** The values that the line prints. */
  evaluate(line: Bytes): Decimal[] {
    this.#spend(line.length);
    this.#tokens = (line.match(TOKEN) ?? []).filter((token) => !/^(#|\/\*)/.test(token)).reverse();
    const lacking = this.#tokens.findLast((token) => LACKING.has(token));
    if (lacking) throw new NotSimulated(`'${lacking}'`);
    const values: Decimal[] = [];
    while (this.#tokens.length > 0) {
      if (this.#take(';')) continue;
      const isAssignment = ASSIGNS.test(this.#tokens.at(-2) ?? '');
      const value = this.#expression(RANK.or);
      if (!isAssignment) values.push(value);
      if (this.#tokens.length > 0) this.#expect(';');
    }
    return values;
  }

  get #scale(): number {
    return decimal.integerOf(this.#variables.get('scale') ?? whole(0));
  }

  #take(token: Bytes): boolean {
    return this.#tokens.at(-1) === token && this.#tokens.pop() !== undefined;
  }

  #expect(token: Bytes): void {
    if (!this.#take(token)) throw new BadSyntax();
  }

  #paidFor(value: Decimal): Decimal {
    const length = decimal.lengthOf(value);
    decimal.refuseIfTooLong(length);
    this.#spend(OPERATION_WORK + 4 * length);
    return value;
  }

  #expression(lowest: number): Decimal {
    let left = this.#nesting.within(() => this.#operand());
    for (;;) {
      const [rank, operate] = OPERATORS.get(this.#tokens.at(-1) ?? '') ?? [0];
      if (!operate || rank < lowest) return left;
      this.#tokens.pop();
      const right = this.#nesting.within(() => this.#expression(rank === RANK.power ? rank : rank + 1));
      left = this.#paidFor(operate(left, right, this.#scale));
    }
  }

  #operand(): Decimal {
    const token = this.#tokens.pop() ?? '';
    if (token === '-') return decimal.negate(this.#expression(RANK.sign));
    if (token === '!') return whole(this.#expression(RANK.comparison).digits === 0n);
    if (token === '(') return this.#bracketed();
    if (/^[\d.]/.test(token)) return decimal.parseDecimal(token);
    if (!NAME.test(token)) throw new BadSyntax();
    if (!this.#take('(')) return this.#variable(token);
    const apply = FUNCTIONS.get(token);
    if (!apply) throw new NotSimulated(`the function ${token}`);
    return this.#paidFor(apply(this.#bracketed(), this.#scale));
  }

  #bracketed(): Decimal {
    const value = this.#expression(RANK.or);
    this.#expect(')');
    return value;
  }

  #variable(name: string): Decimal {
    const present = this.#variables.get(name) ?? whole(0);
    if (!ASSIGNS.test(this.#tokens.at(-1) ?? '')) return present;
    const operate = OPERATORS.get(this.#tokens.pop()?.slice(0, -1) ?? '')?.[1];
    const given = this.#expression(RANK.sum);
    let value = this.#paidFor(operate ? operate(present, given, this.#scale) : given);
    if (name === 'scale') {
      decimal.refuseIfTooLong(decimal.integerOf(value));
      value = whole(Math.max(0, decimal.integerOf(value)));
    }
    this.#variables.set(name, value);
    return value;
  }
}
