import pLimit from 'p-limit';
import type { WhatIf } from '#shared/what-if.ts';
import { runBatch } from '../batches/batch-pool.ts';
import type { Workspace } from '../workspace.ts';
import { ownWhatIf } from './what-if.ts';

/** Has what-ifs simulated in a worker thread, so that no drill in progress waits for them. */
export class WhatIfJobs {
  readonly #workspace: Workspace;
  readonly #stopping = new AbortController();
  /** One round follows another, so that no episode is simulated twice. */
  readonly #inTurn = pLimit(1);

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
  }

  async get(id: string): Promise<WhatIf> {
    const whatIf = ownWhatIf(this.#workspace, id) ?? (await this.getAll([id])).get(id);
    if (!whatIf) throw new Error('the worker gave no what-if');
    return whatIf;
  }

  getAll(ids: readonly string[]): Promise<Map<string, WhatIf>> {
    return this.#inTurn(() => this.#simulate(ids));
  }

  /** Resolves when no thread is left. */
  async close(): Promise<void> {
    this.#stopping.abort();
    await this.#inTurn(() => {});
  }

  async #simulate(ids: readonly string[]): Promise<Map<string, WhatIf>> {
    const { signal } = this.#stopping;
    signal.throwIfAborted();
    const found = new Map<string, WhatIf>();
    for (const id of ids) {
      const own = ownWhatIf(this.#workspace, id);
      if (own) found.set(id, own);
    }
    const jobs = ids.filter((id) => !found.has(id));
    const batch = { name: 'whatIf', jobs, dataFolder: this.#workspace.dataFolder, threads: 1, signal } as const;
    await runBatch(batch, (whatIf, index) => found.set(jobs[index] ?? '', whatIf));
    return found;
  }
}
