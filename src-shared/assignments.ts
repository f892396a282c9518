import { z } from 'zod';
import type { EpisodeSummary, LiveRecord } from './api.ts';
import { Mode } from './drill.ts';
import { ASSIGNMENT_DRILLS, ASSIGNMENT_FILE_BYTES, POSTMORTEM_FIELD_CHARS } from './limits.ts';

const id = z.string().min(1).max(64);

/** One drill of an assignment, and its terms. Null sets no limit. */
export const Task = z.object({
  drill: z.string().min(1).max(200),
  mode: Mode,
  /** Simulated minutes for one attempt. */
  minutes: z.int().min(1).max(720).nullable(),
  attempts: z.int().min(1).max(100).nullable(),
});
export type Task = z.infer<typeof Task>;

export const AssignmentDraft = z.object({
  title: z.string().trim().min(1).max(200),
  instructions: z.string().trim().max(POSTMORTEM_FIELD_CHARS),
  tasks: z.array(Task).min(1).max(ASSIGNMENT_DRILLS),
});
export type AssignmentDraft = z.infer<typeof AssignmentDraft>;

export interface TaskListing extends Task {
  title: string;
  /** The attempts that were made in this data folder, oldest first. */
  played: EpisodeSummary[];
}

export interface AssignmentListing extends Omit<AssignmentDraft, 'tasks'> {
  id: string;
  tasks: TaskListing[];
}

/** A generated drill, which is another incident for each attempt. */
export interface Recipe {
  id: string;
  fleet: string;
  level: number;
}

export const GENERATED_TITLE = 'A generated incident';

export const ASSIGNMENT_REQUESTS = {
  'assignments.list': z.object({}),
  /** With an id, it changes that assignment, which keeps its attempts. */
  'assignments.create': AssignmentDraft.extend({ id: id.optional() }),
  /** Keeps a file's assignment, in place of any with its id. */
  'assignments.open': z.object({ name: z.string().max(1000), base64: z.string().max(ASSIGNMENT_FILE_BYTES * 2) }),
  /** The file to hand out. */
  'assignments.file': z.object({ id }),
  /** Its episodes stay in the history. */
  'assignments.delete': z.object({ id }),
  /** Starts an attempt, on a seed that no earlier one had. */
  'assignments.start': z.object({ id, drill: Task.shape.drill }),
} as const;

export interface AssignmentResponses {
  /** `broken` says what is wrong with each file that is not listed. */
  'assignments.list': { assignments: AssignmentListing[]; broken: string[]; recipes: Recipe[] };
  'assignments.create': { id: string };
  'assignments.open': { id: string };
  'assignments.file': { text: string };
  'assignments.delete': null;
  'assignments.start': LiveRecord;
}
