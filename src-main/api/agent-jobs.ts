import { availableParallelism } from 'node:os';
import type { Push } from '#shared/api.ts';
import { type EvaluationJob, type EvaluationOrder, Plan, type Report } from '#shared/evaluation.ts';
import { listAgents } from './agent-list.ts';
import { Background } from './background.ts';
import { UsageError } from './errors.ts';
import { evaluate } from './evaluation.ts';
import { isPath } from './library.ts';
import { selectDrills } from './selection.ts';
import type { Workspace } from './workspace.ts';

/** One core is left to the window, and to a drill that is played meanwhile. */
const THREADS = Math.max(1, availableParallelism() - 1);

/** The long work that the Agents screen starts. */
export class AgentJobs {
  readonly evaluation: Background<EvaluationOrder, EvaluationJob['progress'], Pick<Report, 'agents' | 'comparison'>>;
  readonly #workspace: Workspace;

  constructor(workspace: Workspace, push: (push: Push) => void) {
    this.#workspace = workspace;
    this.evaluation = new Background('An evaluation', (job) => push({ kind: 'evaluation', job }));
  }

  evaluate(order: EvaluationOrder): void {
    const workspace = this.#workspace;
    const { agents, drills, firstSeed } = order;
    const listed = listAgents(workspace);
    for (const agent of agents) {
      const listing = listed.find(({ name }) => name === agent);
      if (listing?.problem !== null) throw new UsageError(listing?.problem ?? `There is no agent "${agent}".`);
    }
    if (isPath(drills)) throw new UsageError('Name a drill or a fleet. A file is evaluated with `brownout eval`.');
    const seeds = Array.from({ length: order.seeds }, (_, index) => firstSeed + index);
    const total = agents.length * seeds.length * selectDrills(workspace.library, [drills]).length;
    const plan = Plan.parse({ agents, drills: [drills], seeds });
    this.evaluation.start(order, { done: 0, total }, async (report, signal) => {
      const onProgress = (done: number): void => report({ done, total });
      const { agents: standings, comparison } = await evaluate(workspace, plan, {
        onProgress,
        signal,
        threads: THREADS,
      });
      return { agents: standings, comparison };
    });
  }

  /** Resolves when no thread is left. */
  async cancelAll(): Promise<void> {
    await this.evaluation.cancel();
  }
}
