import { LimitError } from '../errors.ts';
import { Job } from '../kernel/job.ts';
import { LIMIT_STATUS } from '../kernel/machine.ts';
import { type Run, Signalled } from '../kernel/run.ts';
import type { Terminal } from '../kernel/terminal.ts';
import type { Bytes } from '../text/bytes.ts';
import { SystemError } from '../world/errno.ts';
import { signalNumber } from '../world/signals.ts';
import { complete } from './complete.ts';
import { ShellError, ShellExit } from './flow.ts';
import { expandHistory, remember } from './history.ts';
import { isDone, signalFamily } from './jobs.ts';
import { needsMore, PARSE_WORK_PER_BYTE } from './parse.ts';
import { expandPrompt } from './prompt.ts';
import { runText } from './run-text.ts';
import type { Shell } from './shell.ts';
import { runPendingTraps } from './traps.ts';

const DEFAULT_PROMPT = '\\u@\\h:\\w\\$ ';
const CRASH_STATUS = 70;

/** Deals with whatever ended a line early, and gives the status. Only `exit` and a fatal signal get past. */
function recover(shell: Shell, terminal: Terminal, error: unknown): number {
  const { proc } = shell;
  if (error instanceof Signalled && (error.signal === 'INT' || error.signal === 'PIPE')) {
    return 128 + signalNumber(error.signal);
  }
  if (error instanceof ShellExit || error instanceof Signalled) throw error;
  if (error instanceof LimitError) {
    proc.machine.reportLimit(proc, error);
    return LIMIT_STATUS;
  }
  if (error instanceof ShellError || error instanceof SystemError) {
    terminal.notify(`bash: ${error.message}\n`);
    return 1;
  }
  proc.machine.reportCrash(proc, error);
  return CRASH_STATUS;
}

function* survive<Result>(shell: Shell, terminal: Terminal, run: Run<Result>): Run<Result | undefined> {
  try {
    return yield* run;
  } catch (error) {
    shell.status = recover(shell, terminal, error);
    return undefined;
  }
}

function* preparePrompt(shell: Shell): Run<Bytes> {
  const { jobs, proc, variables, status } = shell;
  for (const job of jobs.all.filter(isDone)) {
    proc.printError(jobs.describe(job));
    jobs.remove(job);
  }
  yield* runPendingTraps(shell);
  const hook = variables.text('PROMPT_COMMAND');
  if (hook) yield* runText(shell, hook, { name: 'bash' });
  shell.status = status;
  const prompt = yield* expandPrompt(shell, variables.text('PS1') ?? '');
  shell.status = status;
  return prompt;
}

/** Null is Ctrl-D. */
function* readCommand(shell: Shell, terminal: Terminal, prompt: Bytes): Run<Bytes | null> {
  const { proc, status } = shell;
  const request = { prompt, program: 'bash', status, complete: (line: Bytes) => complete(shell, line) };
  let text = yield* terminal.readLine(proc, request);
  while (text !== null && terminal.attended) {
    shell.spend(text.length * PARSE_WORK_PER_BYTE);
    if (!needsMore(text)) break;
    const more = yield* expandPrompt(shell, shell.variables.text('PS2') ?? '');
    const line = yield* terminal.readLine(proc, { ...request, prompt: more, continuation: true });
    if (line === null) break;
    text += `\n${line}`;
  }
  return text;
}

function* runLine(shell: Shell, terminal: Terminal, prompt: Bytes): Run<void> {
  const typed = yield* readCommand(shell, terminal, prompt);
  if (typed === null) {
    shell.proc.printError(shell.options.has('login_shell') ? 'logout\n' : 'exit\n');
    throw new ShellExit(shell.status);
  }
  const text = shell.options.has('histexpand') ? expandHistory(shell, typed) : typed;
  if (text !== typed) shell.proc.printError(`${text}\n`);
  remember(shell, text);
  shell.variables.set('COLUMNS', String(terminal.columns));
  shell.variables.set('LINES', String(terminal.rows));
  yield* runText(shell, text, { name: 'bash' });
}

/** Prompts and runs commands until the player leaves. */
export function* interact(shell: Shell, startup: Run<void>): Run {
  const { proc, variables } = shell;
  const { terminal } = proc.stream(0);
  if (!terminal) return 0;
  variables.set('PS1', DEFAULT_PROMPT);
  variables.set('PS2', '> ');
  try {
    yield* survive(shell, terminal, startup);
    for (;;) {
      // The line may have used up its budget, or left a background job that will. The prompt must not depend on it.
      proc.job = new Job(proc.world.now);
      const { status } = shell;
      const prompt = (yield* survive(shell, terminal, preparePrompt(shell))) ?? '$ ';
      shell.status = status;
      if (proc.job.exhausted) proc.job = new Job(proc.world.now);
      yield* survive(shell, terminal, runLine(shell, terminal, prompt));
    }
  } catch (error) {
    const hungUp = error instanceof Signalled ? shell.jobs.all.filter((job) => !job.spared) : [];
    for (const { procs } of hungUp) signalFamily(procs, 'HUP');
    throw error;
  }
}
