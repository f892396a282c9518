import { LimitError } from '../../errors.ts';
import { defineCommand } from '../../kernel/command.ts';
import type { Arguments } from '../../kernel/options.ts';
import type { Proc } from '../../kernel/proc.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import { SHELL_NESTING } from '../../limits.ts';
import { INTEGER_TESTS, isUnaryTest, PAIR_TESTS, passesUnaryTest } from '../../shell/predicates.ts';
import type { Bytes } from '../../text/bytes.ts';

/** Answers `-v`, `-o` and `-R`, which only a shell can. */
type ShellTest = (operator: Bytes, operand: Bytes) => boolean | undefined;

const misuse = (message: Bytes): CommandError => new CommandError(message, 2);
const isBinary = (word = ''): boolean => INTEGER_TESTS.has(word) || PAIR_TESTS.has(word);

function integer(text: Bytes): bigint {
  const value = /^[ \t\n]*[-+]?\d{1,40}[ \t]*$/.test(text) ? BigInt(text) : undefined;
  if (value === undefined || BigInt.asIntN(64, value) !== value) throw misuse(`${text}: integer expression expected`);
  return value;
}

class Test {
  readonly #proc: Proc;
  readonly #shellTest: ShellTest | undefined;
  /** The words still to be read, last first. */
  #rest: Bytes[] = [];

  constructor(proc: Proc, shellTest: ShellTest | undefined) {
    this.#proc = proc;
    this.#shellTest = shellTest;
  }

  /** POSIX settles up to four words by their number alone. Only longer tests have a grammar. */
  of(words: readonly Bytes[]): boolean {
    const [first = '', second = '', third = ''] = words;
    const { length } = words;
    if (length < 2) return first !== '';
    if (length === 3 && isBinary(second)) return this.#binary(first, second, third);
    if (length === 3 && second === '-a') return first !== '' && third !== '';
    if (length === 3 && second === '-o') return first !== '' || third !== '';
    if (length <= 4 && first === '!') return !this.of(words.slice(1));
    if (length === 2) return this.#unary(first, second);
    if (length <= 4 && first === '(' && words.at(-1) === ')') return this.of(words.slice(1, -1));
    if (length === 3) throw misuse(`${second}: binary operator expected`);
    this.#rest = words.toReversed();
    const holds = this.#either(0);
    if (this.#rest.length > 0) throw misuse('too many arguments');
    return holds;
  }

  #unary(operator: Bytes, operand: Bytes): boolean {
    const holds = isUnaryTest(operator)
      ? passesUnaryTest(this.#proc, operator, operand)
      : this.#shellTest?.(operator, operand);
    if (holds === undefined)
      throw misuse(operator === '-N' ? 'the test -N is not simulated' : `${operator}: unary operator expected`);
    return holds;
  }

  #binary(left: Bytes, operator: Bytes, right: Bytes): boolean {
    return (
      INTEGER_TESTS.get(operator)?.(integer(left), integer(right)) ??
      PAIR_TESTS.get(operator)?.(left, right, this.#proc) === true
    );
  }

  #skips(word: Bytes): boolean {
    return this.#rest.at(-1) === word && this.#rest.pop() !== undefined;
  }

  #next(): Bytes {
    const word = this.#rest.pop();
    if (word === undefined) throw misuse('argument expected');
    return word;
  }

  #either(depth: number): boolean {
    let holds = this.#both(depth);
    while (this.#skips('-o')) holds = this.#both(depth) || holds;
    return holds;
  }

  #both(depth: number): boolean {
    let holds = this.#term(depth);
    while (this.#skips('-a')) holds = this.#term(depth) && holds;
    return holds;
  }

  #term(depth: number): boolean {
    if (depth > SHELL_NESTING) throw new LimitError(`a test is nested over ${SHELL_NESTING} deep (the nesting limit)`);
    if (this.#skips('!')) return !this.#term(depth + 1);
    if (this.#skips('(')) {
      const holds = this.#either(depth + 1);
      if (!this.#skips(')')) throw misuse("`)' expected");
      return holds;
    }
    const word = this.#next();
    if (this.#rest.length > 1 && isBinary(this.#rest.at(-1))) return this.#binary(word, this.#next(), this.#next());
    const takesOperand = this.#rest.length > 0 && (isUnaryTest(word) || word === '-v');
    return takesOperand ? this.#unary(word, this.#next()) : word !== '';
  }
}

export function runTest(proc: Proc, { calledAs, operands }: Arguments, shellTest?: ShellTest): number {
  const isBracket = calledAs.endsWith('[');
  if (isBracket && operands.at(-1) !== ']') throw misuse("missing `]'");
  return Number(!new Test(proc, shellTest).of(isBracket ? operands.slice(0, -1) : operands));
}

export const test = defineCommand({
  name: 'test',
  aliases: ['['],
  summary: 'check files and compare values',
  usage: 'EXPRESSION',
  notes: [
    'Files: -e -f -d -L -s -r -w -x FILE, and FILE -nt, -ot or -ef FILE.',
    'Text: -z TEXT, -n TEXT, =, !=, < and >. Numbers: -eq -ne -lt -le -gt -ge.',
    'Tests combine with !, -a, -o and parentheses.',
  ].join('\n'),
  options: {},
  parsing: 'raw',
  builtin: true,
  *run(proc, args): Run {
    return runTest(proc, args);
  },
});
