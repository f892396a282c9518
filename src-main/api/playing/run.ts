import type { Drill } from '#engine/drills/drill.ts';
import type { Mode } from '#shared/drill.ts';
import { SCRIPT_FILE_BYTES } from '#shared/limits.ts';
import type { Scorecard } from '#shared/scorecard.ts';
import { Driver } from '../../agents/driver.ts';
import { type Transcript, transcriptOf } from '../../history/exports/transcript.ts';
import { chooserFor, drillOrFileFor } from '../drills/catalogue.ts';
import { readText } from '../files.ts';
import type { Workspace } from '../workspace.ts';
import { type Cast, castOfAgent, castOfScript } from './cast.ts';
import { startRecording } from './recording.ts';

export { AGENT_NAMES } from '../../agents/roster.ts';

export interface RunRequest {
  drill: string;
  seed: number;
  root: boolean;
  player: { agent: string } | { scriptFile: string };
}

export interface RunTerms {
  seed: number;
  mode: Mode;
  root: boolean;
  keepsFrames: boolean;
  maxSteps?: number;
  /** The most of a step's output that an agent is shown. */
  maxOutput?: number;
}

/** Plays one recorded episode to its end with no person in it. Only an abort leaves it without a scorecard. */
export async function playRecorded(
  workspace: Workspace,
  drill: Drill,
  cast: Cast,
  terms: RunTerms,
  signal?: AbortSignal,
): Promise<{ id: string; scorecard: Scorecard | null }> {
  const { keepsFrames, maxOutput, ...rules } = terms;
  const setup = { ...rules, attended: false, surprise: false, player: cast.name, lineup: cast.lineup };
  const { id, episode, recorder, opening } = startRecording(workspace, drill, setup, keepsFrames);
  try {
    const driver = new Driver(episode, cast.seat(episode, { id, drill: drill.id }), maxOutput);
    driver.see(opening);
    await driver.playOut((events) => recorder.append(events), signal);
  } finally {
    recorder.release();
  }
  return { id, scorecard: episode.scorecard };
}

/** One recorded episode, played by an agent, a team or a script. */
export async function runEpisode(
  workspace: Workspace,
  { drill: name, seed, root, player }: RunRequest,
): Promise<Transcript> {
  const cast =
    'agent' in player
      ? castOfAgent(workspace, player.agent, seed)
      : castOfScript(readText(player.scriptFile, SCRIPT_FILE_BYTES));
  const drill = drillOrFileFor(chooserFor(workspace, cast.name), name, seed);
  const { id } = await playRecorded(workspace, drill, cast, { seed, root, mode: 'practice', keepsFrames: true });
  return transcriptOf(workspace.history.get(id));
}
