import type { Database } from 'better-sqlite3';
import { UserError } from '#engine/errors.ts';
import { type Annotations, NO_ANNOTATIONS } from '#shared/annotations.ts';
import type { EpisodeRecord, EpisodeSummary, Postmortem } from '#shared/api.ts';
import { Briefing, type Mode } from '#shared/drill.ts';
import type { EpisodeEvent } from '#shared/events.ts';
import type { Trace } from '#shared/inference.ts';
import { Origin } from '#shared/origin.ts';
import { Lineup } from '#shared/team.ts';
import type { ComputedWhatIf } from '#shared/what-if.ts';
import type { Filing } from './bundles/packed-episode.ts';
import type { EventCodec, StoredEvent } from './event-codec.ts';
import { type EpisodeRow, EVENTS_OF_EPISODE } from './queries.ts';

/** All that it takes to simulate an episode again, but for its inputs. */
export interface StoredSetup {
  drillText: string;
  engineVersion: number;
  seed: number;
  mode: Mode;
  attended: boolean;
  root: boolean;
  surprise: boolean;
  player: string;
  lineup: Lineup;
  /** One side of a match. */
  contest?: boolean;
  maxSteps?: number;
  maxMs?: number;
  origin?: Origin;
}

export interface StoredEpisode {
  record: EpisodeRecord;
  filing: Filing;
  /** Holds the answer: not for a player who has yet to finish. */
  setup: StoredSetup;
  trace: Trace;
  /** Null until someone has asked for it. */
  whatIf: ComputedWhatIf | null;
}

interface SetupRow {
  drill_text: string;
  engine_version: number;
  root: 0 | 1;
  lineup: string;
  briefing: string;
}

export function readEpisode(
  database: Database,
  row: EpisodeRow,
  summary: EpisodeSummary,
  codec: EventCodec,
): Pick<StoredEpisode, 'record' | 'setup'> {
  const setup = database.prepare<[number], SetupRow>('SELECT * FROM setups WHERE episode = ?').get(row.number);
  if (!setup) throw new UserError(`Episode ${row.id} is damaged: its setup is missing.`);
  const postmortem = database
    .prepare<[number], Postmortem>('SELECT impact, factors, actions FROM postmortems WHERE episode = ?')
    .get(row.number);
  const briefing = { ...Briefing.parse(JSON.parse(setup.briefing)), title: summary.title };
  const lineup = Lineup.parse(JSON.parse(setup.lineup));
  return {
    record: {
      summary,
      briefing,
      lineup,
      events: readEvents(database, row, codec),
      postmortem: postmortem ?? null,
      annotations: readAnnotations(database, row),
    },
    setup: {
      drillText: setup.drill_text,
      engineVersion: setup.engine_version,
      seed: row.seed,
      mode: row.mode,
      attended: row.attended === 1,
      root: setup.root === 1,
      surprise: row.surprise === 1,
      player: row.player,
      lineup,
      contest: briefing.contest,
      maxSteps: briefing.maxSteps,
      maxMs: briefing.maxMs,
      origin: Origin.parse(summary),
    },
  };
}

/** Afterwards `codec` has seen the whole log, as a recorder that adds to it needs. */
export function readEvents(database: Database, row: EpisodeRow, codec: EventCodec): EpisodeEvent[] {
  const rows = database.prepare<[number], StoredEvent>(EVENTS_OF_EPISODE).pluck().all(row.number);
  if (rows.length !== row.events) throw new UserError(`Episode ${row.id} is damaged: events are missing.`);
  return rows.map((stored, position) => {
    try {
      return codec.decode(stored);
    } catch (cause) {
      throw new UserError(`Episode ${row.id} is damaged: event ${position + 1} cannot be read.`, { cause });
    }
  });
}

function readAnnotations(database: Database, { number, mark }: EpisodeRow): Annotations {
  const row = database
    .prepare<[number], { notes: string; comment: string }>('SELECT notes, comment FROM annotations WHERE episode = ?')
    .get(number);
  return row ? { notes: JSON.parse(row.notes), comment: row.comment, mark } : NO_ANNOTATIONS;
}
