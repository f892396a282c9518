import { stringify } from 'yaml';
import { z } from 'zod';
import { type DrillSummary, DrillType } from '#shared/drill.ts';
import { SolutionStep } from '#shared/scorecard.ts';
import { StakeholderQuestion } from '#shared/terminal.ts';
import { nearest } from '../errors.ts';
import { DECOY_NAMES } from '../faults/decoys.ts';
import { FAULT_KINDS } from '../faults/index.ts';
import { ShopService } from '../faults/shop/signs.ts';
import { parseYamlFile } from '../yaml-file.ts';

export const TIERS = ['warmup', 'single_fault', 'cascade', 'multi_cascade', 'adversarial'] as const;

const Variation = z.strictObject({ oneOf: z.array(z.unknown()).min(1) });

/** The values that a fault's parameter may take: several if it is `{ oneOf: [...] }`. */
export const choicesOf = (value: unknown): unknown[] => Variation.safeParse(value).data?.oneOf ?? [value];

const FaultFields = z.looseObject({
  kind: z.string(),
  when: z.strictObject({ healthy: z.string() }).optional(),
  /** It does not follow from an earlier fault, so if it is there at the page, a diagnosis may name it instead. */
  independent: z.boolean().optional(),
});

const FaultSpec = FaultFields.superRefine(({ kind: name, when, independent: _, ...params }, context) => {
  const kind = FAULT_KINDS.get(name);
  if (!kind) {
    const message = `there is no fault kind "${name}"; the nearest are ${nearest(name, FAULT_KINDS.keys()).join(', ')}`;
    context.addIssue({ code: 'custom', path: ['kind'], message });
    return;
  }
  if (when && !kind.canWait) context.addIssue({ code: 'custom', path: ['when'], message: `${name} cannot be put off` });
  // Every choice is tried once, so that no seed can meet a bad one.
  const choices = Object.entries(params).map(([key, value]) => [key, choicesOf(value)] as const);
  for (let turn = 0; turn < Math.max(1, ...choices.map(([, values]) => values.length)); turn++) {
    const result = kind.params.safeParse(
      Object.fromEntries(choices.map(([key, values]) => [key, values[turn % values.length]])),
    );
    for (const { path, message } of result.error?.issues ?? []) context.addIssue({ code: 'custom', path, message });
    if (!result.success) return;
  }
});
export type FaultSpec = z.infer<typeof FaultSpec>;

const DecoySpec = z.union([z.enum(DECOY_NAMES), z.strictObject({ misleading_signal: ShopService })], {
  error: `a decoy is one of ${DECOY_NAMES.join(', ')}, or "misleading_signal: SERVICE" in the shop`,
});

/** What a guided drill waits for before it shows its next step. */
export const Milestone = z.enum([
  'status',
  'update',
  'first-clue',
  'last-clue',
  'recovery',
  'diagnosis',
  'all-clear',
  'end',
]);
export type Milestone = z.infer<typeof Milestone>;

const Goal = z.union([Milestone, z.strictObject({ shown: z.string().min(1) })], {
  error: `this is one of ${Milestone.options.join(', ')}, or "{ shown: TEXT }"`,
});

const DrillFile = z
  .strictObject({
    id: z.string().regex(/^[a-z][a-z0-9_]{0,79}$/, 'an id has only small letters, digits and underscores'),
    version: z.int().min(1),
    title: z.string().min(1),
    type: DrillType,
    fleet: z.string().regex(/^[a-z][a-z0-9-]*$/, 'a fleet name has only small letters, digits and hyphens'),
    level: z.int().min(1).max(5),
    /** Its place in CloudSRE's ladder, for clients that ask for a tier and not for a drill. */
    tier: z.enum(TIERS).optional(),
    minutes: z.int().min(1).max(120),
    /** The most steps that a script or an agent may take. */
    steps: z.int().min(1).max(2000).optional(),
    tags: z.array(z.string()).default([]),
    story: z.string().trim().min(1),
    question: z.string().trim().optional(),
    faults: z.array(FaultSpec).max(8),
    decoys: z.array(DecoySpec).max(8).default([]),
    /** Shell lines that are run as root before the faults. */
    setup: z.array(z.string()).max(50).default([]),
    /** Questions that are put to the player, each so many minutes after the page. */
    stakeholders: z
      .array(StakeholderQuestion.extend({ after: z.number().min(0).max(720) }))
      .max(20)
      .default([]),
    /** Replaces the solution that the faults bring with them. */
    solution: z.array(SolutionStep).optional(),
    guide: z.array(z.strictObject({ say: z.string().trim(), command: z.string().optional(), until: Goal })).default([]),
  })
  .refine((drill) => drill.faults.length > 0 || drill.type === 'false-alarm', {
    path: ['faults'],
    message: 'only a false alarm may have no fault',
  })
  .refine((drill) => !drill.faults[0]?.when, {
    path: ['faults', 0, 'when'],
    message: 'the first fault is the one that pages, so it cannot wait',
  })
  .refine((drill) => (drill.type === 'investigation') === (drill.question !== undefined), {
    path: ['question'],
    message: 'an investigation needs a question, and no other type of drill has one',
  });

export interface Drill extends z.infer<typeof DrillFile> {
  guided: boolean;
  /** The file's text, which an episode keeps. */
  source: string;
}

export function parseDrill(source: string, fileName: string): Drill {
  const drill = parseYamlFile(source, fileName, DrillFile);
  return { ...drill, guided: drill.guide.length > 0, source };
}

/** A drill in which nothing is wrong. */
export function quietDay(fleet: string): Drill {
  const fields = {
    id: 'quiet_day',
    version: 1,
    title: 'A quiet day',
    type: 'false-alarm',
    fleet,
    level: 1,
    minutes: 60,
  };
  return parseDrill(
    stringify({ ...fields, story: 'Nothing is wrong, and nothing is recorded.', faults: [] }),
    'a quiet day',
  );
}

/** Something is broken, as against a question to answer or a false alarm. */
export const needsRepair = ({ type }: Drill): boolean => type === 'outage' || type === 'latent';

/** The kinds of its faults, first to last. */
export const kindsOf = (drill: Drill): string[] => drill.faults.map((fault) => fault.kind);

export function summaryOf({
  id,
  version,
  title,
  type,
  fleet,
  level,
  minutes,
  tags,
  story,
  guided,
}: Drill): DrillSummary {
  return { id, version, title, type, fleet, level, minutes, tags, story, guided };
}
