import { createHash } from 'node:crypto';
import { stringify } from 'yaml';
import { z } from 'zod';
import { parseYamlFile } from '#engine/yaml-file.ts';
import { AssignmentDraft, Task } from '#shared/assignments.ts';
import { Mode } from '#shared/drill.ts';
import { ASSIGNMENT_DRILLS, DRILL_FILE_BYTES } from '#shared/limits.ts';

export interface Assignment extends AssignmentDraft {
  id: string;
  /** The instructor's own drills, fleets and images, by their paths in a data folder. */
  files: Record<string, string>;
}

export const OPEN_IN_THE_APP = 'An assignment is opened, and checked, in the app: Drills → Assignments.';

const OWN_FILE = /^(drills|fleets|fleets\/images)\/\w[\w.-]{0,99}\.yaml$/;

/** YAML takes `title: 2027` for a number. */
const text = (schema: z.ZodString): z.ZodType<string> =>
  z.preprocess((value) => (typeof value === 'number' ? String(value) : value), schema);
const folded = (value: unknown): unknown => (typeof value === 'string' ? value.trim().toLowerCase() : value);
const count = (schema: z.ZodType<number | null>): z.ZodType<number | null> =>
  z.preprocess((value) => (typeof value === 'string' && /^\s*\d+\s*$/.test(value) ? Number(value) : value), schema);

const terms = {
  mode: z.preprocess((value) => (folded(value) === 'on call' ? 'on-call' : folded(value)), Mode).optional(),
  minutes: count(Task.shape.minutes).optional(),
  attempts: count(Task.shape.attempts).optional(),
};

const Entry = z.preprocess(
  (value) => (typeof value === 'string' ? { drill: value } : value),
  z.strictObject({ drill: z.preprocess(folded, Task.shape.drill), ...terms }),
);

const AssignmentFile = z.strictObject({
  id: text(
    z
      .string()
      .toLowerCase()
      .regex(/^[a-z0-9][\w-]{0,63}$/, 'an id has only letters, digits, - and _'),
  ).optional(),
  title: text(AssignmentDraft.shape.title),
  instructions: text(AssignmentDraft.shape.instructions).nullish(),
  ...terms,
  drills: z
    .array(Entry)
    .min(1, 'an assignment needs a drill')
    .max(ASSIGNMENT_DRILLS)
    .superRefine((entries, context) => {
      for (const [index, { drill }] of entries.entries()) {
        if (entries.findIndex((entry) => entry.drill === drill) < index)
          context.addIssue({
            code: 'custom',
            path: [index],
            message: `${drill} is listed twice; give it more attempts`,
          });
      }
    }),
  files: z
    .record(z.string(), z.string().max(DRILL_FILE_BYTES))
    .superRefine((files, context) => {
      const message = 'expected drills/NAME.yaml, fleets/NAME.yaml or fleets/images/NAME.yaml';
      for (const path of Object.keys(files))
        if (!OWN_FILE.test(path)) context.addIssue({ code: 'custom', path: [path], message });
    })
    .nullish(),
});

export function parseAssignment(source: string, fileName: string): Assignment {
  const { id, title, instructions, drills, files, ...usual } = parseYamlFile(source, fileName, AssignmentFile);
  return {
    id: id ?? createHash('sha256').update(title).digest('hex').slice(0, 16),
    title,
    instructions: instructions ?? '',
    tasks: drills.map((entry) => ({ mode: 'practice', minutes: null, attempts: null, ...usual, ...entry })),
    files: files ?? {},
  };
}

/** Terms that all drills share are written once, so that the file is easy to edit. */
export function assignmentText({ id, title, instructions, tasks, files }: Assignment): string {
  const isShared = ([term, value]: [string, unknown]): boolean =>
    term !== 'drill' && tasks.every((task) => task[term as keyof Task] === value);
  const shared = Object.entries(tasks[0] ?? {}).filter((entry) => isShared(entry) && entry[1] !== null);
  const drills = tasks.map((task) => {
    const own = Object.entries(task).filter((entry) => !isShared(entry) && entry[1] !== null);
    return own.length === 1 ? task.drill : { drill: task.drill, ...Object.fromEntries(own) };
  });
  const fields = {
    id,
    title,
    instructions: instructions || undefined,
    ...Object.fromEntries(shared),
    drills,
    files: Object.keys(files).length > 0 ? files : undefined,
  };
  return stringify(fields, { lineWidth: 0, blockQuote: 'literal' });
}
