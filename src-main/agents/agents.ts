import type { Episode } from '#engine/episode.ts';
import { scriptLines } from '#engine/shell/script-lines.ts';

/** A player that needs no person. Each command is asked for after the one before it has run. */
export interface Agent {
  name: string;
  commands(episode: Episode): Iterable<string>;
}

/** The drill's own solution. No other agent may see it. */
const reference: Agent = {
  name: 'reference',
  commands: (episode: Episode): string[] => episode.solution().map((step) => step.command),
};

const idle: Agent = { name: 'idle', commands: (): string[] => [] };

export const AGENTS: ReadonlyMap<string, Agent> = new Map([reference, idle].map((agent) => [agent.name, agent]));

export function scriptAgent(script: string): Agent {
  return { name: 'script', commands: (): string[] => scriptLines(script) };
}

/** Plays until the agent has no more to do, its shell exits or the episode ends, and then resolves. */
export function play(agent: Agent, episode: Episode, afterStep: () => void): void {
  for (const command of agent.commands(episode)) {
    episode.runLine(command);
    afterStep();
    if (episode.scorecard || episode.prompt(1).kind === 'closed') break;
  }
  episode.finish();
  afterStep();
}
