import { LimitError } from '../errors.ts';
import { SLICE_WORK } from '../limits.ts';
import { settle, TICK_MS, tick } from '../services/tick.ts';
import { SystemError } from '../world/errno.ts';
import { addProcess, type Exit, endProcess, type Process } from '../world/processes.ts';
import { defaultAction, type Signal } from '../world/signals.ts';
import { copyWorld, type World } from '../world/world.ts';
import type { Command } from './command.ts';
import { startLaunches } from './launch.ts';
import { type Heritage, Proc } from './proc.ts';
import { type Run, Signalled } from './run.ts';

const FORK_WORK = 150;
const TURN_WORK = 5;
const TICK_WORK = 1000;
export const LIMIT_STATUS = 137;
const CRASH_STATUS = 70;

/** What a child does not inherit. */
export interface ForkOptions extends Partial<Heritage> {
  process?: Partial<Process>;
}

/** The one scheduler. It runs every process of every host in turn and moves the clock, counting work, never wall time. */
export class Machine {
  readonly world: World;
  readonly commands: ReadonlyMap<string, Command>;
  /** The living processes, oldest first. */
  procs: readonly Proc[] = [];
  /** Bugs of ours that ended a process. */
  readonly crashes: Error[] = [];
  sliceLeft = 0;
  /** Longer ticks make quiet stretches, such as the past, cheap. */
  tickMs = TICK_MS;
  onTick: (() => void) | undefined;
  readonly #runs = new Map<Proc, Run>();
  #turn = 0;

  constructor(world: World, commands: ReadonlyMap<string, Command>) {
    this.world = world;
    this.commands = commands;
  }

  /** One that goes on exactly as this one would. There is none while a command runs, since that is no data. */
  copy(): Machine | undefined {
    if (this.procs.length > 0 || this.crashes.length > 0) return undefined;
    const copy = new Machine(copyWorld(this.world), this.commands);
    copy.#turn = this.#turn;
    return copy;
  }

  /** Runs `body` as the process that the host's table already lists. */
  adopt(process: Process, parent: Proc | null, heritage: Heritage, body: (proc: Proc) => Run): Proc {
    const proc = new Proc(this, process, parent, heritage);
    this.procs = [...this.procs, proc];
    this.#runs.set(proc, body(proc));
    return proc;
  }

  /** Throws EAGAIN when the host has too many processes. */
  fork(parent: Proc, options: ForkOptions, body: (child: Proc) => Run): Proc {
    parent.spend(FORK_WORK + this.procs.length);
    const { host = parent.host, job = parent.job, terminal = parent.terminal } = options;
    const { background = parent.background, descriptors = parent.descriptors } = options;
    const own = { role: 'task' as const, name: parent.process.name, title: parent.process.title, ...options.process };
    const process = addProcess(this.world, host, parent.process, own);
    return this.adopt(process, parent, { host, job, terminal, background, descriptors }, body);
  }

  get hasWork(): boolean {
    return this.#hasMail() || this.procs.some((proc) => this.#isRunnable(proc));
  }

