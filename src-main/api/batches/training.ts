import { availableParallelism } from 'node:os';
import { z } from 'zod';
import { quoteWord } from '#shared/shell-words.ts';
import { type CurvePoint, type PolicySummary, TrainingPlan } from '#shared/training.ts';
import { ALGORITHMS } from '../../agents/rl/algorithms.ts';
import { Network } from '../../agents/rl/learning/network.ts';
import { meanOf, sumOf } from '../../agents/rl/learning/task.ts';
import { type Policy, SHAPE } from '../../agents/rl/policy.ts';
import { selectDrills } from '../drills/selection.ts';
import { UsageError, UserError } from '../errors.ts';
import type { Workspace } from '../workspace.ts';
import { savePolicy } from './training-policies.ts';
import { TrainingThreads } from './training-threads.ts';
import type { Played } from './training-worker.ts';

/** How many of the latest episodes a point of the curve sums up. */
const WINDOW = 120;
const SAVED_POINTS = 25;

const rounded = (value: number, digits: number): number => Number(value.toFixed(digits));

function rangesOf(seeds: readonly number[]): string {
  const isInside = (seed: number, index: number): boolean =>
    seeds[index - 1] === seed - 1 && seeds[index + 1] === seed + 1;
  return seeds
    .map((seed, index) => (isInside(seed, index) ? '' : seed))
    .join()
    .replace(/,{2,}/g, '-');
}

function commandOf({ algorithm, drills, split, seeds, seed, until }: TrainingPlan): string {
  const options = Object.entries({ drills: drills.join(), split, seeds: rangesOf(seeds), seed, ...until });
  const words = options.flatMap(([name, value]) => (value === undefined ? [] : [`--${name}`, quoteWord(`${value}`)]));
  return ['brownout train', algorithm, ...words].join(' ');
}

/** One run of training, in worker threads. It starts at once, and stores no episodes. */
export class Training {
  readonly plan: TrainingPlan;
  /** Grows by a point with each round. */
  readonly curve: CurvePoint[] = [];
  /** Settles once no thread is left. It rejects if training broke down. */
  readonly ended: Promise<'finished' | 'cancelled'>;
  readonly #workspace: Workspace;
  readonly #controller = new AbortController();
  #policy: Policy | undefined;

  /** Throws `UserError` for a plan that cannot be followed. */
  constructor(
    workspace: Workspace,
    plan: z.input<typeof TrainingPlan>,
    onPoint: (point: CurvePoint) => void = () => {},
  ) {
    const parsed = TrainingPlan.safeParse(plan);
    if (!parsed.success) throw new UsageError(`Cannot train like that: ${z.prettifyError(parsed.error)}`);
    this.plan = parsed.data;
    this.#workspace = workspace;
    this.ended = this.#run(selectDrills(workspace.library, this.plan.drills, this.plan.split), onPoint);
  }

  /** Resolves once no thread is left. */
  async cancel(): Promise<void> {
    this.#controller.abort();
    await Promise.allSettled([this.ended]);
  }

  /** Writes the finished policy to the data folder, by default under a free name such as `ppo-1`. */
  save(name?: string): PolicySummary {
    if (!this.#policy) throw new UserError('Training has not finished, so there is no policy to save.');
    return savePolicy(this.#workspace, this.#policy, name);
  }

  async #run(drills: string[], onPoint: (point: CurvePoint) => void): Promise<'finished' | 'cancelled'> {
    const { algorithm, workers = availableParallelism() } = this.plan;
    const { signal } = this.#controller;
    const setup = { dataFolder: this.#workspace.dataFolder, plan: { ...this.plan, drills } };
    const threads = new TrainingThreads(setup, Math.min(workers, ALGORITHMS[algorithm].episodesPerRound), signal);
    try {
      this.#policy = await this.#train(threads, onPoint);
      return 'finished';
    } catch (error) {
      if (signal.aborted) return 'cancelled';
      throw error;
    } finally {
      await threads.close();
    }
  }

  async #train(threads: TrainingThreads, onPoint: (point: CurvePoint) => void): Promise<Policy> {
    const { algorithm, until, seed } = this.plan;
    const started = { time: performance.now(), cpu: process.cpuUsage() };
    let point: CurvePoint = { done: 0, episodes: 0, steps: 0, seconds: 0, solveRate: 0, meanScore: 0 };
    let latest: Played[] = [];
    let weights = await threads.learn([], 0);
    while (point.done < 1) {
      const { done, episodes } = point;
      const length = ALGORITHMS[algorithm].episodesPerRound;
      const played = await threads.play(
        Array.from({ length }, (_, index) => ({ episode: episodes + index, weights, done })),
      );
      // An unscored episode is our fault, so its rewards teach nothing.
      const scored = played.filter(({ score }) => score !== null);
      weights = await threads.learn(
        scored.map(({ moves }) => moves),
        done,
      );
      latest = [...latest, ...scored].slice(-WINDOW);
      const steps = point.steps + sumOf(played.map(({ moves }) => moves.length));
      const seconds = (performance.now() - started.time) / 1000;
      point = {
        done: Math.min(1, 'steps' in until ? steps / until.steps : seconds / 60 / until.minutes),
        episodes: episodes + length,
        steps,
        seconds: rounded(seconds, 1),
        solveRate: rounded(meanOf(latest.map(({ outcome }) => Number(outcome === 'solved'))), 3),
        meanScore: rounded(meanOf(latest.map(({ score }) => score ?? 0)), 1),
        meanReward: rounded(meanOf(latest.map(({ moves }) => sumOf(moves.map(({ reward }) => reward)))), 3),
      };
      this.curve.push(point);
      onPoint(point);
    }
    const { user, system } = process.cpuUsage(started.cpu);
    const { done: _, ...figures } = point;
    const stride = Math.ceil(this.curve.length / SAVED_POINTS);
    const training = {
      command: commandOf(this.plan),
      seed,
      figures: { ...figures, cpuSeconds: rounded((user + system) / 1e6, 1) },
      curve: this.curve.filter((_point, index, { length }) => (length - 1 - index) % stride === 0),
    };
    return { algorithm, training, network: new Network(SHAPE, weights) };
  }
}
