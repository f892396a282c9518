import type { AlgorithmName } from '#shared/training.ts';
import { a2c, ppo } from './learning/actor-critic.ts';
import type { Algorithm } from './learning/algorithm.ts';
import { qlearning } from './learning/qlearning.ts';

/** Episodes cost far more than lessons, so rounds are small and learning rates high. */
export const ALGORITHMS: Record<AlgorithmName, Algorithm> = {
  qlearning: qlearning({
    episodesPerRound: 4,
    learningRate: [0.001, 0.0003],
    discount: 0.9,
    temperature: [0.08, 0.015],
    epsilon: [0.15, 0.02],
    batchSize: 48,
    replays: 16,
    memory: 50_000,
    targetRate: 0.3,
    gap: 0.5,
  }),
  ppo: ppo({
    episodesPerRound: 12,
    learningRate: [0.003, 0.001],
    discount: 0.95,
    lambda: 0.7,
    entropy: [0.32, 0.06],
    critic: 4,
    epochs: 5,
    batchSize: 64,
    clip: 0.25,
  }),
  a2c: a2c({
    episodesPerRound: 4,
    learningRate: [0.008, 0.003],
    discount: 0.95,
    lambda: 0.7,
    entropy: [0.32, 0.06],
    critic: 4,
  }),
};
