import pLimit from 'p-limit';
import type { Push } from '#shared/api.ts';
import type { ClassResponses } from '#shared/class.ts';
import { BACKUP_BYTES } from '#shared/limits.ts';
import { BACKGROUND_THREADS, runBatch } from '../batches/batch-pool.ts';
import { UserError } from '../errors.ts';
import type { Handlers } from '../handlers.ts';
import { ENDPOINTS_SETTING } from '../models/endpoint-store.ts';
import type { Workspace } from '../workspace.ts';
import { classView } from './class-view.ts';
import { importBundle } from './import.ts';

/** The calls of the Class screen. */
export class Classroom {
  readonly #workspace: Workspace;
  readonly #push: (push: Push) => void;
  #stopping = new AbortController();
  /** One round of verifying follows another, so that no episode is simulated twice. */
  readonly #inTurn = pLimit(1);

  constructor(workspace: Workspace, push: (push: Push) => void) {
    this.#workspace = workspace;
    this.#push = push;
  }

  handlers(): Handlers<keyof ClassResponses> {
    return {
      'class.get': ({ assignment }) => classView(this.#workspace, assignment),
      'class.import': ({ name, base64 }) => importBundle(this.#workspace, name, () => Buffer.from(base64, 'base64')),
      'class.verify': ({ again }) => {
        const { signal } = this.#stopping;
        return this.#inTurn(() => this.#verify(again, signal));
      },
      'class.stopVerifying': () => {
        this.#stopping.abort();
        this.#stopping = new AbortController();
      },
      'history.backup': () => this.#backup(),
    };
  }

  /** Resolves when no thread is left. */
  close(): Promise<void> {
    this.#stopping.abort();
    return this.#inTurn(() => {});
  }

  async #verify(again: boolean, signal: AbortSignal): Promise<void> {
    if (signal.aborted) return;
    const { history, dataFolder } = this.#workspace;
    if (again) {
      history.classwork.forgetFindings();
      this.#push({ kind: 'verified' });
    }
    const jobs = history.classwork.unverified();
    const threads = BACKGROUND_THREADS;
    try {
      await runBatch({ name: 'verify', jobs, dataFolder, threads, signal }, () => this.#push({ kind: 'verified' }));
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  }

  #backup(): ClassResponses['history.backup'] {
    const { history, dataFolder } = this.#workspace;
    if (history.bytes > BACKUP_BYTES) {
      throw new UserError(
        `The history is larger than the ${BACKUP_BYTES / 2 ** 20} MiB that the window can save. Close Brownout and copy ${dataFolder}.`,
      );
    }
    // Keys do not leave the data folder, even sealed.
    return { base64: history.backup([ENDPOINTS_SETTING]).toString('base64') };
  }
}
