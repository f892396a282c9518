import { z } from 'zod';
import { EPISODE_NOTES, POSTMORTEM_FIELD_CHARS } from './limits.ts';

const prose = z.string().max(POSTMORTEM_FIELD_CHARS);

export const Note = z.object({ step: z.int().min(1), author: z.string().max(80), text: prose.min(1) });
export type Note = z.infer<typeof Note>;

/** What an instructor adds to an episode. The mark stands beside the computed score, and never changes it. */
export const Annotations = z.object({
  notes: z.array(Note).max(EPISODE_NOTES),
  comment: prose,
  mark: z.int().min(0).max(100).nullable(),
});
export type Annotations = z.infer<typeof Annotations>;

export const NO_ANNOTATIONS: Annotations = { notes: [], comment: '', mark: null };
