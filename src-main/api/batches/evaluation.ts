import { ENGINE_VERSION } from '#engine/episode.ts';
import type { Plan, Report, Result, Standing } from '#shared/evaluation.ts';
import { EVALUATION_EPISODES } from '#shared/limits.ts';
import { usesModel } from '../../agents/roster.ts';
import { fingerprintOf } from '../../inference/settings.ts';
import { selectDrills } from '../drills/selection.ts';
import { UsageError } from '../errors.ts';
import { castOfAgent } from '../playing/cast.ts';
import type { Workspace } from '../workspace.ts';
import { runBatch } from './batch-pool.ts';
import type { PlannedEpisode } from './batch-worker.ts';
import { comparisonOf, episodeKey, figuresOf, leaderboardOf, standingOf } from './standings.ts';

export interface Watch {
  onProgress?(done: number, total: number): void;
  signal?: AbortSignal;
  threads?: number;
}

/** An endpoint's message may differ with every call. */
const SHOWN_EXCUSES = 3;

const keyOf = (episode: PlannedEpisode | Result): string => `${episode.agent}\n${episodeKey(episode)}`;

/** Both agents of a pair fall in the same shard. */
function episodesOf(
  { agents, seeds, repeats, shard, split, maxSteps, maxOutput }: Plan,
  drills: readonly string[],
): PlannedEpisode[] {
  const count = agents.length * drills.length * seeds.length * repeats;
  if (count > EVALUATION_EPISODES)
    throw new UsageError(`That is ${count} episodes, and the limit is ${EVALUATION_EPISODES}.`);
  const rounds = Array.from({ length: repeats }, (_, index) => index + 1);
  return rounds
    .flatMap((repeat) => seeds.flatMap((seed) => drills.map((drill) => ({ drill, seed, repeat }))))
    .filter((_, index) => index % shard.of === shard.index - 1)
    .flatMap((episode) => agents.map((agent) => ({ agent, ...episode, split, maxSteps, maxOutput })));
}

function refuseIfBad(workspace: Workspace, { agents, shard }: Plan): void {
  if (shard.index > shard.of) throw new UsageError(`There is no shard ${shard.index} of ${shard.of}.`);
  if (new Set(agents).size < agents.length)
    throw new UsageError('To see how an agent differs from itself, use repeats.');
  for (const agent of agents) castOfAgent(workspace, agent, 0);
}

function excusesOf(results: readonly Result[]): Report['excuses'] {
  const reasons = results.flatMap(({ excuse }) => excuse ?? []);
  return [...Map.groupBy(reasons, (reason) => reason)]
    .map(([reason, { length }]) => ({ reason, episodes: length }))
    .sort((a, b) => b.episodes - a.episodes)
    .slice(0, SHOWN_EXCUSES);
}

/** Plays a plan on all cores. Each result is stored as it comes, so that an abort or a crash loses only those under way. */
export async function evaluate(
  workspace: Workspace,
  plan: Plan,
  { onProgress, signal, threads }: Watch = {},
): Promise<Report> {
  refuseIfBad(workspace, plan);
  const drills = selectDrills(workspace.library, plan.drills, plan.split);
  const planned = episodesOf(plan, drills);
  const { evaluations } = workspace.history;
  const isRanked = plan.maxSteps === undefined && plan.maxOutput === undefined;
  const inference = plan.agents.some(usesModel) ? workspace.inference : undefined;
  // A run that was interrupted must not go on with another model.
  const models = inference && fingerprintOf(inference.settings());
  const { number, results } = evaluations.begin(JSON.stringify({ ...plan, drills, models }), ENGINE_VERSION, isRanked);
  const known = new Map(results.map((result) => [keyOf(result), result]));
  const jobs = planned.filter((episode) => !known.has(keyOf(episode)));
  onProgress?.(known.size, planned.length);
  await runBatch({ name: 'play', jobs, dataFolder: workspace.dataFolder, threads, signal, inference }, (result) => {
    evaluations.add(number, result);
    known.set(keyOf(result), result);
    onProgress?.(known.size, planned.length);
  });
  evaluations.finish(number);
  const all = planned.flatMap((episode) => known.get(keyOf(episode)) ?? []);
  const [first = [], second] = plan.agents.map((agent) => all.filter((result) => result.agent === agent));
  return {
    ...figuresOf(first),
    agents: plan.agents.map((agent, index) => standingOf(agent, index === 0 ? first : (second ?? []))),
    comparison: second ? comparisonOf(first, second) : null,
    resumed: results.length,
    excuses: excusesOf(all),
    results: all,
  };
}

/** From each agent's latest result on each drill and seed, under the drills' own limits and this engine. */
export function leaderboard(
  { history, library }: Workspace,
  { fleet, level }: { fleet?: string; level?: number } = {},
): Standing[] {
  const results = history.evaluations.ranked(ENGINE_VERSION);
  const fleets = new Set([...library.shelf.drills, ...results].map((each) => each.fleet));
  if (fleet !== undefined && !fleets.has(fleet))
    throw new UsageError(`There is no fleet "${fleet}". The fleets are: ${[...fleets].sort().join(', ')}.`);
  return leaderboardOf(
    results.filter((result) => (fleet ?? result.fleet) === result.fleet && (level ?? result.level) === result.level),
  );
}
