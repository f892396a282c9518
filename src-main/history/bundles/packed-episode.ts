import { z } from 'zod';
import { Annotations } from '#shared/annotations.ts';
import { Postmortem } from '#shared/api.ts';
import { Briefing, Mode, Seed } from '#shared/drill.ts';
import { EpisodeEvent } from '#shared/events.ts';
import { Origin } from '#shared/origin.ts';
import { Lineup } from '#shared/team.ts';
import { ComputedWhatIf } from '#shared/what-if.ts';
import type { StoredEpisode, StoredSetup } from '../stored-episode.ts';
import { PackedTrace } from './packed-trace.ts';

const hex = z.string().regex(/^[0-9a-f]{16}$/, 'expected 16 hexadecimal digits');
const name = z.string().max(1000);

export const Setup = z.strictObject({
  drillText: z.string(),
  engineVersion: z.int(),
  seed: Seed,
  mode: Mode,
  attended: z.boolean(),
  root: z.boolean(),
  surprise: z.boolean(),
  player: name,
  lineup: Lineup,
  contest: z.boolean().optional(),
  maxSteps: z.int().optional(),
  maxMs: z.int().optional(),
  origin: Origin.optional(),
} satisfies Record<keyof StoredSetup, z.ZodType>);

/** What an episode is filed under. Unlike its summary, this names the drill of an unfinished surprise. */
const Filing = z.strictObject({
  drill: name,
  title: z.string(),
  fleet: name,
  level: z.int(),
  faults: z.array(name),
  divergedAt: z.int().nullable(),
});
export type Filing = z.infer<typeof Filing>;

/**
 * One line of a bundle: all that the history holds of an episode. A field that is added later needs a default, so that
 * older bundles still open; `pack` writes it, and `Imports` stores it.
 */
export const PackedEpisode = Filing.extend({
  id: hex,
  profile: hex,
  startedAt: z.iso.datetime(),
  setup: Setup,
  briefing: Briefing,
  events: z
    .array(EpisodeEvent)
    .refine((events) => events.slice(0, -1).every(({ type }) => type !== 'end'), 'the log goes on after its end'),
  trace: PackedTrace,
  postmortem: Postmortem.nullable(),
  annotations: Annotations,
  whatIf: ComputedWhatIf.nullable().default(null),
});
export type PackedEpisode = z.infer<typeof PackedEpisode>;

export function pack({ record, filing, setup, trace, whatIf }: StoredEpisode): PackedEpisode {
  const { summary, briefing, events, postmortem, annotations } = record;
  const { id, profile, startedAt } = summary;
  return { id, profile, startedAt, ...filing, setup, briefing, events, trace, postmortem, annotations, whatIf };
}
