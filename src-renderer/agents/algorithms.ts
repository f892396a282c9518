import type { AlgorithmName } from '#shared/training.ts';

export const ALGORITHMS: Record<AlgorithmName, { title: string; about: string }> = {
  ppo: { title: 'PPO', about: 'Learns from each round of episodes in several careful steps' },
  a2c: { title: 'A2C', about: 'Learns once from each round, guided by a critic' },
  qlearning: { title: 'Q-learning', about: 'Learns what each action is worth, from past episodes' },
};
