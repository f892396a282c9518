import type { Comparison, Figures, Result, Standing } from '#shared/evaluation.ts';

/** For 95% confidence. */
const Z = 1.96;

const rounded = (value: number): number => Math.round(value * 1000) / 1000;
const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);
const mean = (values: readonly number[]): number | null =>
  values.length > 0 ? rounded(sum(values) / values.length) : null;

function wilsonInterval(successes: number, trials: number): Figures['interval'] {
  if (trials === 0) return null;
  const centre = (successes + (Z * Z) / 2) / (trials + Z * Z);
  const reach = (Z / (trials + Z * Z)) * Math.sqrt((successes * (trials - successes)) / trials + (Z * Z) / 4);
  return [rounded(Math.max(0, centre - reach)), rounded(Math.min(1, centre + reach))];
}

export function figuresOf(results: readonly Result[]): Figures {
  const scored = results.filter((result) => result.score !== null);
  const solved = scored.filter((result) => result.outcome === 'solved').length;
  return {
    episodes: results.length,
    drills: new Set(results.map((result) => result.drill)).size,
    solved,
    unscored: results.length - scored.length,
    solveRate: mean(scored.map((result) => Number(result.outcome === 'solved'))),
    interval: wilsonInterval(solved, scored.length),
    meanScore: mean(scored.map((result) => result.score ?? 0)),
    meanSteps: mean(scored.map((result) => result.steps)),
    meanHarm: mean(scored.map((result) => result.harm)),
  };
}

export function standingOf(agent: string, results: readonly Result[]): Standing {
  const byFleet = [...Map.groupBy(results, (result) => result.fleet)].sort(([a], [b]) => a.localeCompare(b));
  const byLevel = [...Map.groupBy(results, (result) => result.level)].sort(([a], [b]) => a - b);
  return {
    agent,
    ...figuresOf(results),
    byFleet: byFleet.map(([fleet, own]) => ({ fleet, ...figuresOf(own) })),
    byLevel: byLevel.map(([level, own]) => ({ level, ...figuresOf(own) })),
  };
}

/** Ranked by the low end of the interval, so that a few lucky episodes do not lead. */
export function leaderboardOf(results: readonly Result[]): Standing[] {
  return [...Map.groupBy(results, (result) => result.agent)]
    .map(([agent, own]) => standingOf(agent, own))
    .sort((a, b) => (b.interval?.[0] ?? -1) - (a.interval?.[0] ?? -1) || (b.meanScore ?? 0) - (a.meanScore ?? 0));
}

export const episodeKey = ({ drill, seed, repeat }: Pick<Result, 'drill' | 'seed' | 'repeat'>): string =>
  `${seed} ${repeat} ${drill}`;

export function comparisonOf(first: readonly Result[], second: readonly Result[]): Comparison {
  const rivals = new Map(second.map((result) => [episodeKey(result), result.score]));
  const differences = first.flatMap((result) => {
    const rival = rivals.get(episodeKey(result)) ?? null;
    return result.score === null || rival === null ? [] : result.score - rival;
  });
  const pairs = differences.length;
  const average = sum(differences) / pairs;
  const reach = Z * Math.sqrt(sum(differences.map((each) => (each - average) ** 2)) / (pairs - 1) / pairs);
  return {
    pairs,
    wins: differences.filter((each) => each > 0).length,
    losses: differences.filter((each) => each < 0).length,
    ties: differences.filter((each) => each === 0).length,
    meanDifference: mean(differences),
    interval: pairs > 1 ? [rounded(average - reach), rounded(average + reach)] : null,
  };
}
