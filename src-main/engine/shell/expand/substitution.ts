import type { CommandExpansionPart, ProcessSubstitutionPart, Statement } from 'unbash';
import { waitFor } from '../../kernel/exec.ts';
import { Reader } from '../../kernel/reader.ts';
import type { Run } from '../../kernel/run.ts';
import { pipe } from '../../kernel/streams.ts';
import type { Bytes } from '../../text/bytes.ts';
import { forkSubshell } from '../children.ts';
import { runStatements } from '../execute.ts';
import { ShellError } from '../flow.ts';
import { describeFault, strayParenthesis } from '../parse.ts';
import { Redirections, replaceDescriptor } from '../redirect.ts';
import type { Shell } from '../shell.ts';

const HIGHEST_DESCRIPTOR = 63;

type Substitution = CommandExpansionPart | ProcessSubstitutionPart;

function statementsOf({ script, text, pos }: Substitution): readonly Statement[] {
  // Backquotes are parsed from their own unescaped text, and the rest in place.
  const [source, offset] = script?.source ? [script.source, 0] : [text, pos];
  const reported = script ? script.errors?.[0] : { message: 'maximum nesting', pos };
  const error = reported
    ? { ...reported, pos: reported.pos - offset }
    : script && strayParenthesis(source, script, offset);
  if (error) throw new ShellError(describeFault(source, error).message);
  return script?.commands ?? [];
}

/** `$(< file)` copies the file, and anything else runs. */
function* runInside(subshell: Shell, statements: readonly Statement[]): Run {
  const { proc, line } = subshell;
  const only = statements.length === 1 ? statements[0]?.command : undefined;
  subshell.source = { ...subshell.source, lineAt: () => line };
  subshell.traceDepth++;
  if (!subshell.options.has('inherit_errexit') && subshell.options.has('errexit')) subshell.setOption('errexit', false);
  // The shell is reading, not waiting for a job, so Ctrl-Z would leave it stuck.
  proc.ignoredSignals = [...new Set([...proc.ignoredSignals, 'TSTP' as const])];
  const first = only?.type === 'Command' && !only.name && only.prefix.length === 1 ? only.prefix[0] : undefined;
  if (first?.type !== 'Redirect' || first.operator !== '<') return yield* runStatements(subshell, statements, true);
  if (!(yield* new Redirections(subshell).apply([first]))) return 1;
  proc.print(yield* proc.stdin.all());
  return 0;
}

export function* substituteCommand(shell: Shell, part: CommandExpansionPart): Run<Bytes> {
  const { proc } = shell;
  const statements = statementsOf(part);
  const { readEnd, writeEnd } = pipe();
  const descriptors = new Map(proc.descriptors).set(1, writeEnd);
  const child = yield* forkSubshell(shell, { descriptors }, (subshell) => runInside(subshell, statements));
  const reader = new Reader(proc, proc.hold(readEnd));
  try {
    const output = yield* reader.all();
    shell.status = yield* waitFor(child);
    shell.substitutionStatus = shell.status;
    if (output.includes('\0')) shell.warn('warning: command substitution: ignored null byte in input');
    let end = output.length;
    while (output[end - 1] === '\n') end--;
    return output.slice(0, end).replaceAll('\0', '');
  } finally {
    reader.close();
  }
}

export function* substituteProcess(shell: Shell, part: ProcessSubstitutionPart): Run<Bytes> {
  const { proc } = shell;
  const statements = statementsOf(part);
  const { readEnd, writeEnd } = pipe();
  const [ours, theirs, theirFd] = part.operator === '<' ? [readEnd, writeEnd, 1] : [writeEnd, readEnd, 0];
  const descriptors = new Map(proc.descriptors).set(theirFd, theirs);
  for (const fd of shell.substitutedDescriptors) descriptors.delete(fd);
  const child = yield* forkSubshell(shell, { descriptors }, (subshell) => runInside(subshell, statements));
  shell.lastBackgroundPid = child.process.pid;
  shell.jobs.remember(child);
  let fd = HIGHEST_DESCRIPTOR;
  while (proc.descriptors.has(fd)) fd += fd > 10 && fd <= HIGHEST_DESCRIPTOR ? -1 : HIGHEST_DESCRIPTOR;
  replaceDescriptor(proc, fd, proc.hold(ours, fd));
  shell.substitutedDescriptors.push(fd);
  return `/dev/fd/${fd}`;
}

/** Closes what process substitutions opened for a command that has ended. */
export function closeSubstitutions({ proc, substitutedDescriptors }: Shell, kept: number): void {
  for (const fd of substitutedDescriptors.splice(kept)) {
    const stream = replaceDescriptor(proc, fd, undefined);
    if (stream) proc.release(stream);
  }
}
