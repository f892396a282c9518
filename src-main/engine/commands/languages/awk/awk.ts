import { defineCommand } from '#engine/kernel/command.ts';
import { UsageError } from '#engine/kernel/options.ts';
import type { Proc } from '#engine/kernel/proc.ts';
import { CommandError, type Run } from '#engine/kernel/run.ts';
import type { Bytes } from '#engine/text/bytes.ts';
import { RegexError } from '#engine/text/regex/index.ts';
import { attempt, SystemError } from '#engine/world/errno.ts';
import { compileProgram } from './compile.ts';
import { unescapeString } from './escapes.ts';
import { assignOperand } from './main-input.ts';
import { parseProgram } from './parse.ts';
import { Runtime } from './runtime.ts';
import { FAILURE_STATUS } from './syntax.ts';
import { Input, RunTimeError, tableIn } from './values.ts';

const PROGRAM_BYTE_WORK = 10;

function* readProgram(proc: Proc, paths: readonly Bytes[]): Run<Bytes> {
  const texts: Bytes[] = [];
  for (const path of paths) {
    const input = attempt(() => proc.open(path));
    if (input instanceof SystemError) throw new CommandError(`cannot open ${path} (${input.message})`, FAILURE_STATUS);
    texts.push(yield* input.all());
    input.close();
  }
  return texts.join('\n');
}

function describeInvocation({ proc, special }: Runtime, operands: readonly Bytes[]): void {
  const argv = [proc.name, ...operands];
  special.ARGC.value = argv.length;
  for (const [index, word] of argv.entries()) tableIn(special.ARGV).set(String(index), { value: new Input(word) });
  for (const [name, text] of proc.env) tableIn(special.ENVIRON).set(name, { value: new Input(text) });
}

/** A fault of the program in mawk's words, or any other error as it is. */
function explained({ special }: Runtime, error: unknown): unknown {
  if (error instanceof SystemError) {
    return new CommandError(
      `${error.code === 'EISDIR' ? 'read error' : 'write failure'} (${error.message})`,
      FAILURE_STATUS,
    );
  }
  if (!(error instanceof RunTimeError || error instanceof RegexError)) return error;
  const reason = error instanceof RegexError ? `regular expression compile failed (${error.message})` : error.message;
  const [file, fnr, nr] = [special.FILENAME, special.FNR, special.NR].map(({ value }) =>
    value instanceof Input ? value.text : value,
  );
  return new CommandError(`run time error: ${reason}\n\tFILENAME="${file}" FNR=${fnr} NR=${nr}`, FAILURE_STATUS);
}

function describeMisuse({ flag, message }: UsageError): Bytes {
  if (flag) return `awk: not an option: ${flag}\n`;
  return `awk: ${message.replace(/^option requires an argument -- '(.)'$/, 'option -$1 lacks argument')}\n`;
}

export const awk = defineCommand({
  name: 'awk',
  aliases: ['mawk', 'gawk', 'nawk'],
  summary: 'scan text for patterns, and act on its fields',
  usage: "[-F SEPARATOR] [-v NAME=VALUE]... {'PROGRAM' | -f FILE} [FILE | NAME=VALUE]...",
  notes: `The language is POSIX awk, with these additions from gawk: gensub, patsplit, match with an array of groups, asort,
asorti, strtonum, typeof, the time and bit functions, switch, arrays of arrays, FPAT, IGNORECASE, RT and
PROCINFO["sorted_in"]. Output is never held back, and for-in visits whole numbers in order and other keys oldest first.`,
  parsing: 'posix',
  options: {
    separator: { flags: '-F --field-separator', value: 'SEPARATOR', help: 'split fields at this text or pattern' },
    assignments: { flags: '-v --assign', value: 'NAME=VALUE', repeats: true, help: 'set a variable before BEGIN' },
    files: { flags: '-f --file', value: 'FILE', repeats: true, help: 'read the program from a file' },
  },
  notSimulated: `-W -b -c -C -d -D -e -E -g -i -l -L -M -N -n -o -O -p -P -r -s -S -t -V --bignum --characters-as-bytes --csv
    --exec --include --lint --load --non-decimal-data --posix --profile --re-interval --sandbox --source --traditional`,
  usageStatus: FAILURE_STATUS,
  describeMisuse,
  *run(proc, { options, operands }): Run {
    const source = options.files.length > 0 ? yield* readProgram(proc, options.files) : operands.shift();
    if (source === undefined) throw new UsageError("no program given; try 'awk --help'");
    proc.spend(source.length * PROGRAM_BYTE_WORK);
    const runtime = new Runtime(proc);
    try {
      const code = compileProgram(runtime, parseProgram(source));
      describeInvocation(runtime, operands);
      if (options.separator !== undefined) runtime.special.FS.value = unescapeString(options.separator);
      const improper = options.assignments.find((assignment) => !assignOperand(runtime, assignment));
      if (improper !== undefined) throw new UsageError(`improper assignment: -v ${improper}`);
      yield* code.run(runtime);
      yield* runtime.channels.closeOutputs();
      return runtime.status;
    } catch (error) {
      const failure = explained(runtime, error);
      if (failure instanceof CommandError) runtime.channels.flush();
      throw failure;
    }
  },
});
