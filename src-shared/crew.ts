import { z } from 'zod';
import { type Lineup, playersOf, type Seat, seatsOfPerson } from './team.ts';

export const CREW_SPEEDS = [0.5, 1, 2, 4, 16] as const;

/** What a person can tell the agents of a live episode. Any order but `take` also hands the keyboard back. */
export const Direction = z.object({
  order: z.enum(['play', 'pause', 'step', 'take']).optional(),
  speed: z.literal(CREW_SPEEDS).optional(),
});
export type Direction = z.infer<typeof Direction>;

/** What the agents of a live episode are doing. */
export interface CrewState {
  /** `taken` means that the person has the keyboard, in every seat. */
  status: 'playing' | 'paused' | 'taken';
  speed: number;
  /** The seat whose agent has been asked for a command, and is taking its time. */
  thinking: Seat | null;
}

/** Where the person may type just now. */
export function seatsAtKeyboard(lineup: Lineup, crew: CrewState | null): Seat[] {
  return crew?.status === 'taken' ? playersOf(lineup).map(([seat]) => seat) : seatsOfPerson(lineup);
}
