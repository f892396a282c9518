import { type ArenaRun, TIE } from '#shared/protocols/chaoslab.ts';
import { SCRIPT } from '#shared/team.ts';
import { drawSeed } from '../../drills/catalogue.ts';
import type { OutsideEpisodes } from '../episodes.ts';
import { Refusal } from '../refusal.ts';
import { agentSteps, excuseFor, scriptSteps } from './agent-play.ts';
import { agentFor } from './models.ts';
import { ChaosLabRun, termsFor } from './run.ts';
import { type Task, taskToPlay } from './tasks.ts';

interface Side {
  type: ArenaRun['type_a'];
  model: string;
  commands: readonly string[];
}

interface Showing {
  final_score: number;
  steps_used: number;
  completed: boolean;
  history: { command: string; score: number; exit_code: number; model?: string }[];
}

export interface ArenaResult {
  scenario: string;
  winner: string;
  results: Record<string, Showing>;
}

async function play(
  outside: OutsideEpisodes,
  { task, seed }: { task: Task; seed: number },
  { type, model, commands }: Side,
  abandoned: AbortSignal,
): Promise<Showing> {
  const name = type === 'rl' ? agentFor(outside.workspace, model) : type;
  const byline = type === 'rl' ? { model: name } : {};
  const closing = new AbortController();
  const signal = AbortSignal.any([abandoned, closing.signal]);
  const episode = outside.start(termsFor(task, seed, name), { isSpare: () => false, onClosed: () => closing.abort() });
  const run = new ChaosLabRun(episode, task);
  const history: Showing['history'] = [];
  try {
    const steps = name === SCRIPT ? scriptSteps(run, commands, signal) : agentSteps(outside, run, name, signal);
    for await (const { info } of steps)
      history.push({ command: info.command, score: info.task_score, exit_code: info.exit_code, ...byline });
    if (!run.isDone) episode.finish();
  } catch (error) {
    if (signal.aborted && !run.isDone) throw new Refusal('over', 'The match was stopped.');
    if (!run.isDone) history.push({ command: `# ${excuseFor(error)}`, score: run.score, exit_code: 1, ...byline });
  } finally {
    outside.close(episode);
  }
  return { final_score: run.score, steps_used: run.steps, completed: run.score === 1, history };
}

/** Above 0 if `a` has won. Fewer steps decide only between two that solved it, so doing nothing wins nothing. */
const leadOf = (a: Showing, b: Showing): number =>
  a.final_score - b.final_score || (a.completed ? b.steps_used - a.steps_used : 0);

/** Each side gets an episode of its own on the same seed. */
export async function playArena(outside: OutsideEpisodes, match: ArenaRun, signal: AbortSignal): Promise<ArenaResult> {
  const { scenario, label_a, label_b } = match;
  const incident = { task: taskToPlay(outside.workspace.library, scenario), seed: match.seed ?? drawSeed() };
  const sideOf = (letter: 'a' | 'b'): Side => ({
    type: match[`type_${letter}`],
    model: match[`model_${letter}`],
    commands: match[`commands_${letter}`],
  });
  const a = await play(outside, incident, sideOf('a'), signal);
  const b = await play(outside, incident, sideOf('b'), signal);
  const [first, second] = label_a === label_b ? [`${label_a} (A)`, `${label_b} (B)`] : [label_a, label_b];
  const lead = leadOf(a, b);
  return { scenario, winner: lead === 0 ? TIE : lead > 0 ? first : second, results: { [first]: a, [second]: b } };
}
