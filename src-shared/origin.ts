import { z } from 'zod';

const id = z.string().min(1).max(64);

export const Protocol = z.enum(['openenv', 'chaoslab', 'split-brain', 'mcp', 'gymnasium']);
export type Protocol = z.infer<typeof Protocol>;

/** How an episode came about, where it was not simply started. */
export const Origin = z.object({
  /** It repeats its parent up to and including that step. */
  fork: z
    .object({
      parent: id,
      step: z.int().min(0),
      /** Its first steps were played with nobody at a terminal, where commands behave otherwise. */
      unattendedSteps: z.int().min(1).optional(),
    })
    .optional(),
  assignment: z.object({ id, title: z.string().max(200) }).optional(),
  /** Run for a room, by a game master who saw the cause. */
  room: z.literal(true).optional(),
  /** Played by an outside client. */
  protocol: Protocol.optional(),
  /** It ended by itself once it was solved, and finding the clues counted as an answer. */
  resolvesItself: z.literal(true).optional(),
  /** The player was shown some of the answer, as the older protocols' shapes demand. */
  assisted: z.literal(true).optional(),
});
export type Origin = z.infer<typeof Origin>;
