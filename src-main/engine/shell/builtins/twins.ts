// Builtins that are also programs, and can do more inside a shell.
import { runTest, test as testProgram } from '../../commands/shell/test.ts';
import type { Run } from '../../kernel/run.ts';
import { shellTest } from '../conditions.ts';
import { defineBuiltin } from './builtin.ts';

export const test = defineBuiltin({
  ...testProgram,
  takesHelpAsOperand: true,
  *run(shell, args): Run {
    return runTest(shell.proc, args, (operator, operand) => shellTest(shell, operator, operand));
  },
});
