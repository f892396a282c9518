import { stringify } from 'yaml';
import { z } from 'zod';
import { type DrillSummary, DrillType } from '#shared/drill.ts';
import { SolutionStep } from '#shared/scorecard.ts';
import { StakeholderQuestion } from '#shared/terminal.ts';
import { UserError } from '../errors.ts';
import { DECOY_NAMES } from '../faults/decoys.ts';
import { FAULT_KINDS } from '../faults/index.ts';
import { ShopService } from '../faults/shop/props.ts';
import { type Flaw, unknownName } from '../fleets/flaws.ts';
import type { Fleet } from '../fleets/fleet.ts';
import { parseYamlFile, plainly } from '../yaml-file.ts';

export const TIERS = ['warmup', 'single_fault', 'cascade', 'multi_cascade', 'adversarial'] as const;

const Variation = z.strictObject({ oneOf: z.array(z.unknown()).min(1) });

/** The values that a fault's parameter may take: several if it is `{ oneOf: [...] }`. */
export const choicesOf = (value: unknown): unknown[] => Variation.safeParse(value).data?.oneOf ?? [value];

export const FaultFields = z.looseObject({
  kind: z.string(),
  when: z.strictObject({ healthy: z.string() }).optional().describe('It strikes once this service is healthy.'),
  independent: z
    .boolean()
    .optional()
    .describe('It does not follow from an earlier fault, so if it is there at the page, a diagnosis may name it.'),
});

const FaultSpec = FaultFields.superRefine(({ kind: name, when, independent: _, ...params }, context) => {
  const kind = FAULT_KINDS.get(name);
  if (!kind) {
    const message = unknownName('fault kind', name, FAULT_KINDS.keys());
    context.addIssue({ code: 'custom', path: ['kind'], message });
    return;
  }
  if (when && !kind.canWait) context.addIssue({ code: 'custom', path: ['when'], message: `${name} cannot be put off` });
  // Every choice is tried once, so that no seed can meet a bad one.
  const choices = Object.entries(params).map(([key, value]) => [key, choicesOf(value)] as const);
  for (let turn = 0; turn < Math.max(1, ...choices.map(([, values]) => values.length)); turn++) {
    const result = kind.params.safeParse(
      Object.fromEntries(choices.map(([key, values]) => [key, values[turn % values.length]])),
      { error: plainly },
    );
    for (const issue of result.error?.issues ?? []) {
      const path = issue.code === 'unrecognized_keys' ? issue.keys.slice(0, 1) : issue.path;
      context.addIssue({ code: 'custom', path, message: issue.message });
    }
    if (!result.success) return;
  }
});
export type FaultSpec = z.infer<typeof FaultSpec>;

const DecoySpec = z.union([z.enum(DECOY_NAMES), z.strictObject({ misleading_signal: ShopService })], {
  error: ({ input }) =>
    typeof input === 'string'
      ? unknownName('decoy', input, DECOY_NAMES)
      : `a decoy is one of ${DECOY_NAMES.join(', ')}, or "misleading_signal: SERVICE" in the shop`,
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

export const DrillFile = z
  .strictObject({
    id: z.string().regex(/^[a-z][a-z0-9_]{0,79}$/, 'an id has only small letters, digits and underscores'),
    version: z.int().min(1).describe('Raise it when a change makes earlier scores no longer comparable.'),
    title: z.string().min(1).describe('The symptom, never the cause.'),
    type: DrillType.describe('An outage hurts customers now, and a latent fault does not yet.'),
    fleet: z
      .string()
      .regex(/^[a-z][a-z0-9-]*$/, 'a fleet name has only small letters, digits and hyphens')
      .describe('The hosts and services that it happens on.'),
    level: z.int().min(1).max(5).describe('From 1, a first week on call, to 5.'),
    tier: z.enum(TIERS).optional().describe("Its place in CloudSRE's ladder, for clients that ask for a tier."),
    minutes: z.int().min(1).max(120).describe('Its length, and the span over which customer impact is counted.'),
    steps: z.int().min(1).max(2000).optional().describe('The most steps that a script or an agent may take.'),
    tags: z.array(z.string()).default([]).describe('Topics to find it by.'),
    story: z.string().trim().min(1).describe('What the player is told with the page.'),
    question: z.string().trim().optional().describe('What an investigation asks.'),
    faults: z.array(FaultSpec).max(8).describe('What breaks. The first is the one that a diagnosis should name.'),
    decoys: z.array(DecoySpec).max(8).default([]).describe('Oddities that are real and harmless.'),
    setup: z
      .array(z.string())
      .max(50)
      .default([])
      .describe('Shell lines that run as root on the first simulated host, before the faults.'),
    stakeholders: z
      .array(StakeholderQuestion.extend({ after: z.number().min(0).max(720) }))
      .max(20)
      .optional()
      .describe('Questions, each put so many minutes after the page. Levels 4 and 5 have some by default.'),
    solution: z.array(SolutionStep).optional().describe('Replaces the solution that the faults bring with them.'),
    guide: z
      .array(z.strictObject({ say: z.string().trim(), command: z.string().optional(), until: Goal }))
      .default([])
      .describe('The steps of a guided drill.'),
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

/** What a drill asks of a fleet that does not have it. */
export function* misfitsOf({ faults, decoys }: Pick<Drill, 'faults' | 'decoys'>, fleet: Fleet): Generator<Flaw> {
  for (const [index, { kind, when }] of faults.entries()) {
    const homes = [FAULT_KINDS.get(kind)?.fleet ?? []].flat();
    if (!homes.includes(fleet.like ?? fleet.name))
      yield { path: ['faults', index, 'kind'], message: `${kind} is a fault of the ${homes.join(' or ')} fleet` };
    if (when && !fleet.services.has(when.healthy))
      yield { path: ['faults', index, 'when'], message: unknownName('service', when.healthy, fleet.services.keys()) };
  }
  for (const [index, decoy] of decoys.entries()) {
    if (typeof decoy !== 'string' && !fleet.services.has(decoy.misleading_signal))
      yield { path: ['decoys', index], message: 'misleading_signal is a decoy of the shop fleet' };
  }
}

/** What the rest of a library has to say about a drill. Each throws `UserError` to refuse it. */
export interface Surroundings {
  fleet(name: string): Fleet;
  claim?(id: string): void;
}

function fittedTo({ fleet, claim }: Surroundings): typeof DrillFile {
  return DrillFile.superRefine((drill, context) => {
    const asking = (field: string, ask: () => Iterable<Flaw> | undefined): void => {
      try {
        for (const flaw of ask() ?? []) context.addIssue({ code: 'custom', ...flaw });
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        context.addIssue({ code: 'custom', path: [field], message: error.message });
      }
    };
    if (context.issues.length > 0) return;
    asking('id', () => void claim?.(drill.id));
    asking('fleet', () => misfitsOf(drill, fleet(drill.fleet)));
  });
}

export function parseDrill(source: string, fileName: string, surroundings?: Surroundings): Drill {
  const drill = parseYamlFile(source, fileName, surroundings ? fittedTo(surroundings) : DrillFile);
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
