import type { TestBinaryExpression, TestExpression } from 'unbash';
import { NotSimulated } from '../errors.ts';
import type { Run } from '../kernel/run.ts';
import type { Bytes } from '../text/bytes.ts';
import { matchesGlob } from '../text/glob.ts';
import { compileRegex, RegexError } from '../text/regex/index.ts';
import { evaluate } from './arithmetic/evaluate.ts';
import { ShellArray } from './arrays.ts';
import { parseReference } from './assign.ts';
import { readArray, readElement, readParameter } from './expand/lookup.ts';
import { patternOfPieces } from './expand/pieces.ts';
import { expandPattern, expandPieces, expandText } from './expand/words.ts';
import { FatalError, ShellError } from './flow.ts';
import { SET_OPTION_NAMES } from './options.ts';
import { INTEGER_TESTS, isUnaryTest, PAIR_TESTS, passesUnaryTest } from './predicates.ts';
import type { Shell } from './shell.ts';
import { trace } from './trace.ts';

export function matchesPattern({ options, spend }: Shell, pattern: Bytes, text: Bytes): boolean {
  return matchesGlob(pattern, text, { extended: true, ignoreCase: options.has('nocasematch'), spend });
}

function isSet(shell: Shell, target: Bytes): boolean {
  const { name = target, subscript } = parseReference(target) ?? {};
  if (subscript === '@' || subscript === '*') return readArray(shell, name).size > 0;
  return (subscript === undefined ? readParameter(shell, name) : readElement(shell, name, subscript)) !== undefined;
}

/** The tests that ask about the shell itself. Gives nothing for any other operator. */
export function shellTest(shell: Shell, operator: Bytes, operand: Bytes): boolean | undefined {
  if (operator === '-v') return isSet(shell, operand);
  if (operator === '-R') return shell.variables.resolve(operand) !== operand;
  return operator === '-o' ? SET_OPTION_NAMES.some((name) => name === operand && shell.options.has(name)) : undefined;
}

function matchesRegex(shell: Shell, source: Bytes, text: Bytes): boolean {
  const how = { flavour: 'extended', ignoreCase: shell.options.has('nocasematch') } as const;
  const match = compileRegex(source, how, shell.spend).exec(text);
  shell.variables.set(
    'BASH_REMATCH',
    new ShellArray(
      false,
      match?.groups.map((group) => group ?? ''),
    ),
  );
  return match !== null;
}

function* rightSide(shell: Shell, { operator, right }: TestBinaryExpression): Run<Bytes> {
  if (operator !== '=~') return yield* operator.endsWith('=') ? expandPattern(shell, right) : expandText(shell, right);
  return patternOfPieces(yield* expandPieces(shell, right), (text) => text.replace(/[\\^$.*+?()[{|]/g, '\\$&'));
}

function* compares(shell: Shell, node: TestBinaryExpression): Run<boolean> {
  const { operator } = node;
  const left = yield* expandText(shell, node.left);
  const right = yield* rightSide(shell, node);
  if (shell.options.has('xtrace')) yield* trace(shell, `[[ ${left || "''"} ${operator} ${right || "''"} ]]`);
  if (operator === '=~') return matchesRegex(shell, right, left);
  if (operator.endsWith('=')) return matchesPattern(shell, right, left) === (operator !== '!=');
  const integerTest = INTEGER_TESTS.get(operator);
  if (integerTest) return integerTest(evaluate(shell, left), evaluate(shell, right));
  return PAIR_TESTS.get(operator)?.(left, right, shell.proc) === true;
}

function* holds(shell: Shell, node: TestExpression): Run<boolean> {
  switch (node.type) {
    case 'TestGroup':
      return yield* holds(shell, node.expression);
    case 'TestNot':
      return (yield* holds(shell, node.operand)) === (node.negations.length % 2 === 0);
    case 'TestLogical': {
      const decisive = node.operator === '||';
      for (const operand of node.operands) if ((yield* holds(shell, operand)) === decisive) return decisive;
      return !decisive;
    }
    case 'TestBinary':
      return yield* compares(shell, node);
    case 'TestUnary': {
      const { operator } = node;
      const operand = yield* expandText(shell, node.operand);
      if (shell.options.has('xtrace')) yield* trace(shell, `[[ ${operator} ${operand || "''"} ]]`);
      const answer = isUnaryTest(operator)
        ? passesUnaryTest(shell.proc, operator, operand)
        : shellTest(shell, operator, operand);
      if (answer === undefined) throw new NotSimulated(`the test ${operator}`);
      return answer;
    }
  }
}

/** `[[ ]]`. */
export function* runTestCommand(shell: Shell, expression: TestExpression): Run {
  try {
    return Number(!(yield* holds(shell, expression)));
  } catch (error) {
    if (error instanceof RegexError) return 2;
    if (!(error instanceof ShellError || error instanceof NotSimulated) || error instanceof FatalError) throw error;
    shell.warn(`[[: ${error.message}`);
    return error instanceof ShellError ? 1 : 2;
  }
}
