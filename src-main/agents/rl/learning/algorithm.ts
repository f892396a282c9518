import type { Dice } from '#engine/world/chance.ts';
import type { Network, Outputs } from './network.ts';
import type { Trajectory } from './task.ts';

/** Changes a network, given a round of episodes that it has just played. `done` is the share of training behind it. */
export type Learn = (round: readonly Trajectory[], done: number) => void;

export interface Algorithm {
  /** How many episodes are played between two lessons. */
  episodesPerRound: number;
  /** What a rating is. */
  rates: 'probability' | 'value';
  /** A rating for each allowed action. A trained agent takes the highest. */
  rate(outputs: Outputs): number[];
  /** Which of the rated actions to try while training, by its index among them. */
  explore(ratings: readonly number[], done: number, dice: Dice): number;
  teach(network: Network, dice: Dice): Learn;
}

/** A setting that moves in a straight line from the start of training to its end. */
export type Schedule = readonly [start: number, end: number];

export const scheduled = ([start, end]: Schedule, done: number): number => start + (end - start) * done;

export function softmax(scores: readonly number[]): number[] {
  const top = Math.max(...scores);
  const odds = scores.map((score) => Math.exp(score - top));
  const total = odds.reduce((sum, each) => sum + each, 0);
  return odds.map((each) => each / total);
}

export function drawFrom(probabilities: readonly number[], dice: Dice): number {
  let left = dice.fraction();
  for (const [index, probability] of probabilities.entries()) {
    left -= probability;
    if (left < 0) return index;
  }
  return probabilities.length - 1;
}

/** What each move went on to earn: the reward, then a mix (`lambda`) of what really followed and of its estimate. */
export function lambdaReturns(
  moves: Trajectory,
  values: readonly number[],
  discount: number,
  lambda: number,
): number[] {
  const returns = moves.map(() => 0);
  for (let step = moves.length - 1; step >= 0; step--) {
    const ahead = lambda * (returns[step + 1] ?? 0) + (1 - lambda) * (values[step + 1] ?? 0);
    returns[step] = (moves[step]?.reward ?? 0) + discount * ahead;
  }
  return returns;
}
