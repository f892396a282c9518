import type { AndOr, ArithmeticExpression, PipelineNode } from 'unbash';
import { print } from 'unbash/printer';
import type { Bytes } from '../text/bytes.ts';

/** Shell text that means the same as a parsed command. */
export function unparse(command: PipelineNode | AndOr): Bytes {
  const { pos, end } = command;
  const statement = { type: 'Statement', pos, end, command, background: undefined } as const;
  return print({ type: 'Script', pos, end, shebang: undefined, commands: [statement] });
}

/** The same on one line, as `jobs` shows it. */
export const unparseLine = (command: PipelineNode | AndOr): Bytes =>
  unparse(command)
    .replace(/(\bdo|\bthen|\belse|\{|\()\n */g, '$1 ')
    .replace(/\n */g, '; ');

/** Arithmetic is evaluated as text, because what a variable in it expands to may change how it is read. */
export function unparseArithmetic(node: ArithmeticExpression): Bytes {
  switch (node.type) {
    case 'ArithmeticBinary':
      return `${unparseArithmetic(node.left)} ${node.operator} ${unparseArithmetic(node.right)}`;
    case 'ArithmeticUnary':
      return node.prefix
        ? `${node.operator} ${unparseArithmetic(node.operand)}`
        : unparseArithmetic(node.operand) + node.operator;
    case 'ArithmeticTernary':
      return `${unparseArithmetic(node.test)} ? ${unparseArithmetic(node.consequent)} : ${unparseArithmetic(node.alternate)}`;
    case 'ArithmeticGroup':
      return `(${unparseArithmetic(node.expression)})`;
    case 'ArithmeticWord':
      return node.value;
    case 'ArithmeticCommandExpansion':
      return node.text;
  }
}
