import { setImmediate as otherClientsTurn } from 'node:timers/promises';
import type { Stepped } from '#shared/protocols/chaoslab.ts';
import { Forfeit, type Observation, Setback } from '../../../agents/agent.ts';
import { SeatView } from '../../../agents/seat-view.ts';
import { reported } from '../../errors.ts';
import { castOfAgent } from '../../playing/cast.ts';
import type { OutsideEpisode } from '../episode.ts';
import type { OutsideEpisodes } from '../episodes.ts';
import type { ChaosLabRun } from './run.ts';

/** Why an agent stopped. */
export const excuseFor = (error: unknown): string =>
  error instanceof Forfeit || error instanceof Setback ? error.message : reported(error);

/** For an agent that joins late: the page, and each step that was taken before it came. */
function allSoFar({ workspace }: OutsideEpisodes, { id, briefing, floor }: OutsideEpisode): Observation | undefined {
  const view = new SeatView(briefing, floor);
  view.see(workspace.history.get(id).record.events);
  return view.observe();
}

/** Has an agent play on in the run itself, until that ends or the agent has no more to try. Throws if it fails. */
export async function* agentSteps(
  outside: OutsideEpisodes,
  run: ChaosLabRun,
  name: string,
  signal: AbortSignal,
): AsyncGenerator<Stepped> {
  const { episode } = run;
  const player = episode.seat(castOfAgent(outside.workspace, name, episode.terms.seed));
  for (let seen = allSoFar(outside, episode); player && seen; seen = episode.observation) {
    await otherClientsTurn();
    signal.throwIfAborted();
    const action = await player.agent.act(seen, signal);
    signal.throwIfAborted();
    if (!action) return;
    outside.touch(episode);
    yield run.step(action.command, name, action.reasoning);
  }
}

/** The same for a list of commands. */
export async function* scriptSteps(
  run: ChaosLabRun,
  commands: readonly string[],
  signal: AbortSignal,
): AsyncGenerator<Stepped> {
  for (const command of commands) {
    await otherClientsTurn();
    signal.throwIfAborted();
    if (run.isDone) return;
    yield run.step(command);
  }
}
