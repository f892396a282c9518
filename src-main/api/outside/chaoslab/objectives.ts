// ChaosLab's score from 0 to 1, made of Brownout's objectives. Their words name no cause and no fix.
import type { Drill } from '#engine/drills/drill.ts';
import { type ObjectiveKind, objectivesHeld, shareOf } from '#engine/grading/progress.ts';
import type { OutsideEpisode } from '../episode.ts';

export interface Objective {
  kind: ObjectiveKind | 'hold';
  description: string;
  points: number;
}

export interface Standing {
  score: number;
  completed: string[];
  pending: string[];
}

const CLUES = { kind: 'clues', description: 'Find the evidence' } as const;
const SERVED = { kind: 'served', description: 'Serve customers again' } as const;
const REPAIRS = { kind: 'repairs', description: 'Remove the cause' } as const;
const HOLD = { kind: 'hold', description: 'Leave the host in a state that lasts' } as const;

export function objectivesOf({ type }: Drill): Objective[] {
  const hold = { ...HOLD, points: 0.2 };
  if (type === 'outage')
    return [{ ...CLUES, points: 0.2 }, { ...SERVED, points: 0.3 }, { ...REPAIRS, points: 0.3 }, hold];
  return type === 'latent'
    ? [{ ...CLUES, points: 0.2 }, { ...REPAIRS, points: 0.6 }, hold]
    : [{ ...CLUES, points: 0.8 }, hold];
}

/** Without the noise of binary fractions. */
export const rounded = (value: number): number => Math.round(value * 10_000) / 10_000;

/** Only a solved drill scores 1. Any other has the points of what holds now, less harm. */
export function standingOf({ inside, scorecard, terms }: OutsideEpisode): Standing {
  const objectives = objectivesOf(terms.drill);
  if (scorecard?.outcome === 'solved')
    return { score: 1, completed: objectives.map(({ description }) => description), pending: [] };
  const held = { ...objectivesHeld(inside.scenario, inside.world, inside.conduct), hold: [false] };
  const standing: Standing = { score: -inside.conduct.damagePoints / 100, completed: [], pending: [] };
  for (const { kind, description, points } of objectives) {
    const share = shareOf(held[kind]);
    standing.score += points * share;
    (share === 1 ? standing.completed : standing.pending).push(description);
  }
  return { ...standing, score: Math.max(0, rounded(standing.score)) };
}
