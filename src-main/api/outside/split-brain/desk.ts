import { AGENT_ID, type Reset } from '#shared/protocols/split-brain.ts';
import { drawSeed } from '../../drills/catalogue.ts';
import { UsageError } from '../../errors.ts';
import type { OutsideEpisodes } from '../episodes.ts';
import { Refusal } from '../refusal.ts';
import { Runs } from '../runs.ts';
import { SplitBrainRun } from './run.ts';
import { MISSIONS } from './tasks.ts';

export function checkAgent(id: string | null | undefined): void {
  if ((id ?? AGENT_ID) !== AGENT_ID) throw new UsageError(`Unknown agent "${id}". Valid agents: ${AGENT_ID}`);
}

/** No name can pass for the shared episode's key. */
const keyOf = (name: string | undefined): string => (name === undefined ? 'shared' : `named ${name}`);

/** Split-Brain's episodes: one for each name that clients give, and one for all that give none. */
export class SplitBrainDesk {
  readonly #runs: Runs<SplitBrainRun>;

  constructor(outside: OutsideEpisodes) {
    this.#runs = new Runs(outside);
  }

  reset({ agent_id, task, seed: givenSeed }: Reset, name?: string): SplitBrainRun {
    checkAgent(agent_id);
    const mission = MISSIONS.find((each) => each.task.id === (task ?? 'partition_basic'));
    if (!mission)
      throw new UsageError(`Unknown task "${task}". Valid tasks: ${MISSIONS.map((each) => each.task.id).join(', ')}`);
    const seed = givenSeed ?? drawSeed();
    return this.#runs.start(
      {
        protocol: 'split-brain',
        drill: this.#runs.outside.workspace.library.drill(mission.task.id, seed),
        seed,
        player: 'split-brain client',
        resolvesItself: true,
        team: true,
        // The observation names what is broken, and the actions name the fixes.
        assisted: true,
        maxSteps: mission.task.max_steps,
      },
      (episode) => new SplitBrainRun(episode, mission),
      keyOf(name),
    );
  }

  get(name?: string): SplitBrainRun {
    try {
      return this.#runs.get(keyOf(name));
    } catch (error) {
      throw error instanceof Refusal ? new Refusal('absent', 'No environment loaded. Call /reset first.') : error;
    }
  }
}
