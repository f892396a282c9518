import { z } from 'zod';
import { Outcome } from './scorecard.ts';

const name = z.string().max(200);

/** An episode must meet every condition that is given. Names are compared whole, in any letter case. */
export const HistoryFilter = z.object({
  search: name.optional(),
  outcome: Outcome.optional(),
  unfinished: z.boolean().optional(),
  /** Whether a person played or watched it. */
  attended: z.boolean().optional(),
  /** `single` is all but evaluations and outside clients, which come in thousands. */
  source: z.enum(['single', 'evaluation', 'client', 'imported', 'fork']).optional(),
  drill: name.optional(),
  player: name.optional(),
  /** Its id or its title. */
  assignment: name.optional(),
  minScore: z.number().min(0).max(100).optional(),
});
export type HistoryFilter = z.infer<typeof HistoryFilter>;
