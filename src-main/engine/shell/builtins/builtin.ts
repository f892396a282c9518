import { NotSimulated } from '../../errors.ts';
import { helpText, type Manual, NOT_SIMULATED_STATUS } from '../../kernel/command.ts';
import { type Arguments, HelpWanted, type OptionSpecs, parseArguments, UsageError } from '../../kernel/options.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import type { Bytes } from '../../text/bytes.ts';
import { SystemError } from '../../world/errno.ts';
import { FatalError, ShellError } from '../flow.ts';
import type { Call } from '../invoke.ts';
import type { Shell } from '../shell.ts';

const USAGE_STATUS = 2;
const USAGE_WORK = 400;

/** A command that works on the shell itself, and so has no file. Its options end at the first operand. */
export interface Builtin<Specs extends OptionSpecs = OptionSpecs> extends Manual<Specs> {
  /** `--help` is a word like any other to it. */
  takesHelpAsOperand?: true;
  run(shell: Shell, args: Arguments<Specs>, call: Call): Run;
}

export function defineBuiltin<const Specs extends OptionSpecs>(builtin: Builtin<Specs>): Builtin {
  return { parsing: 'posix', ...builtin } as unknown as Builtin;
}

function describeMisuse({ flag, message }: UsageError): Bytes {
  const needy = /^option requires an argument -- '(.)'$/.exec(message)?.[1];
  if (needy) return `-${needy}: option requires an argument`;
  return flag ? `${flag.slice(0, 2)}: invalid option` : message;
}

function reportFailure(shell: Shell, builtin: Builtin, name: Bytes, error: unknown): number {
  if (error instanceof HelpWanted) {
    shell.proc.print(helpText(builtin));
    return USAGE_STATUS;
  }
  if (error instanceof UsageError) {
    shell.spend(USAGE_WORK);
    if (error.message !== '') shell.warn(`${name}: ${describeMisuse(error)}`);
    shell.proc.printError(`${name}: usage: ${name} ${builtin.usage}\n`);
    return USAGE_STATUS;
  }
  const isExpected = [CommandError, NotSimulated, ShellError, SystemError].some((kind) => error instanceof kind);
  if (!(isExpected && error instanceof Error) || error instanceof FatalError) throw error;
  shell.warn(`${name}: ${error.message}`);
  if (error instanceof NotSimulated) return NOT_SIMULATED_STATUS;
  return error instanceof CommandError ? error.status : 1;
}

export function* runBuiltin(shell: Shell, builtin: Builtin, call: Call): Run {
  const { argv } = call;
  try {
    if (argv[1] === '--help' && !builtin.takesHelpAsOperand) throw new HelpWanted();
    return yield* builtin.run(shell, parseArguments(builtin, argv), call);
  } catch (error) {
    return reportFailure(shell, builtin, argv[0] ?? '', error);
  }
}

/** Acts on each operand, going on after a failure. Gives the exit status. */
export function eachOperand(
  shell: Shell,
  name: Bytes,
  operands: readonly Bytes[],
  act: (operand: Bytes) => void,
): number {
  let status = 0;
  for (const operand of operands) {
    shell.spend(10);
    try {
      act(operand);
    } catch (error) {
      if (!(error instanceof ShellError) || error instanceof FatalError) throw error;
      shell.warn(`${name}: ${error.message}`);
      status = 1;
    }
  }
  return status;
}

export function wholeNumber(text: Bytes, problem = 'numeric argument required'): number {
  if (!/^ *[-+]?\d{1,18} *$/.test(text)) throw new CommandError(`${text}: ${problem}`);
  return Number(text);
}
