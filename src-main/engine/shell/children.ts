import type { ForkOptions } from '../kernel/machine.ts';
import type { Proc } from '../kernel/proc.ts';
import { type Run, Signalled } from '../kernel/run.ts';
import type { Bytes } from '../text/bytes.ts';
import { attempt, SystemError } from '../world/errno.ts';
import { signalNumber } from '../world/signals.ts';
import { ShellError } from './flow.ts';
import { describeSignal, familyOf, isDone, isStopped } from './jobs.ts';
import { Shell } from './shell.ts';
import { liveAsShell } from './traps.ts';

const FORK_RETRIES = 4;
/** A retry is dear and earns nothing back by sleeping, so that a fork bomb soon starves. */
const RETRY_WORK = 20_000;
const SUBSHELL_WORK = 100;
const STOPPED_STATUS = 128 + signalNumber('TSTP');

/** Starts a child with `start`, and tries again while the host has too many processes. */
export function* forkPatiently(shell: Shell, start: () => Proc): Run<Proc> {
  shell.spend(shell.copyWork);
  shell.proc.process.env = shell.variables.environment();
  for (let retries = 0; ; retries++) {
    const child = attempt(start);
    if (!(child instanceof SystemError)) return child;
    if (retries === FORK_RETRIES) throw new ShellError(`fork: ${child.message}`);
    shell.proc.printError(`${shell.source.name}: fork: retry: ${child.message}\n`);
    shell.spend(RETRY_WORK);
    yield;
  }
}

export function forkSubshell(shell: Shell, options: ForkOptions, body: (subshell: Shell) => Run): Run<Proc> {
  shell.spend(SUBSHELL_WORK + shell.copyWork);
  const start = (child: Proc): Run => {
    // The state is copied now, not at the child's first turn, by when the parent may have moved on.
    const subshell = new Shell(child, shell);
    const errorTrap = shell.options.has('errtrace') ? shell.traps.get('ERR') : undefined;
    if (errorTrap) subshell.traps = new Map([['ERR', errorTrap]]);
    return liveAsShell(subshell, body(subshell));
  };
  return forkPatiently(shell, () => shell.proc.machine.fork(shell.proc, options, start));
}

/** Ctrl-C reaches the children too, and the shell gives up the line only if they did not deal with it themselves. */
function* outlast(shell: Shell, procs: readonly Proc[]): Run<void> {
  const ready = (): boolean => isDone({ procs }) || (shell.interactive && isStopped({ procs }));
  let interruption: Signalled | undefined;
  while (!ready()) {
    try {
      yield { ready };
    } catch (error) {
      if (!(error instanceof Signalled && error.signal === 'INT') || ready()) throw error;
      interruption = error;
    }
  }
  const wasFatal = procs.some((proc) => proc.status === 128 + signalNumber('INT'));
  if (interruption && (wasFatal || shell.loopDepth > 0)) throw interruption;
}

function reportDeath(shell: Shell, { exit, process }: Proc, describe: () => Bytes): void {
  if (!exit || !('signal' in exit) || exit.signal === 'INT' || exit.signal === 'PIPE') return;
  const words = describeSignal(exit.signal);
  if (shell.interactive || exit.signal === 'TERM') shell.proc.printError(`${words}\n`);
  else shell.warn(`${String(process.pid).padStart(5)} ${words.padEnd(24)}${describe()}`);
}

export function pipelineStatus(shell: Shell, statuses: readonly number[]): number {
  return (shell.options.has('pipefail') ? statuses.findLast((status) => status !== 0) : statuses.at(-1)) ?? 0;
}

/** Waits for a foreground pipeline, which Ctrl-Z turns into a job. Gives the status of each process. */
export function* waitInForeground(
  shell: Shell,
  procs: readonly Proc[],
  describe: () => Bytes,
  jobNumber?: number,
): Run<number[]> {
  yield* outlast(shell, procs);
  const last = procs.at(-1);
  if (isDone({ procs })) {
    if (last) reportDeath(shell, last, describe);
    return procs.map((proc) => proc.status);
  }
  for (const proc of familyOf(procs)) proc.background = true;
  shell.proc.terminal?.stopReadingKeys();
  shell.proc.printError(`\n${shell.jobs.describe(shell.jobs.add(describe(), procs, jobNumber))}`);
  return procs.map(() => STOPPED_STATUS);
}
