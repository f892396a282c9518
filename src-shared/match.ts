import { z } from 'zod';
import type { EpisodeRecord, EpisodeSummary } from './api.ts';
import { markedName } from './credit.ts';
import { SCRIPT_FILE_BYTES } from './limits.ts';
import { Lineup } from './team.ts';

export const Contestant = z.discriminatedUnion('kind', [
  /** A person, an agent or a team. */
  z.object({ kind: z.literal('lineup'), lineup: Lineup }),
  z.object({ kind: z.literal('script'), text: z.string().max(SCRIPT_FILE_BYTES) }),
  /** A finished episode of the same drill and seed. */
  z.object({ kind: z.literal('episode'), id: z.string().min(1).max(64) }),
]);
export type Contestant = z.infer<typeof Contestant>;

export type Pair<Value> = [a: Value, b: Value];
export type Side = 0 | 1;

export const SIDE_LETTERS: Pair<string> = ['A', 'B'];

export function bothOf<From, To>([a, b]: Pair<From>, make: (value: From, side: Side) => To): Pair<To> {
  return [make(a, 0), make(b, 1)];
}

export interface MatchSummary {
  id: string;
  /** Real time, as an ISO 8601 date. */
  startedAt: string;
  sides: Pair<EpisodeSummary>;
  /** Whether a side's agent or simulator broke down. */
  crashed: Pair<boolean>;
}

export interface MatchRecord {
  summary: MatchSummary;
  records: Pair<EpisodeRecord>;
  /** Whether a side was played before the match. */
  stored: Pair<boolean>;
}

/** Two episodes that are only compared may differ in it. */
export const seedsOf = ({ sides: [a, b] }: MatchSummary): string =>
  a.seed === b.seed ? `seed ${a.seed}` : `seeds ${a.seed} and ${b.seed}`;

/** Two contestants of one name are told apart by their side. */
export function namesOf({ sides }: MatchSummary): Pair<string> {
  const names = bothOf(sides, markedName);
  return bothOf(names, (name, side) => (names[0] === names[1] ? `${name} (${SIDE_LETTERS[side]})` : name));
}
