import type { Push } from '#shared/api.ts';
import { type EvaluationJob, type EvaluationOrder, Plan, type Report } from '#shared/evaluation.ts';
import type { CurvePoint, PolicySummary, TrainingOrder } from '#shared/training.ts';
import { selectDrills } from '../drills/selection.ts';
import { UsageError, UserError } from '../errors.ts';
import type { Handlers, MethodsOf } from '../handlers.ts';
import { isPath } from '../library.ts';
import type { Workspace } from '../workspace.ts';
import { listAgents } from './agent-list.ts';
import { Background } from './background.ts';
import { BACKGROUND_THREADS } from './batch-pool.ts';
import { evaluate, leaderboard } from './evaluation.ts';
import { Training } from './training.ts';
import { deletePolicy, listPolicies, playsPolicy, prepareToSave } from './training-policies.ts';

const SHOWN_POINTS = 300;

function thinned(curve: readonly CurvePoint[]): CurvePoint[] {
  const stride = Math.ceil(curve.length / SHOWN_POINTS);
  return curve.filter((_point, index) => index % stride === 0 || index === curve.length - 1);
}

function drillsNamed({ library }: Workspace, name: string): string[] {
  if (isPath(name)) throw new UsageError('Name a drill or a fleet. Only the command line takes a file.');
  return selectDrills(library, [name]);
}

/** If the name was taken while it trained, a free one is better than losing the policy. */
function save(training: Training, name: string | undefined): PolicySummary {
  try {
    return training.save(name);
  } catch (error) {
    if (error instanceof UsageError) return training.save();
    throw error;
  }
}

/** The long work that the Agents screen starts. */
export class AgentJobs {
  readonly #evaluation: Background<
    EvaluationOrder,
    EvaluationJob['progress'],
    Pick<Report, 'agents' | 'comparison' | 'excuses'>
  >;
  readonly #training: Background<TrainingOrder, CurvePoint[], PolicySummary>;
  readonly #workspace: Workspace;

  constructor(workspace: Workspace, push: (push: Push) => void) {
    this.#workspace = workspace;
    this.#evaluation = new Background('An evaluation', (job) => push({ kind: 'evaluation', job }));
    this.#training = new Background('Training', (job) => push({ kind: 'training', job }));
  }

  handlers(): Handlers<MethodsOf<'agents' | 'evaluation' | 'training' | 'policies'>> {
    return {
      'agents.list': () => listAgents(this.#workspace),
      'agents.leaderboard': (filter) => leaderboard(this.#workspace, filter),
      'evaluation.start': (order) => this.#evaluate(order),
      'evaluation.get': () => this.#evaluation.job,
      'evaluation.cancel': () => this.#evaluation.cancel(),
      'training.start': (order) => this.#train(order),
      'training.get': () => this.#training.job,
      'training.cancel': () => this.#training.cancel(),
      'policies.list': () => listPolicies(this.#workspace),
      'policies.delete': ({ name }) => this.#deletePolicy(name),
    };
  }

  #evaluate(order: EvaluationOrder): void {
    const workspace = this.#workspace;
    const { agents, drills, firstSeed } = order;
    const listed = listAgents(workspace);
    for (const agent of agents) {
      const listing = listed.find(({ name }) => name === agent);
      if (listing?.problem !== null) throw new UsageError(listing?.problem ?? `There is no agent "${agent}".`);
    }
    const seeds = Array.from({ length: order.seeds }, (_, index) => firstSeed + index);
    const total = agents.length * seeds.length * drillsNamed(workspace, drills).length;
    const plan = Plan.parse({ agents, drills: [drills], seeds });
    this.#evaluation.start(order, { done: 0, total }, async (report, signal) => {
      const onProgress = (done: number): void => report({ done, total });
      const {
        agents: standings,
        comparison,
        excuses,
      } = await evaluate(workspace, plan, {
        onProgress,
        signal,
        threads: BACKGROUND_THREADS,
      });
      return { agents: standings, comparison, excuses };
    });
  }

  #train(order: TrainingOrder): void {
    const workspace = this.#workspace;
    const { algorithm, drills, minutes, seed, name } = order;
    drillsNamed(workspace, drills);
    prepareToSave(workspace, name);
    const plan = { algorithm, drills: [drills], seed, until: { minutes }, workers: BACKGROUND_THREADS };
    this.#training.start(order, [], async (report, signal) => {
      const training: Training = new Training(workspace, plan, () => report(thinned(training.curve)));
      signal.addEventListener('abort', () => training.cancel());
      await training.ended;
      signal.throwIfAborted();
      return save(training, name);
    });
  }

  #deletePolicy(name: string): void {
    const { job } = this.#evaluation;
    if (job?.state === 'running' && job.order.agents.some((agent) => playsPolicy(agent, name)))
      throw new UserError(`The policy "${name}" is being evaluated. Wait for that, or cancel it.`);
    deletePolicy(this.#workspace, name);
  }

  /** Resolves when no thread is left. */
  async cancelAll(): Promise<void> {
    await Promise.all([this.#evaluation.cancel(), this.#training.cancel()]);
  }
}
