import type { Job } from '#shared/jobs.ts';
import { reported, UserError } from '../errors.ts';

/** Runs one job of a kind at a time, and tells of each change to it. */
export class Background<Order, Progress, Value> {
  readonly #what: string;
  readonly #tell: (job: Job<Order, Progress, Value>) => void;
  #job: Job<Order, Progress, Value> | null = null;
  #stop = new AbortController();
  #ended: Promise<void> = Promise.resolve();

  /** `what` begins a sentence, such as "An evaluation". */
  constructor(what: string, tell: (job: Job<Order, Progress, Value>) => void) {
    this.#what = what;
    this.#tell = tell;
  }

  get job(): Job<Order, Progress, Value> | null {
    return this.#job;
  }

  start(
    order: Order,
    initial: Progress,
    work: (report: (progress: Progress) => void, signal: AbortSignal) => Promise<Value>,
  ): void {
    if (this.#job?.state === 'running')
      throw new UserError(`${this.#what} is already running. Wait for it, or cancel it.`);
    this.#stop = new AbortController();
    const { signal } = this.#stop;
    let progress = initial;
    const report = (latest: Progress): void => {
      progress = latest;
      this.#become({ state: 'running', order, progress });
    };
    report(initial);
    this.#ended = work(report, signal).then(
      (value) => this.#become({ state: 'done', order, progress, value }),
      (error: unknown) =>
        this.#become(
          signal.aborted
            ? { state: 'cancelled', order, progress }
            : { state: 'failed', order, progress, error: reported(error) },
        ),
    );
  }

  /** Resolves when the work has stopped. */
  cancel(): Promise<void> {
    this.#stop.abort();
    return this.#ended;
  }

  #become(job: Job<Order, Progress, Value>): void {
    this.#job = job;
    this.#tell(job);
  }
}
