// The JSON export, as it is published in resources/schemas. `node scripts/write-schema.ts` writes that file.
import { z } from 'zod';
import { Annotations } from '#shared/annotations.ts';
import { Postmortem } from '#shared/api.ts';
import { Briefing, Mode, Seed } from '#shared/drill.ts';
import { EpisodeEvent, StepEvent } from '#shared/events.ts';
import { Origin } from '#shared/origin.ts';
import { Frame } from '#shared/panels.ts';
import { Outcome, Scorecard } from '#shared/scorecard.ts';
import { Lineup, Seat } from '#shared/team.ts';
import { Input, Prompt } from '#shared/terminal.ts';
import { WhatIf } from '#shared/what-if.ts';
import { Setup } from '../bundles/packed-episode.ts';
import { Usage, WholeTrace } from '../bundles/packed-trace.ts';

const Step = StepEvent.omit({ type: true }).extend({ output: z.string() });

const handover = { at: z.number(), step: z.int(), from: Seat };
const Delegation = z.object({
  ...handover,
  to: Seat,
  request: z.string(),
  steps: z.array(StepEvent),
  result: z.object({ kind: z.enum(['report', 'called-off']), ...handover, message: z.string() }).nullable(),
});

const Compact = Origin.extend({
  format: z.literal('brownout-transcript'),
  version: z.literal(1),
  id: z.string(),
  drill: z.string().nullable(),
  title: z.string(),
  seed: Seed,
  mode: Mode,
  player: z.string(),
  profile: z.string(),
  attended: z.boolean(),
  imported: z.boolean(),
  startedAt: z.string(),
  state: z.enum(['live', 'interrupted', 'replay-only', 'ended']),
  outcome: Outcome.nullable(),
  solved: z.boolean(),
  score: z.int().nullable(),
  mark: z.int().nullable(),
  verification: z.enum(['genuine', 'altered', 'unchecked']).nullable(),
  simulatedMs: z.number(),
  helpedSteps: z.int(),
  steps: z.array(Step),
  delegations: z.array(Delegation),
  scorecard: Scorecard.nullable(),
  whatIf: WhatIf,
  tokens: Usage.nullable(),
  postmortem: Postmortem.nullable(),
  annotations: Annotations,
});

const Full = Compact.extend({
  format: z.literal('brownout-episode'),
  briefing: Briefing,
  lineup: Lineup,
  setup: Setup.nullable(),
  events: z.array(EpisodeEvent),
  trace: WholeTrace,
});

const JsonExport = z.union([Full, Compact, z.array(Full), z.array(Compact)]);

const DEFINITIONS: [id: string, schema: z.ZodType, description: string][] = [
  ['Episode', Full, 'The whole record. `setup` is null until the episode has ended, since it holds the answer.'],
  ['Transcript', Compact, 'What was done and how it was graded. `drill` is null while a surprise is unfinished.'],
  ['Step', Step, 'One command line with its output. `reasoning` is null for a person.'],
  ['StepEvent', StepEvent, 'A step has ended.'],
  ['Delegation', Delegation, 'One request within a team, and what came of it.'],
  ['Scorecard', Scorecard, 'The grade, from 0 to 100, and the debrief. `score` is null if the run does not count.'],
  [
    'WhatIf',
    WhatIf,
    'The episode without each step that changed something, with nothing done, and as the reference plays it.',
  ],
  ['Annotations', Annotations, "An instructor's notes, comment and mark."],
  ['Postmortem', Postmortem, 'What the player wrote afterwards.'],
  ['Lineup', Lineup, 'Who sat where: `person`, `script` or the name of an agent.'],
  ['Event', EpisodeEvent, 'One entry of the log.'],
  ['Input', Input, 'Something that a player did.'],
  ['Prompt', Prompt, 'What a terminal waits for.'],
  ['Frame', Frame, 'What monitoring showed at one moment. Batch runs store none.'],
  ['Trace', WholeTrace, 'The calls to models. Those of a call are places in `messages` and `tools`.'],
];

export function jsonSchema(): unknown {
  const metadata = z.registry<{ id?: string; title?: string; description: string }>();
  for (const [id, schema, description] of DEFINITIONS) metadata.add(schema, { id, description });
  metadata.add(JsonExport, {
    title: 'Brownout JSON export',
    description: 'One episode, or an array of them. `at` is in simulated milliseconds since the page.',
  });
  // As an input, an object may have more fields than these, which later versions may add.
  return z.toJSONSchema(JsonExport, { metadata, io: 'input' });
}
