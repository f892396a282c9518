import { drawSeed } from '../../drills/catalogue.ts';
import type { OutsideEpisodes } from '../episodes.ts';
import { Refusal } from '../refusal.ts';
import { Runs } from '../runs.ts';
import { Environment } from './environment.ts';
import { ChaosLabRun, termsFor } from './run.ts';
import { notFound, taskToPlay } from './tasks.ts';

/** ChaosLab's environments. It reaches no other protocol's episodes. */
export class ChaosLabDesk {
  readonly #runs: Runs<Environment>;

  constructor(outside: OutsideEpisodes) {
    this.#runs = new Runs(outside);
  }

  get listing(): object {
    const rows = this.#runs.all.map(([id, { run }]) => [
      id,
      { task: run.task.name, difficulty: run.task.difficulty, score: run.score, step: run.steps, done: run.isDone },
    ]);
    return { count: rows.length, environments: Object.fromEntries(rows) };
  }

  open(scenario: string, seed?: number): Environment {
    const task = taskToPlay(this.#runs.outside.workspace.library, scenario);
    return this.#runs.start(
      termsFor(task, seed ?? drawSeed()),
      (episode) => new Environment(this.#runs, new ChaosLabRun(episode, task), seed),
    );
  }

  /** Without an id, the newest. */
  get(id?: string): Environment {
    try {
      return this.#runs.get(id);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      throw id === undefined ? new Refusal('unknown', error.message) : notFound('Environment', id);
    }
  }

  close(id: string): void {
    this.#runs.close(this.get(id).id);
  }
}
