import { z } from 'zod';
import { LARGEST_SEED } from './limits.ts';
import { Seat } from './team.ts';

export const DrillType = z.enum(['outage', 'latent', 'investigation', 'false-alarm']);
export type DrillType = z.infer<typeof DrillType>;

export const Mode = z.enum(['practice', 'on-call', 'exam']);
export type Mode = z.infer<typeof Mode>;

const Clock = z.enum(['turn', 'live']);

export const Seed = z.int().min(0).max(LARGEST_SEED);

/** What the catalogue says of a drill. */
export interface DrillSummary {
  id: string;
  version: number;
  title: string;
  type: DrillType;
  fleet: string;
  level: number;
  minutes: number;
  tags: string[];
  story: string;
  guided: boolean;
}

/** What a player is told at the start. It never holds the drill's id, type or tags. */
export const Briefing = z.object({
  title: z.string(),
  story: z.string(),
  /** An investigation's question, to be answered with `incident answer`. */
  question: z.string().nullable(),
  /** What `incident diagnose` accepts as a component. */
  components: z.array(z.string()),
  seats: z.array(Seat),
  mode: Mode,
  clock: Clock,
  /** One side of a match, where a person too gets one resolve and no guide. */
  contest: z.boolean().optional(),
  /** The simulated Unix time, in milliseconds, at which the player was paged. Every `at` counts from here. */
  pagedAt: z.number(),
  maxSteps: z.int(),
  maxMs: z.int(),
});
export type Briefing = z.infer<typeof Briefing>;

export const hasCoach = ({ mode, contest }: Briefing): boolean => mode !== 'exam' && !contest;
