import type { Runtime } from './runtime.ts';
import type { Value } from './values.ts';

type Operator = (runtime: Runtime, left: Value, right: Value) => Value;

function arithmetic(compute: (a: number, b: number) => number): Operator {
  return (runtime, left, right) => compute(runtime.number(left), runtime.number(right));
}

function comparison(holds: (order: number) => boolean): Operator {
  return (runtime, left, right) => Number(holds(runtime.compare(left, right)));
}

const OPERATORS = new Map<string, Operator>([
  ['+', arithmetic((a, b) => a + b)],
  ['-', arithmetic((a, b) => a - b)],
  ['*', arithmetic((a, b) => a * b)],
  ['/', arithmetic((a, b) => a / b)],
  ['%', arithmetic((a, b) => a % b)],
  ['^', arithmetic((a, b) => a ** b)],
  ['<', comparison((order) => order < 0)],
  ['<=', comparison((order) => order <= 0)],
  ['==', comparison((order) => order === 0)],
  ['!=', comparison((order) => order !== 0)],
  ['>=', comparison((order) => order >= 0)],
  ['>', comparison((order) => order > 0)],
]);

/** The empty operator is that of plain assignment, which keeps its right side. */
export const operatorNamed = (name: string): Operator => OPERATORS.get(name) ?? ((_runtime, _left, right) => right);
