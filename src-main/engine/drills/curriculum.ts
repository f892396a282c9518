import type { Dice } from '../world/chance.ts';
import type { Drill } from './drill.ts';

const HIGHEST_LEVEL = 5;
const MASTERY_RUNS = 8;
const MASTERY_SHARE = 0.7;
const REMEMBERED_RUNS = 20;
/** A drill that has not been played counts as solved half the time. */
const UNSEEN_SHARE = 0.5;
const WEAK_KINDS = 3;

/** A scored episode. Lists of these run from oldest to newest. */
export interface Attempt {
  drill: string;
  level: number;
  faults: readonly string[];
  solved: boolean;
}

function solvedShare(attempts: readonly Attempt[]): number {
  const recent = attempts.slice(-REMEMBERED_RUNS);
  return recent.length === 0 ? UNSEEN_SHARE : recent.filter((attempt) => attempt.solved).length / recent.length;
}

/** Once reached, mastery stays: a bad day does not send anyone back. */
function hasMastered(attempts: readonly Attempt[], level: number): boolean {
  const own = attempts.filter((attempt) => attempt.level === level);
  const isShownBy = (count: number): boolean =>
    count >= MASTERY_RUNS && solvedShare(own.slice(Math.max(0, count - REMEMBERED_RUNS), count)) >= MASTERY_SHARE;
  return own.some((_, index) => isShownBy(index + 1));
}

/** One above the highest level at which 70% of at least eight runs were solved. */
export function levelOf(attempts: readonly Attempt[]): number {
  let level = HIGHEST_LEVEL;
  while (level > 1 && !hasMastered(attempts, level - 1)) level--;
  return level;
}

/** One of `drills`, and the more likely the worse it has gone. The one just played comes again only if it is alone. */
export function drawByNeed(drills: readonly Drill[], attempts: readonly Attempt[], dice: Dice): Drill | undefined {
  const fresh = drills.filter((drill) => drill.id !== attempts.at(-1)?.drill);
  const byDrill = Map.groupBy(attempts, (attempt) => attempt.drill);
  const weighted = fresh.map((drill) => ({ drill, weight: 1 / (solvedShare(byDrill.get(drill.id) ?? []) + 0.1) }));
  let left = dice.fraction() * weighted.reduce((sum, { weight }) => sum + weight, 0);
  for (const { drill, weight } of weighted) {
    left -= weight;
    if (left < 0) return drill;
  }
  return drills[0];
}

/** The kinds of fault that have beaten the player most, worst first. One that never has is not among them. */
export function weakestKinds(attempts: readonly Attempt[]): string[] {
  const meetings = attempts.flatMap((attempt) => attempt.faults.map((kind) => ({ kind, attempt })));
  return [...Map.groupBy(meetings, ({ kind }) => kind)]
    .map(([kind, met]) => ({ kind, runs: met.length, share: solvedShare(met.map(({ attempt }) => attempt)) }))
    .filter(({ share }) => share < 1)
    .sort((a, b) => a.share - b.share || b.runs - a.runs)
    .slice(0, WEAK_KINDS)
    .map(({ kind }) => kind);
}

/** The adversary starts at level 2, and goes up one for every three of its drills that were played. */
export function adversaryLevel(attempts: readonly Attempt[]): number {
  const played = attempts.filter((attempt) => attempt.drill.startsWith('generated_')).length;
  return Math.min(HIGHEST_LEVEL, 2 + Math.floor(played / 3));
}
