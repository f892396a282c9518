import { LimitError } from '../../errors.ts';
import { defineCommand } from '../../kernel/command.ts';
import { UsageError } from '../../kernel/options.ts';
import type { Proc } from '../../kernel/proc.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import { SHELL_NESTING } from '../../limits.ts';
import { type Bytes, compareBytes } from '../../text/bytes.ts';
import { basicRegex } from './patterns.ts';

const INVALID = 2;
const DIGIT_PAIRS_PER_WORK = 1000;

/** The operators, from the loosest to the tightest. */
const LEVELS = [['|'], ['&'], ['<', '<=', '=', '==', '!=', '>=', '>'], ['+', '-'], ['*', '/', '%'], [':']];
const ARITIES = new Map([
  ['length', 1],
  ['match', 2],
  ['index', 2],
  ['substr', 3],
]);

const isInteger = (value: Bytes): boolean => /^-?\d+$/.test(value);
const isNull = (value: Bytes): boolean => /^(-?0+)?$/.test(value);
const syntaxError = (what: Bytes): CommandError => new CommandError(`syntax error: ${what}`, INVALID);

function calculate(operator: string, left: Bytes, right: Bytes): bigint {
  if (!isInteger(left) || !isInteger(right)) throw new CommandError('non-integer argument', INVALID);
  const [a, b] = [BigInt(left), BigInt(right)];
  if (operator === '+') return a + b;
  if (operator === '-') return a - b;
  if (operator === '*') return a * b;
  if (b === 0n) throw new CommandError('division by zero', INVALID);
  return operator === '/' ? a / b : a % b;
}

function compare(operator: string, left: Bytes, right: Bytes): boolean {
  const order = isInteger(left) && isInteger(right) ? Number(calculate('-', left, right)) : compareBytes(left, right);
  if (operator === '!=') return order !== 0;
  return operator.includes(order === 0 ? '=' : '<>'.charAt(Number(order > 0)));
}

function match(proc: Proc, text: Bytes, pattern: Bytes): Bytes {
  const found = basicRegex(proc, pattern, INVALID).exec(text);
  const anchored = found?.start === 0 ? found : undefined;
  const hasGroup = pattern.match(/\\./gs)?.includes('\\(');
  return hasGroup ? (anchored?.groups[1] ?? '') : String(anchored?.end ?? 0);
}

function apply(proc: Proc, operator: string, [left = '', right = '', third = '']: Bytes[]): Bytes {
  const size = left.length + right.length;
  proc.spend(size + (isInteger(left) || operator === 'index' ? (size * size) / DIGIT_PAIRS_PER_WORK : 0));
  if (operator === '|') return [left, right].find((value) => !isNull(value)) ?? '0';
  if (operator === '&') return isNull(left) || isNull(right) ? '0' : left;
  if (operator === ':' || operator === 'match') return match(proc, left, right);
  if (operator === 'length') return String(left.length);
  if (operator === 'index') return String([...left].findIndex((byte) => right.includes(byte)) + 1);
  if (operator === 'substr') {
    const isValid = [right, third].every((value) => isInteger(value) && Number(value) > 0);
    return isValid ? left.slice(Number(right) - 1).slice(0, Number(third)) : '';
  }
  return String(/[<=>]/.test(operator) ? Number(compare(operator, left, right)) : calculate(operator, left, right));
}

/** Evaluates as it parses. `live` is false in the part that `|` or `&` skips, where nothing may fail but syntax. */
class Evaluator {
  readonly #proc: Proc;
  readonly #words: readonly Bytes[];
  #at = 0;

  constructor(proc: Proc, words: readonly Bytes[]) {
    this.#proc = proc;
    this.#words = words;
  }

  result(): Bytes {
    const value = this.#binary(0, true, 0);
    if (this.#at < this.#words.length) throw syntaxError(`unexpected argument '${this.#words[this.#at]}'`);
    return value;
  }

  #next(): Bytes {
    const word = this.#words[this.#at++];
    if (word === undefined) throw syntaxError(`missing argument after '${this.#words.at(-1)}'`);
    return word;
  }

  #binary(level: number, live: boolean, depth: number): Bytes {
    const operators = LEVELS[level];
    if (!operators) return this.#operand(live, depth + 1);
    let left = this.#binary(level + 1, live, depth);
    while (operators.includes(this.#words[this.#at] ?? '')) {
      const operator = this.#next();
      const isDecided = operator === (isNull(left) ? '&' : '|');
      const right = this.#binary(level + 1, live && !isDecided, depth);
      if (live) left = apply(this.#proc, operator, [left, right]);
    }
    return left;
  }

  #operand(live: boolean, depth: number): Bytes {
    if (depth > SHELL_NESTING) throw new LimitError(`expr nests at most ${SHELL_NESTING} deep (the nesting limit)`);
    const word = this.#next();
    const arity = ARITIES.get(word);
    if (arity) {
      const values = Array.from({ length: arity }, () => this.#operand(live, depth + 1));
      return live ? apply(this.#proc, word, values) : '';
    }
    if (word === ')') throw syntaxError("unexpected ')'");
    if (word !== '(') return word === '+' ? this.#next() : word;
    const value = this.#binary(0, live, depth);
    const closing = this.#words[this.#at++];
    if (closing === undefined) throw syntaxError(`expecting ')' after '${this.#words.at(-1)}'`);
    if (closing !== ')') throw syntaxError(`expecting ')' instead of '${closing}'`);
    return value;
  }
}

export const expr = defineCommand({
  name: 'expr',
  summary: 'evaluate an expression',
  usage: 'EXPRESSION',
  notes: `Operators, loosest first: ${LEVELS.map((level) => level.join(' ')).join(', ')}.
Functions: length STRING, match STRING REGEX, index STRING CHARS, substr STRING START LENGTH.`,
  options: {},
  parsing: 'raw',
  usageStatus: INVALID,
  *run(proc, { operands }): Run {
    const words = operands[0] === '--' ? operands.slice(1) : operands;
    if (words.length === 0) throw new UsageError('missing operand');
    const value = new Evaluator(proc, words).result();
    proc.print(`${value}\n`);
    return isNull(value) ? 1 : 0;
  },
});
