import { availableParallelism } from 'node:os';
import { extname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Piscina } from 'piscina';
import type { Inference } from '../../inference/inference.ts';
import { serveThread } from '../../inference/threads.ts';
import { unlessAborted } from '../abortable.ts';
import { UserError } from '../errors.ts';
import type { Answer, check, play, verify, whatIf } from './batch-worker.ts';

/** It lies beside this file, both as a source and in the build. */
const WORKER = join(import.meta.dirname, `batch-worker${extname(import.meta.filename)}`);

/** For work that the window starts. One core is left to it, and to a drill that is played meanwhile. */
export const BACKGROUND_THREADS = Math.max(1, availableParallelism() - 1);

interface Tasks {
  check: typeof check;
  play: typeof play;
  verify: typeof verify;
  whatIf: typeof whatIf;
}

type ValueOf<Name extends keyof Tasks> = Awaited<ReturnType<Tasks[Name]>> extends Answer<infer Value> ? Value : never;

export interface Batch<Name extends keyof Tasks> {
  name: Name;
  jobs: readonly Parameters<Tasks[Name]>[0][];
  dataFolder: string;
  /** By default, one for each core. */
  threads?: number;
  signal?: AbortSignal;
  /** For jobs that call language models. */
  inference?: Inference;
}

/** Runs jobs in worker threads, and hands each result over as it comes. However it ends, no thread is left. */
export async function runBatch<Name extends keyof Tasks>(
  { name, jobs, dataFolder, threads = availableParallelism(), signal, inference }: Batch<Name>,
  take: (result: ValueOf<Name>, index: number) => void,
): Promise<void> {
  if (jobs.length === 0) return;
  const size = Math.min(threads, jobs.length);
  const pool = new Piscina({
    filename: pathToFileURL(WORKER).href,
    minThreads: size,
    maxThreads: size,
    workerData: { dataFolder, settings: inference?.settings() ?? null },
  });
  if (inference) pool.on('message', (message) => serveThread(inference, message));
  const waiting = jobs.entries();
  const work = async (): Promise<void> => {
    for (const [index, job] of waiting) {
      const answer: Answer<ValueOf<Name>> = await unlessAborted(signal, () => pool.run(job, { name }));
      if ('refusal' in answer) throw new UserError(answer.refusal);
      take(answer.value, index);
    }
  };
  try {
    await Promise.all(Array.from({ length: size }, work));
  } finally {
    await pool.destroy();
  }
}
