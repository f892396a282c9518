import type { Observation, Opening, State, Stepped } from '#shared/protocols/chaoslab.ts';
import type { OutsideEpisode, OutsideTerms } from '../episode.ts';
import { processTable, scriptListing, snapshotOf } from './host.ts';
import { rounded, standingOf } from './objectives.ts';
import type { Task } from './tasks.ts';

const STEP_COST = 0.01;
const PAY_FOR_A_RISE = 0.5;
const BONUS_FOR_SOLVING = 0.5;
const REQUEST = 'Enter the next shell command.';

/** It is assisted, since a scenario's key names its cause. */
export function termsFor({ drill, maxSteps }: Task, seed: number, player = 'chaoslab client'): OutsideTerms {
  return { protocol: 'chaoslab', drill, seed, player, maxSteps, resolvesItself: true, assisted: true };
}

/** An episode as a ChaosLab client sees it. */
export class ChaosLabRun {
  readonly episode: OutsideEpisode;
  readonly task: Task;
  #bestScore = 0;

  constructor(episode: OutsideEpisode, task: Task) {
    this.episode = episode;
    this.task = task;
  }

  get isDone(): boolean {
    return this.episode.scorecard !== null;
  }

  get steps(): number {
    return this.episode.commands.length;
  }

  get score(): number {
    return standingOf(this.episode).score;
  }

  get observation(): Observation {
    const { world } = this.episode.inside;
    return {
      current_directory: this.episode.directory,
      processes: processTable(world),
      filesystem: scriptListing(world),
      task_name: this.task.name,
      task_description: this.task.description,
      request: REQUEST,
    };
  }

  get opening(): Opening {
    const { key, name, difficulty, instructions, maxSteps } = this.task;
    return {
      observation: this.observation,
      info: { task_name: name, difficulty, instructions, max_steps: maxSteps, scenario_key: key },
    };
  }

  get state(): State {
    return {
      episode_step: this.steps,
      max_steps: this.task.maxSteps,
      task_score: this.score,
      task_difficulty: this.task.difficulty,
      scenario_key: this.task.key,
      command_history: this.episode.commands,
      filesystem: snapshotOf(this.episode.inside.world),
    };
  }

  step(command: string, actor?: string, reasoning?: string): Stepped {
    const { episode, task } = this;
    const firing = new Set(episode.frame.alerts.map(({ summary }) => summary));
    const { output, status } = episode.step(command, actor, reasoning);
    const standing = standingOf(episode);
    const newAlerts = new Set(episode.frame.alerts.flatMap(({ name, summary }) => (firing.has(summary) ? [] : name)));
    return {
      observation: this.observation,
      reward: this.#pay(standing.score),
      done: this.isDone,
      info: {
        task_score: standing.score,
        command,
        command_output: output,
        exit_code: status,
        output_length: [...output].length,
        step: this.steps,
        max_steps: task.maxSteps,
        task_metadata: {
          ...standing,
          task: task.name,
          difficulty: task.difficulty,
          cascades_triggered: [...newAlerts],
        },
      },
    };
  }

  /** Only a new best is paid, so breaking and mending earns nothing. Quitting costs the steps that were left. */
  #pay(score: number): number {
    const rise = Math.max(0, score - this.#bestScore);
    this.#bestScore += rise;
    const stepsLeft = this.task.maxSteps - this.steps;
    let ending = 0;
    if (this.isDone && stepsLeft > 0) ending = score === 1 ? BONUS_FOR_SOLVING : -STEP_COST * stepsLeft;
    return rounded(PAY_FOR_A_RISE * rise - STEP_COST + ending);
  }
}
