import type { TIERS } from '#engine/drills/drill.ts';

export interface Tier {
  id: (typeof TIERS)[number];
  name: string;
  description: string;
  difficulty: string;
  max_steps: number;
  /** Simulated. */
  time_limit_seconds: number;
}

/** CloudSRE's ladder, from the first rung to the last. */
export const LADDER: readonly Tier[] = [
  {
    id: 'warmup',
    name: 'Warm-up',
    description: 'One service of the shop has one fault.',
    difficulty: 'easy',
    max_steps: 10,
    time_limit_seconds: 300,
  },
  {
    id: 'single_fault',
    name: 'Single fault',
    description: 'One fault, among signals that point elsewhere.',
    difficulty: 'medium',
    max_steps: 15,
    time_limit_seconds: 600,
  },
  {
    id: 'cascade',
    name: 'Cascade',
    description: 'Mending the first fault sets off a second.',
    difficulty: 'hard',
    max_steps: 20,
    time_limit_seconds: 900,
  },
  {
    id: 'multi_cascade',
    name: 'Multiple cascade',
    description: 'Several faults at once, and another on the way.',
    difficulty: 'expert',
    max_steps: 25,
    time_limit_seconds: 1200,
  },
  {
    id: 'adversarial',
    name: 'Adversarial',
    description: "Faults that feed each other, or a new drill aimed at the player's weak spots.",
    difficulty: 'adversarial',
    max_steps: 30,
    time_limit_seconds: 1800,
  },
];
