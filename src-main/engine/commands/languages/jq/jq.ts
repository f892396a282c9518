import { defineCommand } from '#engine/kernel/command.ts';
import type { UsageError } from '#engine/kernel/options.ts';
import type { Run } from '#engine/kernel/run.ts';
import { type Bytes, encodeUtf8 } from '#engine/text/bytes.ts';
import { CompileError } from './errors.ts';
import { Execution } from './execution.ts';
import { GRAMMAR, readInvocation, USAGE_STATUS } from './invocation.ts';

const COMPILE_STATUS = 3;

/** jq follows the faulty line with as many spaces as the fault's column. */
function describeFault(program: string, { message, at }: CompileError): string {
  const linesBefore = program.slice(0, at).split('\n');
  const line = program.split('\n')[linesBefore.length - 1];
  const padding = ' '.repeat(linesBefore.at(-1)?.length ?? 0);
  return `jq: error: ${message} at <top-level>, line ${linesBefore.length}:\n${line}${padding}\n`;
}

function describeCompileError(program: string, error: CompileError): string {
  const first = describeFault(program, error);
  return error.hint
    ? `${first}${describeFault(program, error.hint)}jq: 2 compile errors\n`
    : `${first}jq: 1 compile error\n`;
}

function describeMisuse({ flag, message }: UsageError): Bytes {
  return `jq: ${flag ? `Unknown option ${flag}` : message}\nUse jq --help for help with command-line options.\n`;
}

export const jq = defineCommand({
  name: 'jq',
  summary: 'filter and reshape JSON',
  usage: '[OPTION]... FILTER [FILE]...',
  notes: `The language is that of jq 1.6, without modules and the rarer functions of C's maths library. A filter that calls
input or inputs starts once all the input has arrived. Regular expressions are Perl's, and know only ASCII's classes.`,
  ...GRAMMAR,
  parsing: 'raw',
  usageStatus: USAGE_STATUS,
  describeMisuse,
  *run(proc, { operands }): Run {
    const invocation = yield* readInvocation(proc, operands);
    if (invocation.options.version) {
      proc.print('jq-1.6\n');
      return 0;
    }
    try {
      return yield* new Execution(proc, invocation).run();
    } catch (error) {
      if (!(error instanceof CompileError)) throw error;
      proc.printError(encodeUtf8(describeCompileError(invocation.program, error)));
      return COMPILE_STATUS;
    }
  },
});
