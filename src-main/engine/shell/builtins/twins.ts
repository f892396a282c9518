// Builtins that are also programs, and can do more inside a shell.
import { kill as killProgram, runKill, type Signalling } from '../../commands/shell/kill.ts';
import { Printing, printf as printfProgram } from '../../commands/shell/printf.ts';
import { runTest, test as testProgram } from '../../commands/shell/test.ts';
import type { Run } from '../../kernel/run.ts';
import type { Bytes } from '../../text/bytes.ts';
import { assignTo } from '../assign.ts';
import { shellTest } from '../conditions.ts';
import { isStopped, signalFamily } from '../jobs.ts';
import { defineBuiltin } from './builtin.ts';

export const test = defineBuiltin({
  ...testProgram,
  takesHelpAsOperand: true,
  *run(shell, args): Run {
    return runTest(shell.proc, args, (operator, operand) => shellTest(shell, operator, operand));
  },
});

export const printf = defineBuiltin({
  name: 'printf',
  summary: printfProgram.summary,
  usage: '[-v var] format [arguments]',
  notes: printfProgram.notes,
  options: { variable: { flags: '-v', value: 'NAME', help: 'put the text in a variable' } },
  *run(shell, { options, operands }): Run {
    const { text, status } = new Printing(shell.proc, operands, (message) => shell.warn(`printf: ${message}`));
    if (options.variable === undefined) shell.proc.print(text);
    else assignTo(shell, options.variable, text);
    return status;
  },
});

export const kill = defineBuiltin({
  ...killProgram,
  run(shell, { operands }): Run {
    const signalJob = (spec: Bytes, signal: Signalling): void => {
      const job = shell.jobs.find(spec);
      if (signal === 0) return;
      signalFamily(job.procs, signal);
      if (isStopped(job) && (signal === 'TERM' || signal === 'HUP')) signalFamily(job.procs, 'CONT');
    };
    return runKill(shell.proc, operands, { signalJob, complain: (message) => shell.warn(`kill: ${message}`) });
  },
});
