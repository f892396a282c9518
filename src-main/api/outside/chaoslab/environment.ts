import type { AgentRun, Broadcast, Opening, Result, Stepped } from '#shared/protocols/chaoslab.ts';
import { drawSeed } from '../../drills/catalogue.ts';
import { UserError } from '../../errors.ts';
import type { OutsideEpisode } from '../episode.ts';
import type { Runs } from '../runs.ts';
import { agentSteps, excuseFor } from './agent-play.ts';
import { agentFor } from './models.ts';
import { ChaosLabRun, termsFor } from './run.ts';

const OVER = 'This episode is over. Reset to start another.';

/** A socket. */
export interface Watcher {
  send(message: Broadcast): void;
  /** The environment is gone. */
  close(): void;
}

function outputOf({ reward, done, info }: Stepped): Broadcast & { type: 'output' } {
  const { command, command_output: output, task_score: score, step, max_steps, exit_code } = info;
  return { type: 'output', command, output, score, reward, step, max_steps, done, exit_code };
}

/** What an `env_id` names. A reset over its socket gives it a new episode, and it keeps its id and its watchers. */
export class Environment {
  readonly id: string;
  readonly watchers = new Set<Watcher>();
  readonly #home: Runs<Environment>;
  /** Only if the client chose one. */
  readonly #seed: number | undefined;
  #run: ChaosLabRun;
  #agent: AbortController | undefined;
  #isResetting = false;

  constructor(home: Runs<Environment>, run: ChaosLabRun, seed: number | undefined) {
    this.id = run.episode.id;
    this.#home = home;
    this.#run = run;
    this.#seed = seed;
  }

  get run(): ChaosLabRun {
    return this.#run;
  }

  get episode(): OutsideEpisode {
    return this.#run.episode;
  }

  step(command: string): Result {
    const run = this.#run;
    if (run.isDone) return { observation: run.observation, reward: 0, done: true, info: { error: OVER } };
    this.#refuseUnlessFree();
    return run.step(command);
  }

  /** The result goes to every watcher. */
  stepInPublic(command: string): void {
    this.#refuseUnlessFree();
    this.tell(outputOf(this.#run.step(command)));
  }

  reset(): Opening {
    const { task } = this.#run;
    const keep = (episode: OutsideEpisode): Environment => {
      this.#run = new ChaosLabRun(episode, task);
      return this;
    };
    this.#isResetting = true;
    try {
      return this.#home.start(termsFor(task, this.#seed ?? drawSeed()), keep, this.id).run.opening;
    } finally {
      this.#isResetting = false;
    }
  }

  /** Gives the name of the model that plays. Its steps go to the watchers. */
  startAgent({ agent_type: type, model_name: asked }: AgentRun): string {
    this.#refuseUnlessFree();
    const name = type === 'llm' ? type : agentFor(this.#home.outside.workspace, asked);
    const isStandIn = type === 'rl' && name !== asked;
    this.tell({ type: 'system', text: `${isStandIn ? `There is no usable model '${asked}', so ` : ''}${name} plays.` });
    this.#agent = new AbortController();
    void this.#watch(name, type === 'rl' ? { model_name: name } : {}, this.#agent.signal);
    return type === 'rl' ? name : asked;
  }

  tell(message: Broadcast): void {
    for (const watcher of this.watchers) watcher.send(message);
  }

  onClosed(): void {
    if (this.#agent) this.tell({ type: 'system', text: 'The agent was stopped.' });
    this.#agent?.abort();
    this.#agent = undefined;
    if (!this.#isResetting) for (const watcher of this.watchers) watcher.close();
  }

  #refuseUnlessFree(): void {
    if (this.#run.isDone) throw new UserError(OVER);
    if (this.#agent) throw new UserError('An agent is playing here. Wait until it has finished, or reset.');
  }

  async #watch(name: string, byline: { model_name?: string }, signal: AbortSignal): Promise<void> {
    const run = this.#run;
    let last: Broadcast;
    try {
      for await (const stepped of agentSteps(this.#home.outside, run, name, signal)) {
        this.tell({ type: 'input', text: stepped.info.command });
        this.tell({ ...outputOf(stepped), ...byline });
      }
      last = { type: 'system', text: `${name} has finished, with a score of ${run.score.toFixed(2)}.` };
    } catch (error) {
      if (signal.aborted) return;
      last = { type: 'error', message: excuseFor(error) };
    }
    if (signal.aborted) return;
    this.#agent = undefined;
    this.tell(last);
  }
}
