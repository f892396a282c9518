import type { Run } from '../kernel/run.ts';
import { Signalled } from '../kernel/run.ts';
import type { Signal } from '../world/signals.ts';
import { Return, ShellError, ShellExit } from './flow.ts';
import { evaluateText } from './run-text.ts';
import type { Shell } from './shell.ts';

const IGNORED_AT_A_PROMPT: readonly Signal[] = ['TERM', 'QUIT', 'TSTP', 'TTIN', 'TTOU'];

/** Runs a trap, if it is set, and leaves `$?` as it was. */
export function* runTrap(shell: Shell, condition: string): Run<void> {
  const action = shell.traps.get(condition);
  if (!action || shell.inTrap) return;
  const { status, pipeStatus } = shell;
  shell.inTrap = true;
  try {
    yield* evaluateText(shell, action, 'trap');
  } finally {
    shell.inTrap = false;
  }
  shell.status = status;
  shell.pipeStatus = pipeStatus;
}

/** A trapped signal waits until the running command has ended. */
export function* runPendingTraps(shell: Shell): Run<void> {
  if (shell.inTrap) return;
  for (const signal of shell.pendingTraps.splice(0)) yield* runTrap(shell, signal);
}

/** A command has failed: the time for the ERR trap and `set -e`. */
export function* noteFailure(shell: Shell, status: number): Run<void> {
  if (shell.conditionDepth > 0) return;
  shell.status = status;
  yield* runTrap(shell, 'ERR');
  if (shell.options.has('errexit')) throw new ShellExit(status);
}

function* statusOf(shell: Shell, body: Run): Run {
  try {
    return yield* body;
  } catch (error) {
    if (error instanceof ShellExit || error instanceof Return) return error.status;
    if (!(error instanceof ShellError)) throw error;
    shell.warn(error.message);
    return 1;
  }
}

function* runExitTrap(shell: Shell): Run {
  shell.inTrap = false;
  yield* runTrap(shell, 'EXIT');
  return shell.status;
}

/** The whole life of a shell or subshell: its signals, its body and its EXIT trap. */
export function* liveAsShell(shell: Shell, body: Run): Run {
  shell.proc.onSignal = (signal) => {
    if (!shell.traps.has(signal)) return shell.interactive && IGNORED_AT_A_PROMPT.includes(signal);
    if (!shell.pendingTraps.includes(signal)) shell.pendingTraps.push(signal);
    return true;
  };
  try {
    shell.status = yield* statusOf(shell, body);
  } catch (error) {
    if (error instanceof Signalled) yield* statusOf(shell, runExitTrap(shell));
    throw error;
  }
  return shell.traps.has('EXIT') ? yield* statusOf(shell, runExitTrap(shell)) : shell.status;
}
