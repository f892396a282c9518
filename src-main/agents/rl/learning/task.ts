import type { Dice } from '#engine/world/chance.ts';

/** What a learner chooses from: what it knows, and the numbers of the actions that are not masked. */
export interface Situation {
  features: Float32Array;
  allowed: readonly number[];
}

/** One episode of anything that can be learned. */
export interface Task {
  /** Undefined once the episode is over. */
  readonly situation: Situation | undefined;
  /** Gives the reward. */
  take(action: number): number;
}

export interface Move extends Situation {
  action: number;
  reward: number;
}

/** A whole episode. */
export type Trajectory = readonly Move[];

export function playThrough(task: Task, choose: (situation: Situation) => number): Trajectory {
  const moves: Move[] = [];
  for (let { situation } = task; situation; { situation } = task) {
    const action = choose(situation);
    moves.push({ ...situation, action, reward: task.take(action) });
  }
  return moves;
}

export const sumOf = (values: readonly number[]): number => values.reduce((sum, value) => sum + value, 0);

export const meanOf = (values: readonly number[]): number => sumOf(values) / Math.max(1, values.length);

export const indexOfLargest = (values: readonly number[]): number => values.indexOf(Math.max(...values));

export function shuffled<Item>(items: readonly Item[], dice: Dice): Item[] {
  const keyed = items.map((item) => ({ item, key: dice.fraction() }));
  return keyed.sort((a, b) => a.key - b.key).map(({ item }) => item);
}
