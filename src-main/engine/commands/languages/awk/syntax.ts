import { CommandError } from '#engine/kernel/run.ts';
import type { Bytes } from '#engine/text/bytes.ts';

export const FAILURE_STATUS = 2;

export const syntaxError = (line: number, message: Bytes): CommandError =>
  new CommandError(`line ${line}: ${message}`, FAILURE_STATUS);

export type Place =
  | { kind: 'variable'; name: string }
  | { kind: 'field'; index: Expression }
  | { kind: 'element'; array: Place; subscripts: Expression[] };

export interface Getline {
  kind: 'getline';
  into?: Place | undefined;
  from?: { kind: 'file' | 'command'; name: Expression };
}

export interface Call {
  kind: 'builtin' | 'call';
  name: string;
  args: Expression[];
  line: number;
}

export type Expression =
  | Place
  | Getline
  | Call
  | { kind: 'constant'; value: number | Bytes }
  | { kind: 'regex'; source: Bytes; line: number }
  | { kind: 'group'; items: Expression[]; line: number }
  | { kind: 'concatenation'; parts: Expression[] }
  | { kind: 'unary'; operator: string; operand: Expression }
  | { kind: 'binary'; operator: string; left: Expression; right: Expression }
  | { kind: 'match'; negated: boolean; subject: Expression; pattern: Expression }
  | { kind: 'conditional'; test: Expression; yes: Expression; no: Expression }
  | { kind: 'in'; subscripts: Expression[]; array: Place }
  | { kind: 'assignment'; operator: string; place: Place; value: Expression }
  | { kind: 'postfix'; step: number; place: Place };

export interface Print {
  kind: 'print' | 'printf';
  args: Expression[];
  to?: { operator: string; name: Expression };
}

export interface Loop {
  kind: 'loop';
  test?: Expression | undefined;
  step?: Statement | undefined;
  body: Statement;
  testsLast?: true;
}

export interface Switch {
  kind: 'switch';
  subject: Expression;
  /** The default case has no label. */
  cases: { label: Expression | undefined; body: Statement }[];
}

export type Statement =
  | Print
  | Loop
  | Switch
  | { kind: 'expression'; expression: Expression }
  | { kind: 'block'; body: Statement[] }
  | { kind: 'if'; test: Expression; yes: Statement; no: Statement | undefined }
  | { kind: 'each'; key: Place; array: Place; body: Statement }
  | { kind: 'delete'; place: Place }
  | { kind: 'exit' | 'return'; value: Expression | undefined; line: number }
  | { kind: 'next' | 'nextfile' | 'break' | 'continue'; line: number };

export interface Rule {
  pattern?: Expression | undefined;
  /** The end of a range. */
  until?: Expression | undefined;
  action: Statement;
}

export interface Program {
  begin: Statement[];
  rules: Rule[];
  end: Statement[];
  functions: Map<string, { parameters: string[]; body: Statement }>;
}

export const constant = (value: number | Bytes): Expression => ({ kind: 'constant', value });
export const WHOLE_RECORD: Place = { kind: 'field', index: constant(0) };

export function isPlace(expression: Expression): expression is Place {
  return expression.kind === 'variable' || expression.kind === 'field' || expression.kind === 'element';
}
