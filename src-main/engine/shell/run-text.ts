import type { Run } from '../kernel/run.ts';
import type { Bytes } from '../text/bytes.ts';
import { runStatements } from './execute.ts';
import { FatalError, ShellError, ShellExit } from './flow.ts';
import { type CompleteCommand, PARSE_WORK_PER_BYTE, type Program, parseProgram } from './parse.ts';
import type { Shell, Source } from './shell.ts';

const SYNTAX_STATUS = 2;
const NO_ALIASES: ReadonlyMap<string, Bytes> = new Map();

export interface Origin {
  name: Bytes;
  file?: Bytes;
  /** The number of the text's first line. Left out at a prompt, where errors name no line. */
  firstLine?: number;
  /** What a syntax error names after the shell, such as `-c` or `eval`. */
  label?: string;
  /** The shell has nothing to do afterwards, so a lone command may take over its process. */
  isLast?: boolean;
  /** A syntax error ends the shell. */
  mustParse?: boolean;
}

function reportFault(shell: Shell, text: Bytes, { fault, lineAt }: Program, origin: Origin): void {
  if (!fault) return;
  const { name, label, firstLine } = origin;
  const atEnd = fault.incomplete && fault.position === text.length && !text.endsWith('\n');
  const line = lineAt(fault.position);
  const where =
    firstLine === undefined ? '' : `${label ? `${label}: ` : ''}line ${firstLine + line - Number(!atEnd)}: `;
  shell.proc.printError(`${name}: ${where}${fault.message}\n`);
  if (where && !fault.incomplete) shell.proc.printError(`${name}: ${where}\`${text.split('\n')[line - 1]}'\n`);
  shell.status = SYNTAX_STATUS;
  if (origin.mustParse) throw new ShellExit(SYNTAX_STATUS);
}

function* runCompleteCommand(shell: Shell, { statements }: CompleteCommand, isLast: boolean): Run<void> {
  try {
    yield* runStatements(shell, statements, isLast);
  } catch (error) {
    if (!(error instanceof ShellError)) throw error;
    shell.warn(error.message);
    shell.status = 1;
    if (shell.interactive) return;
    const endsCommandString = shell.inputFlag === 'c' && shell.subshellDepth === 0 && !shell.options.has('errexit');
    if (error instanceof FatalError) throw new ShellExit(endsCommandString ? 127 : 1);
    if (shell.options.has('errexit')) throw new ShellExit(1);
  }
}

/** Runs shell text, one complete command at a time, up to its first syntax error. */
export function* runText(shell: Shell, text: Bytes, origin: Origin): Run {
  shell.spend(10 + text.length * PARSE_WORK_PER_BYTE);
  const program = parseProgram(text);
  const { name, file, firstLine } = origin;
  const lineAt: Source['lineAt'] = (position) => (firstLine ? firstLine - 1 + program.lineAt(position) : 0);
  const { source, position } = shell;
  const isLone = origin.isLast === true && !program.fault && program.commands.length === 1;
  shell.descend();
  try {
    if (program.commands.length === 0 && !shell.interactive) shell.status = 0;
    for (const command of program.commands) {
      if (shell.options.has('verbose')) shell.proc.printError(`${text.slice(command.start, command.end)}\n`);
      if (shell.options.has('noexec') && !shell.interactive) continue;
      shell.source = { name, file, lineAt, aliases: shell.options.has('expand_aliases') ? shell.aliases : NO_ALIASES };
      yield* runCompleteCommand(shell, command, isLone && command.statements.length === 1);
    }
    reportFault(shell, text, program, origin);
    return shell.status;
  } finally {
    shell.ascend();
    shell.source = source;
    shell.position = position;
  }
}

/** Runs text as part of the command that is running, as `eval` and traps do. */
export function evaluateText(shell: Shell, text: Bytes, label: string): Run {
  const { name, file } = shell.source;
  return runText(shell, text, { name, file, label, firstLine: shell.line || undefined });
}
