import type { Episode } from '#engine/episode.ts';
import { type Agent, recital } from './agent.ts';

/** Plays the drill's own solution. No other agent may see it. */
export function referenceAgent(episode: Episode): Agent {
  return recital(episode.solution().map(({ command, why }) => ({ command, reasoning: why })));
}
