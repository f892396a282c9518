import { SCRIPT_FILE_BYTES } from '#shared/limits.ts';
import { AGENTS, type Agent, play, scriptAgent } from '../agents/agents.ts';
import { type Transcript, transcriptOf } from '../history/exports/transcript.ts';
import { chooserFor, drillOrFileFor } from './catalogue.ts';
import { UsageError } from './errors.ts';
import { readText } from './files.ts';
import { startRecording } from './recording.ts';
import type { Workspace } from './workspace.ts';

export interface RunRequest {
  drill: string;
  seed: number;
  root: boolean;
  player: { agent: string } | { scriptFile: string };
}

export const AGENT_NAMES: readonly string[] = [...AGENTS.keys()];

/** One recorded episode, played by an agent or a script. */
export function runEpisode(workspace: Workspace, request: RunRequest): Transcript {
  const { seed, root } = request;
  const agent = agentFor(request.player);
  const drill = drillOrFileFor(chooserFor(workspace, agent.name), request.drill, seed);
  const setup = { seed, root, mode: 'practice', attended: false, surprise: false, player: agent.name } as const;
  const { id, episode, recorder } = startRecording(workspace, drill, setup);
  try {
    play(agent, episode, () => recorder.append(episode.drain()));
  } finally {
    recorder.release();
  }
  return transcriptOf(workspace.history.get(id).record);
}

function agentFor(player: RunRequest['player']): Agent {
  if ('scriptFile' in player) return scriptAgent(readText(player.scriptFile, SCRIPT_FILE_BYTES));
  const agent = AGENTS.get(player.agent);
  if (!agent) throw new UsageError(`There is no agent "${player.agent}". The agents are: ${AGENT_NAMES.join(', ')}.`);
  return agent;
}
