import { createHash } from 'node:crypto';
import { join } from 'node:path';
import type { StoredEpisode } from '../stored-episode.ts';

/** A folder for each version, written by scripts/write-fixtures.ts. */
export const FIXTURES = join(import.meta.dirname, '../fixtures');

const digest = (values: unknown[]): string => createHash('sha256').update(values.join('\n')).digest('hex').slice(0, 16);

/** What must survive an upgrade. It names its fields, so a later version is free to add others. */
export function contentsOf({ record, setup, trace }: StoredEpisode): object {
  const { summary, briefing, lineup, events, postmortem, annotations } = record;
  const { id, drill, seed, mode, player, profile, startedAt, outcome, score, steps, assignment, fork } = summary;
  return {
    summary: { id, drill, seed, mode, player, profile, startedAt, outcome, score, steps },
    assignment: assignment?.title ?? null,
    parent: fork?.parent ?? null,
    lineup,
    postmortem,
    annotations,
    drill: digest([setup.drillText, briefing.story]),
    events: digest(events.map(({ type, at }) => `${type} ${at}`)),
    inputs: digest(events.flatMap((event) => (event.type === 'input' ? `${event.slice} ${event.input.kind}` : []))),
    commands: digest(events.flatMap((event) => (event.type === 'step' ? event.command : []))),
    outputs: digest(events.flatMap((event) => (event.type === 'output' ? event.text : []))),
    traffic: digest(events.flatMap((event) => (event.type === 'frame' ? event.frame.traffic : []))),
    prompts: trace.calls.map(({ messages }) => messages.map((at) => trace.messages[at]?.content)),
  };
}
