import { levelOf } from '#engine/drills/curriculum.ts';
import type { Reset, Result, State } from '#shared/protocols/openenv.ts';
import { chooserFor, drawSeed, drillFor } from '../../drills/catalogue.ts';
import type { OutsideEpisodes } from '../episodes.ts';
import { Refusal } from '../refusal.ts';
import { Runs } from '../runs.ts';
import { NO_STATE, OpenEnvRun } from './run.ts';
import { LADDER } from './tiers.ts';

const USUAL_OUTPUT_CHARS = 2000;
const ONLY = 'only';

/** OpenEnv for one socket, which has one episode at a time, or for all of HTTP, where ids tell them apart. */
export class OpenEnvDesk {
  readonly #runs: Runs<OpenEnvRun>;
  readonly #holdsMany: boolean;
  #task = process.env.TASK_TIER || 'warmup';

  constructor(outside: OutsideEpisodes, holds: 'one' | 'many') {
    this.#runs = new Runs(outside);
    this.#holdsMany = holds === 'many';
  }

  reset(request: Reset): Result {
    const { workspace, reveals } = this.#runs.outside;
    const task = request.task_id ?? this.#task;
    const player = request.player ?? 'openenv client';
    const seed = request.seed ?? drawSeed();
    const chooser = chooserFor(workspace, player);
    // A seed must give the same drill every time, so then only `auto` looks at how the client has done.
    const isFixed = typeof request.seed === 'number' && task !== 'auto';
    const tier = task === 'auto' ? LADDER[levelOf(chooser.attempts()) - 1] : LADDER.find(({ id }) => id === task);
    const drill = drillFor(isFixed ? { ...chooser, attempts: () => [] } : chooser, tier?.id ?? task, seed);
    const limits = request.max_steps
      ? { maxSteps: request.max_steps }
      : tier && { maxSteps: tier.max_steps, maxMs: tier.time_limit_seconds * 1000 };
    const maxOutput = request.max_output ?? USUAL_OUTPUT_CHARS;
    const curriculum = (): State['curriculum_stats'] => {
      const attempts = chooser.attempts();
      return {
        tier: levelOf(attempts),
        episodes: attempts.length,
        solved: attempts.filter((run) => run.solved).length,
      };
    };
    const run = this.#runs.start(
      { protocol: 'openenv', drill, seed, player, resolvesItself: request.auto_resolve ?? true, maxOutput, ...limits },
      (episode) =>
        new OpenEnvRun(episode, {
          episodeId: request.episode_id ?? episode.id,
          task: tier?.id ?? task,
          reward: request.reward ?? 'shaped',
          maxOutput,
          reveals,
          curriculum,
        }),
      this.#holdsMany ? (request.episode_id ?? undefined) : ONLY,
    );
    this.#task = task;
    return run.opening;
  }

  step(command: string, episodeId?: string): Result {
    return this.#runs.get(episodeId).step(command);
  }

  resolve(episodeId?: string): Result {
    return this.#runs.get(episodeId).resolve();
  }

  state(episodeId?: string): State {
    try {
      return this.#runs.get(episodeId).state;
    } catch (error) {
      if (error instanceof Refusal && error.ground === 'absent') return NO_STATE;
      throw error;
    }
  }

  close(episodeId: string): void {
    this.#runs.close(episodeId);
  }

  closeAll(): void {
    this.#runs.closeAll();
  }
}
