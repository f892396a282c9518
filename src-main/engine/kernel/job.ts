import { LimitError } from '../errors.ts';
import { JOB_WORK, JOB_WORK_PER_MS } from '../limits.ts';

class WorkLimitError extends LimitError {
  constructor() {
    super('stopped at the work limit for one command line; if it reads a huge file, try head, tail or grep -c');
  }
}

/** Something that a command did to the system, such as `removed` `/var/log/app.log` or `restarted` `nginx`. */
export interface Change {
  kind: 'file' | 'unit' | 'process' | 'setting' | 'data';
  host: string;
  verb: string;
  subject: string;
}

/** All the processes that stem from one step, cron entry or unit. They share a work budget, so a fork bomb starves. */
export class Job {
  /** The files and other sources, such as `journal` or `processes`, that were read. A clue needs its source here. */
  readonly sources = new Set<string>();
  /** Set for a player's job. */
  onChange: ((change: Change) => void) | undefined;
  /** Once the budget has run out, every process of the job stops at its next piece of work. */
  exhausted = false;
  limitReported = false;
  #workLeft = JOB_WORK;
  #refilledAt: number;

  constructor(now: number) {
    this.#refilledAt = now;
  }

  spend(work: number, now: number): void {
    if (now > this.#refilledAt) {
      this.#workLeft = Math.min(JOB_WORK, this.#workLeft + (now - this.#refilledAt) * JOB_WORK_PER_MS);
      this.#refilledAt = now;
    }
    this.#workLeft -= work;
    // The negation also catches a NaN, which would otherwise switch the limit off.
    this.exhausted ||= !(this.#workLeft >= 0);
    if (this.exhausted) throw new WorkLimitError();
  }

  /** For work that must not stop half-way. The next `spend` finds the budget short. */
  owe(work: number): void {
    this.#workLeft -= work;
  }

  earnNothingUntil(time: number): void {
    this.#refilledAt = Math.max(this.#refilledAt, time);
  }

  refill(): void {
    this.#workLeft = JOB_WORK;
  }
}
