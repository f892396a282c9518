import { NotSimulated } from '../errors.ts';
import { type Bytes, wordsOf } from '../text/bytes.ts';
import { table } from '../text/table.ts';
import { SystemError } from '../world/errno.ts';
import { baseName } from '../world/files/paths.ts';
import { type Arguments, type Grammar, HelpWanted, type OptionSpecs, parseArguments, UsageError } from './options.ts';
import { FAILURE_WORK, type Proc } from './proc.ts';
import { CommandError, type Run } from './run.ts';

export const NOT_SIMULATED_STATUS = 2;

/** The spec of a command or a shell builtin. Parsing, `--help`, `man` and completion all come from it. */
export interface Manual<Specs extends OptionSpecs = OptionSpecs> extends Grammar<Specs> {
  name: string;
  /** Other names of the same program; `calledAs` tells them apart. */
  aliases?: readonly string[];
  /** One line, as `whatis` gives it. */
  summary: string;
  /** What follows the name in the synopsis. */
  usage: string;
  /** More for the manual: subcommands, syntax, and how ours differs. */
  notes?: string;
}

/** A command is a spec and a run function. */
export interface Command<Specs extends OptionSpecs = OptionSpecs> extends Manual<Specs> {
  /** It lives in /usr/sbin rather than /usr/bin. */
  admin?: true;
  /** It is installed only on hosts that have this image. `routed` stands for every host of a fleet with links. */
  image?: string;
  /** The shell runs it itself, so it works with no file and no new process. */
  builtin?: true;
  /** A builtin that is no part of bash, so its messages do not start with the shell's name. */
  foreign?: true;
  /** The exit status for a bad command line. By default 1. */
  usageStatus?: number;
  /** The whole message for a bad command line, where the real tool does not follow GNU's. */
  describeMisuse?(error: UsageError): Bytes;
  /** Words that may come next, given the operands so far. Without it, or for undefined, paths are offered. */
  complete?(proc: Proc, operands: readonly Bytes[]): Iterable<Bytes> | undefined;
  run(proc: Proc, args: Arguments<Specs>): Run;
}

export function defineCommand<const Specs extends OptionSpecs>(command: Command<Specs>): Command {
  return command as unknown as Command;
}

export function describeOptions({ options }: Grammar): Bytes {
  const rows = Object.values(options).map(({ flags, value, optional, help }) => {
    const names = wordsOf(flags);
    const joint = names.at(-1)?.startsWith('--') ? '=' : ' ';
    const argument = optional ? `[${joint.trim()}${value}]` : `${joint}${value}`;
    return [`  ${names.join(', ')}${value ? argument : ''}`, help];
  });
  return table(rows, 'll', '  ');
}

export function helpText(command: Manual): Bytes {
  const { name, usage, summary, notes, notSimulated } = command;
  const sections = [
    `Usage: ${name} ${usage}\n${summary.charAt(0).toUpperCase()}${summary.slice(1)}.\n`,
    describeOptions(command),
    notes ? `${notes}\n` : '',
    notSimulated ? `Not simulated: ${wordsOf(notSimulated).join(' ')}\n` : '',
  ];
  return sections.filter((section) => section !== '').join('\n');
}

function reportFailure(proc: Proc, command: Command, error: unknown): number {
  if (error instanceof HelpWanted) {
    proc.print(helpText(command));
    return 0;
  }
  if (error instanceof UsageError) {
    proc.spend(FAILURE_WORK);
    const gnuStyle = `${proc.name}: ${error.message}\nTry '${proc.name} --help' for more information.\n`;
    proc.printError(command.describeMisuse?.(error) ?? gnuStyle);
    return command.usageStatus ?? 1;
  }
  if (!(error instanceof CommandError || error instanceof NotSimulated || error instanceof SystemError)) throw error;
  proc.warn(error instanceof SystemError && error.code === 'ENOSPC' ? `write error: ${error.message}` : error.message);
  if (error instanceof NotSimulated) return NOT_SIMULATED_STATUS;
  return error instanceof CommandError ? error.status : 1;
}

/** Runs a command in this process. `name` is what its messages start with. */
export function* runCommand(proc: Proc, command: Command, argv: readonly Bytes[], name?: Bytes): Run {
  const outerName = proc.name;
  proc.name = name ?? baseName(argv[0] ?? '');
  try {
    if (command.parsing === 'raw' && !command.builtin && argv[1] === '--help') throw new HelpWanted();
    const status = yield* command.run(proc, parseArguments(command, argv));
    if (proc.shouldPause) yield* proc.pause();
    return status;
  } catch (error) {
    return reportFailure(proc, command, error);
  } finally {
    proc.name = outerName;
  }
}
