import { CATALOGUE } from '../../agents/rl/catalogue.ts';
import { FEATURE_NAMES, MOST_STEPS } from '../../agents/rl/features.ts';
import { Interpreter } from '../../agents/rl/interpreter.ts';
import type { Situation } from '../../agents/rl/learning/task.ts';
import { chooserFor, drillFor } from '../drills/catalogue.ts';
import type { OutsideEpisode } from './episode.ts';
import type { OutsideEpisodes } from './episodes.ts';
import { Refusal } from './refusal.ts';
import { Runs } from './runs.ts';

const PLAYER = 'gymnasium client';

export const DISCRETE_SPACES = {
  features: FEATURE_NAMES,
  actions: CATALOGUE.map(({ command }) => command),
  max_steps: MOST_STEPS,
};

export interface DiscreteResult {
  features: number[];
  /** The actions that can be filled in, and would not only repeat themselves. */
  allowed: readonly number[];
  reward: number;
  terminated: boolean;
  truncated: boolean;
  info: { recorded_as: string; command: string; outcome?: string; score?: number | null };
}

/** An episode as Brownout's own learners meet it. */
class DiscreteRun {
  readonly episode: OutsideEpisode;
  readonly #interpreter = new Interpreter();
  #situation: Situation | undefined;
  #features: number[] = FEATURE_NAMES.map(() => 0);
  #turns = 0;

  constructor(episode: OutsideEpisode) {
    this.episode = episode;
  }

  get opening(): DiscreteResult {
    return this.#look('', 0);
  }

  /** An action that is not allowed runs nothing, and uses up a turn. */
  step(action: number): DiscreteResult {
    if (!this.#situation) throw new Refusal('over', 'This episode is over. Reset to start another.');
    this.#turns++;
    if (!this.#situation.allowed.includes(action)) return this.#result('', 0);
    const { command, reasoning } = this.#interpreter.take(action);
    return this.#look(command, this.episode.step(command, PLAYER, reasoning).gain);
  }

  #look(command: string, gain: number): DiscreteResult {
    const { observation } = this.episode;
    this.#situation = observation && this.#interpreter.situationOf(observation);
    if (this.#situation) this.#features = Array.from(this.#situation.features);
    return this.#result(command, gain);
  }

  #result(command: string, gain: number): DiscreteResult {
    const { episode } = this;
    const isCutOff = !episode.scorecard && (!this.#situation || this.#turns >= MOST_STEPS);
    const reward = gain + (isCutOff ? episode.finish() : 0);
    const { scorecard } = episode;
    if (scorecard) this.#situation = undefined;
    return {
      features: this.#features,
      allowed: this.#situation?.allowed ?? [],
      reward,
      // The last reward already holds the whole score, so a cut-off must not be bootstrapped from.
      terminated: scorecard !== null,
      truncated: false,
      info: {
        recorded_as: episode.id,
        command,
        ...(scorecard && { outcome: scorecard.outcome, score: scorecard.score }),
      },
    };
  }
}

export class DiscreteDesk {
  readonly #runs: Runs<DiscreteRun>;

  constructor(outside: OutsideEpisodes) {
    this.#runs = new Runs(outside);
  }

  reset(key: string, task: string, seed: number): DiscreteResult {
    const drill = drillFor({ ...chooserFor(this.#runs.outside.workspace), attempts: () => [] }, task, seed);
    const terms = { protocol: 'gymnasium', drill, seed, player: PLAYER, resolvesItself: false } as const;
    return this.#runs.start(terms, (episode) => new DiscreteRun(episode), key).opening;
  }

  step(key: string, action: number): DiscreteResult {
    return this.#runs.get(key).step(action);
  }

  close(key: string): void {
    this.#runs.close(key);
  }
}
