import type { Bytes } from '../../text/bytes.ts';
import { bind } from '../assign.ts';
import { readElement, readParameter } from '../expand/lookup.ts';
import { FatalError } from '../flow.ts';
import type { Shell } from '../shell.ts';
import { arithmeticError, type Expression, parseArithmetic, type Reference } from './syntax.ts';

const PLAIN_NUMBER = /^(0|-?[1-9]\d{0,17})$/;
const WORK_PER_BYTE = 3;

const wrap = (value: bigint): bigint => BigInt.asIntN(64, value);

function power(base: bigint, exponent: bigint): bigint {
  if (exponent === 0n) return 1n;
  return wrap(power(wrap(base * base), exponent / 2n) * (exponent % 2n === 1n ? base : 1n));
}

const OPERATIONS: Readonly<Record<string, (a: bigint, b: bigint) => bigint | boolean>> = {
  ',': (_, b) => b,
  '||': (_, b) => b !== 0n,
  '&&': (_, b) => b !== 0n,
  '|': (a, b) => a | b,
  '^': (a, b) => a ^ b,
  '&': (a, b) => a & b,
  '==': (a, b) => a === b,
  '!=': (a, b) => a !== b,
  '<': (a, b) => a < b,
  '<=': (a, b) => a <= b,
  '>': (a, b) => a > b,
  '>=': (a, b) => a >= b,
  '<<': (a, b) => a << (b & 63n),
  '>>': (a, b) => a >> (b & 63n),
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '%': (a, b) => a % b,
  '**': power,
};

class Evaluation {
  readonly #shell: Shell;
  readonly #text: Bytes;

  constructor(shell: Shell, text: Bytes) {
    this.#shell = shell;
    this.#text = text;
  }

  of(node: Expression): bigint {
    if (node.kind === 'number') return node.value;
    this.#shell.descend();
    try {
      return this.#compute(node);
    } finally {
      this.#shell.ascend();
    }
  }

  #compute(node: Exclude<Expression, { kind: 'number' }>): bigint {
    switch (node.kind) {
      case 'variable':
        return this.#read(node);
      case 'unary':
        return this.#unary(node.operator, this.of(node.operand));
      case 'step': {
        const target = this.#settled(node.target);
        const old = this.#read(target);
        const stepped = this.#write(target, wrap(old + node.by));
        return node.givesOld ? old : stepped;
      }
      case 'chain':
        return node.links.reduce((left, { operator, operand, at }) => {
          if (operator === (left === 0n ? '&&' : '||')) return BigInt(left !== 0n);
          return this.#apply(operator, left, this.of(operand), at);
        }, this.of(node.first));
      case 'assign': {
        const target = this.#settled(node.target);
        if (node.operator === '') return this.#write(target, this.of(node.value));
        return this.#write(target, this.#apply(node.operator, this.#read(target), this.of(node.value), node.at));
      }
      case 'choice':
        return this.of(this.of(node.test) === 0n ? node.no : node.yes);
    }
  }

  #unary(operator: string, value: bigint): bigint {
    if (operator === '!') return BigInt(value === 0n);
    if (operator === '~') return ~value;
    return operator === '-' ? wrap(-value) : value;
  }

  #apply(operator: string, a: bigint, b: bigint, at: number): bigint {
    if (b === 0n && (operator === '/' || operator === '%')) throw arithmeticError(this.#text, 'division by 0', at);
    if (b < 0n && operator === '**') throw arithmeticError(this.#text, 'exponent less than 0', at);
    return wrap(BigInt(OPERATIONS[operator]?.(a, b) ?? 0n));
  }

  /** An index is worked out once, though the element is both read and written. */
  #settled(target: Reference): Reference {
    const array = this.#shell.variables.value(target.name);
    if (target.subscript === undefined || (typeof array === 'object' && array.associative)) return target;
    return { ...target, subscript: String(evaluate(this.#shell, target.subscript)) };
  }

  #read({ name, subscript }: Reference): bigint {
    const shell = this.#shell;
    const text = subscript === undefined ? readParameter(shell, name) : (readElement(shell, name, subscript) ?? '');
    if (text === undefined && shell.options.has('nounset')) throw new FatalError(`${name}: unbound variable`);
    return evaluate(shell, text ?? '');
  }

  #write({ name, subscript }: Reference, value: bigint): bigint {
    bind(this.#shell, { name, subscript, value: String(value) });
    return value;
  }
}

/** Works out an expression whose `$` expansions are done, in 64 bits that wrap round. */
export function evaluate(shell: Shell, text: Bytes): bigint {
  if (text === '') return 0n;
  if (PLAIN_NUMBER.test(text)) return BigInt(text);
  shell.spend(4 + text.length * WORK_PER_BYTE);
  return new Evaluation(shell, text).of(parseArithmetic(text));
}
