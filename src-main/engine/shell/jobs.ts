import type { Proc } from '../kernel/proc.ts';
import type { Bytes } from '../text/bytes.ts';
import { sendSignal } from '../world/processes.ts';
import type { Signal } from '../world/signals.ts';
import { ShellError } from './flow.ts';

const REMEMBERED_JOBS = 1000;
const STATE_COLUMNS = 24;

const SIGNAL_WORDS: Partial<Record<Signal, string>> = {
  HUP: 'Hangup',
  INT: 'Interrupt',
  QUIT: 'Quit',
  ABRT: 'Aborted',
  KILL: 'Killed',
  USR1: 'User defined signal 1',
  SEGV: 'Segmentation fault',
  USR2: 'User defined signal 2',
  PIPE: 'Broken pipe',
  ALRM: 'Alarm clock',
  TERM: 'Terminated',
};

export const describeSignal = (signal: Signal): string => SIGNAL_WORDS[signal] ?? `Signal ${signal}`;

/** A pipeline that runs in the background or has been stopped. */
export interface ShellJob {
  number: number;
  text: Bytes;
  procs: readonly Proc[];
  /** `disown -h`: it gets no hangup from the shell. */
  spared?: true;
}

export const isDone = ({ procs }: Pick<ShellJob, 'procs'>): boolean => procs.every((proc) => proc.exit);
export const isStopped = ({ procs }: Pick<ShellJob, 'procs'>): boolean =>
  procs.some((proc) => !proc.exit && proc.process.stopped);

/** These processes and all that they have started, as far as they are alive: a process group. */
export function familyOf(procs: readonly Proc[]): Proc[] {
  const belongs = (proc: Proc | null): boolean => proc !== null && (procs.includes(proc) || belongs(proc.parent));
  return procs[0]?.machine.procs.filter(belongs) ?? [];
}

export function signalFamily(procs: readonly Proc[], signal: Signal): void {
  for (const proc of familyOf(procs)) sendSignal(proc.host, proc.process.pid, signal);
}

function stateOf(job: ShellJob): string {
  const exit = job.procs.at(-1)?.exit;
  if (isStopped(job)) return 'Stopped';
  if (!exit || !isDone(job)) return 'Running';
  if ('signal' in exit) return describeSignal(exit.signal);
  return exit.status === 0 ? 'Done' : `Exit ${exit.status}`;
}

export class JobTable {
  /** The most recently started or stopped is last. */
  #jobs: readonly ShellJob[];
  /** A subshell can list its parent's jobs, but not wait for them. */
  #inherited: boolean;
  /** Children by pid, kept after their job is gone so that `wait` can still give their status. */
  readonly children = new Map<number, Proc>();

  constructor(parent?: JobTable) {
    this.#jobs = parent ? parent.#jobs : [];
    this.#inherited = parent !== undefined;
  }

  get all(): ShellJob[] {
    return this.#jobs.toSorted((a, b) => a.number - b.number);
  }

  get own(): ShellJob[] {
    return this.#inherited ? [] : this.all;
  }

  add(text: Bytes, procs: readonly Proc[], number?: number): ShellJob {
    if (this.#inherited) this.#jobs = [];
    this.#inherited = false;
    if (this.#jobs.length >= REMEMBERED_JOBS) this.#jobs = this.#jobs.filter((job) => !isDone(job));
    const job = { number: number ?? Math.max(0, ...this.#jobs.map((other) => other.number)) + 1, text, procs };
    this.#jobs = [...this.#jobs, job];
    for (const proc of procs) this.remember(proc);
    return job;
  }

  remember(child: Proc): void {
    const [oldest] = this.children.keys();
    if (oldest !== undefined && this.children.size >= REMEMBERED_JOBS) this.children.delete(oldest);
    this.children.set(child.process.pid, child);
  }

  remove(job: ShellJob): void {
    this.#jobs = this.#jobs.filter((other) => other !== job);
  }

  /** Reads `%1`, `%+`, `%-`, `%name` or `%?text`. */
  find(spec: Bytes = '%+'): ShellJob {
    const job = this.#matching(spec.replace(/^%/, ''));
    if (!job) throw new ShellError(`${spec === '%+' ? 'current' : spec}: no such job`);
    return job;
  }

  markOf(job: ShellJob): string {
    if (job === this.#jobs.at(-1)) return '+';
    return job === this.#jobs.at(-2) ? '-' : ' ';
  }

  /** A line of `jobs`. */
  describe(job: ShellJob, withPid = false): Bytes {
    const state = stateOf(job);
    const pid = withPid ? job.procs[0]?.process.pid : '';
    const text = state === 'Running' ? `${job.text} &` : job.text;
    return `[${job.number}]${this.markOf(job)} ${pid} ${state.padEnd(STATE_COLUMNS)}${text}\n`;
  }

  #matching(key: Bytes): ShellJob | undefined {
    if (key === '' || key === '%' || key === '+') return this.#jobs.at(-1);
    if (key === '-') return this.#jobs.at(-2) ?? this.#jobs.at(-1);
    if (/^\d+$/.test(key)) return this.#jobs.find((job) => job.number === Number(key));
    return this.#jobs.findLast(({ text }) =>
      key.startsWith('?') ? text.includes(key.slice(1)) : text.startsWith(key),
    );
  }
}
