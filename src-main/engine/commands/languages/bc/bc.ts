import { defineCommand } from '#engine/kernel/command.ts';
import type { Proc } from '#engine/kernel/proc.ts';
import { CommandError, type Run } from '#engine/kernel/run.ts';
import { type Bytes, trim } from '#engine/text/bytes.ts';
import { attempt, SystemError } from '#engine/world/errno.ts';
import { BadSyntax, Calculator } from './calculator.ts';
import { formatDecimal, MathError } from './decimal.ts';

const MATH_LIBRARY_SCALE = 20;
const FAILURE_WORK = 200;
const FULL_ROW = /.{68}(?=.)/g;

function answer(proc: Proc, calculator: Calculator, line: Bytes, place: Bytes): void {
  try {
    for (const value of calculator.evaluate(line)) proc.print(`${formatDecimal(value).replace(FULL_ROW, '$&\\\n')}\n`);
  } catch (error) {
    if (error instanceof BadSyntax) proc.printError(`${place}: syntax error\n`);
    else if (error instanceof MathError) proc.printError(`Runtime error (func=(main), adr=3): ${error.message}\n`);
    else throw error;
    proc.spend(FAILURE_WORK);
  }
}

export const bc = defineCommand({
  name: 'bc',
  summary: 'calculate with as many digits as are wanted',
  usage: '[OPTION]... [FILE]...',
  notes:
    'It has arithmetic, comparisons, variables, scale, sqrt and length.\nBranches, loops, other functions and other bases are not simulated.',
  options: {
    mathLibrary: { flags: '-l --mathlib', help: `start with a scale of ${MATH_LIBRARY_SCALE}` },
    quiet: { flags: '-q --quiet', help: 'print no welcome, as is always the case here' },
  },
  notSimulated: '-i --interactive -s --standard -w --warn -h -v',
  *run(proc, { options, operands }): Run {
    const calculator = new Calculator(options.mathLibrary ? MATH_LIBRARY_SCALE : 0, (work) => proc.spend(work));
    for (const path of [...operands, '-']) {
      const input = attempt(() => proc.open(path));
      if (input instanceof SystemError) throw new CommandError(`File ${path} is unavailable.`);
      for (let number = 1, line = yield* input.line(); line !== null; number++, line = yield* input.line()) {
        if (trim(line) === 'quit') return 0;
        answer(proc, calculator, line, `${path === '-' ? '(standard_in)' : path} ${number}`);
      }
    }
    return 0;
  },
});
