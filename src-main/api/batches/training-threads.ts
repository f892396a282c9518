import { extname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Piscina } from 'piscina';
import type { Trajectory } from '../../agents/rl/learning/task.ts';
import { unlessAborted } from '../abortable.ts';
import type { learn, Played, play, Setup } from './training-worker.ts';

/** It lies beside this file, both as a source and in the build. */
const WORKER = join(import.meta.dirname, `training-worker${extname(import.meta.filename)}`);

/** The threads of one training. Each is a pool of one, since the learner's state lives in the first. */
export class TrainingThreads {
  readonly #threads: [Piscina, ...Piscina[]];
  readonly #signal: AbortSignal;

  constructor(workerData: Setup, count: number, signal: AbortSignal) {
    const start = (): Piscina =>
      new Piscina({ filename: pathToFileURL(WORKER).href, minThreads: 1, maxThreads: 1, workerData });
    this.#threads = [start(), ...Array.from({ length: count - 1 }, start)];
    this.#signal = signal;
  }

  /** The results are in the order of the jobs. */
  async play(jobs: readonly Parameters<typeof play>[0][]): Promise<Played[]> {
    const played: Played[] = [];
    const waiting = jobs.entries();
    const work = async (thread: Piscina): Promise<void> => {
      for (const [index, job] of waiting)
        played[index] = await unlessAborted(this.#signal, () => thread.run(job, { name: 'play' }));
    };
    await Promise.all(this.#threads.map(work));
    return played;
  }

  learn(round: readonly Trajectory[], done: number): Promise<ReturnType<typeof learn>> {
    return unlessAborted(this.#signal, () => this.#threads[0].run({ round, done }, { name: 'learn' }));
  }

  async close(): Promise<void> {
    await Promise.all(this.#threads.map((thread) => thread.destroy()));
  }
}