  /** Runs one slice. Whenever every process is waiting, the clock moves on, but not beyond `until`. */
  advance(until: number): void {
    this.sliceLeft = SLICE_WORK;
    while (this.sliceLeft > 0) {
      if (this.#hasMail()) this.#deliverMail();
      const proc = this.#nextRunnable();
      if (proc) this.#resume(proc);
      else if (this.world.now < until) this.#moveClock(until);
      else return;
    }
  }

  /** Runs without a break until the clock reaches `time` and every process is waiting. */
  runUntil(time: number): void {
    while (this.world.now < time || this.hasWork) this.advance(time);
  }

  /** The next tick or wake-up, or `until` if that is sooner. */
  nextMoment(until: number): number {
    let time = Math.min(until, this.world.tickedAt + this.tickMs);
    for (const { wait, process } of this.procs) {
      if (wait?.wakeAt !== undefined && !process.stopped) time = Math.min(time, wait.wakeAt);
    }
    return Math.max(time, this.world.now);
  }

  /** Tells the player, once for each job, why their command stopped. */
  reportLimit(proc: Proc, error: LimitError): void {
    if (proc.job.limitReported) return;
    proc.job.limitReported = proc.job.exhausted;
    proc.terminal?.notify(`brownout: ${proc.process.name}: ${error.message}\n`);
  }

  /** One broken command should not take the drill with it. The episode sees `crashes`, and blames no player for it. */
  reportCrash(proc: Proc, error: unknown): void {
    const crash = error instanceof Error ? error : new Error(String(error));
    this.crashes.push(crash);
    proc.terminal?.notify(`brownout: ${proc.process.name}: internal error, please report it: ${crash.message}\n`);
  }

  #isRunnable({ wait, interruption, process }: Proc): boolean {
    if (process.stopped) return false;
    if (!wait || interruption) return true;
    return (wait.wakeAt !== undefined && wait.wakeAt <= this.world.now) || (wait.ready?.() ?? false);
  }

  #nextRunnable(): Proc | undefined {
    const { procs } = this;
    for (let tried = 0; tried < procs.length; tried++) {
      this.#turn = (this.#turn + 1) % procs.length;
      const proc = procs[this.#turn];
      if (proc && this.#isRunnable(proc)) return proc;
    }
    return undefined;
  }

  #resume(proc: Proc): void {
    const run = this.#runs.get(proc);
    const { interruption } = proc;
    if (!run) return;
    proc.wait = undefined;
    proc.interruption = undefined;
    this.sliceLeft -= TURN_WORK;
    try {
      const turn = interruption ? run.throw(new Signalled(interruption)) : run.next();
      if (turn.done) this.#end(proc, { status: turn.value & 0xff });
      else proc.wait = turn.value;
    } catch (error) {
      this.#end(proc, this.#exitAfter(proc, error));
    }
  }

  #exitAfter(proc: Proc, error: unknown): Exit {
    if (error instanceof Signalled) return { signal: error.signal };
    if (error instanceof SystemError) return { status: 1 };
    if (error instanceof LimitError) {
      this.reportLimit(proc, error);
      return { status: LIMIT_STATUS };
    }
    this.reportCrash(proc, error);
    return { status: CRASH_STATUS };
  }

  #end(proc: Proc, exit: Exit): void {
    proc.exit = exit;
    proc.releaseAll();
    this.#runs.delete(proc);
    this.procs = this.procs.filter((living) => living !== proc);
    endProcess(proc.host, proc.process, exit);
  }

  #hasMail(): boolean {
    for (const { unforwarded, signals, exits, launches } of this.world.hosts.values()) {
      if (unforwarded.length + signals.length + exits.length + launches.length > 0) return true;
    }
    return false;
  }

  /** Signals, exits and launches wait in the world's data until the process that caused them has yielded. */
  #deliverMail(): void {
    for (const host of this.world.hosts.values()) {
      startLaunches(this, host);
      host.signals = host.signals.filter(({ pid, signal }) => {
        const proc = this.procs.find((living) => living.host === host && living.process.pid === pid);
        if (proc) this.#signal(proc, signal);
        return !proc;
      });
      settle(this.world, host);
    }
  }

  #signal(proc: Proc, signal: Signal): void {
    const action = defaultAction(signal);
    if (action === 'continue') proc.process.stopped = false;
    if (signal === 'KILL') this.#end(proc, { signal });
    else if (signal !== 'STOP' && (proc.ignoredSignals.includes(signal) || proc.onSignal?.(signal))) return;
    else if (action === 'stop') proc.process.stopped = true;
    else if (action === 'end') proc.interruption = signal;
  }

  #moveClock(until: number): void {
    const { world } = this;
    world.now = this.nextMoment(until);
    this.sliceLeft -= TURN_WORK;
    if (world.now < world.tickedAt + this.tickMs) return;
    tick(world);
    this.sliceLeft -= TICK_WORK;
    this.onTick?.();
  }
}
