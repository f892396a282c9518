import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import type { Database } from 'better-sqlite3';
import type { Attempt } from '#engine/drills/curriculum.ts';
import { UserError } from '#engine/errors.ts';
import { type Annotations, NO_ANNOTATIONS } from '#shared/annotations.ts';
import type { DrillListing, EpisodeRecord, EpisodeSummary, Postmortem, Responses } from '#shared/api.ts';
import { Briefing, type Mode } from '#shared/drill.ts';
import type { EpisodeEvent, LiveEvent } from '#shared/events.ts';
import type { HistoryFilter } from '#shared/history-filter.ts';
import type { Trace } from '#shared/inference.ts';
import { Origin } from '#shared/origin.ts';
import { isAllAgents, isAlone, Lineup } from '#shared/team.ts';
import type { ComputedWhatIf } from '#shared/what-if.ts';
import { copyOf } from './backup.ts';
import { Imports } from './bundles/imports.ts';
import type { Filing } from './bundles/packed-episode.ts';
import { Classwork } from './classwork.ts';
import { explainingFailures, openDatabase } from './database.ts';
import { Evaluations } from './evaluations.ts';
import { EventCodec, type StoredEvent } from './event-codec.ts';
import { eventFilter } from './kept-events.ts';
import { Matches } from './matches.ts';
import * as sql from './queries.ts';
import { Recorder } from './recorder.ts';
import { filingOf, summarise } from './summary.ts';
import { Traces } from './traces.ts';
import { WhatIfs } from './what-ifs.ts';
import { Writers } from './writers.ts';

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

export interface NewEpisode {
  drill: string;
  title: string;
  fleet: string;
  level: number;
  /** The kinds of the drill's faults. */
  faults: readonly string[];
  setup: StoredSetup;
  briefing: Briefing;
  keepsFrames: boolean;
  /** The start of the log, committed with the episode. */
  events: readonly LiveEvent[];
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

export type Progress = Pick<DrillListing, 'attempts' | 'bestScore' | 'solved'>;

interface SetupRow {
  drill_text: string;
  engine_version: number;
  root: 0 | 1;
  lineup: string;
  briefing: string;
}

const ID_BYTES = 8;

/** The episodes and settings of one data folder. Any number of processes may have it open. */
export class History {
  readonly classwork: Classwork;
  readonly evaluations: Evaluations;
  readonly imports: Imports;
  readonly matches: Matches;
  readonly traces: Traces;
  readonly whatIfs: WhatIfs;
  readonly #database: Database;
  readonly #writers: Writers;

  constructor(folder: string) {
    const file = join(folder, 'history.db');
    this.#database = explainingFailures(file, () => openDatabase(file));
    this.classwork = new Classwork(this.#database, (row) => this.#summary(row));
    this.evaluations = new Evaluations(this.#database);
    this.matches = new Matches(this.#database, (row) => this.#summary(row));
    this.imports = new Imports(this.#database, this);
    this.traces = new Traces(this.#database);
    this.whatIfs = new WhatIfs(this.#database);
    this.#writers = new Writers(join(folder, 'writers'));
  }

  close(): void {
    this.#database.close();
    this.#writers.leave();
  }

  /** Adds an episode, with its lease. */
  create(
    { drill, title, fleet, level, faults, setup, briefing, keepsFrames, events }: NewEpisode,
    id: string = randomBytes(ID_BYTES).toString('hex'),
  ): {
    id: string;
    recorder: Recorder;
  } {
    return this.#writing(() => {
      const writer = this.#writers.join();
      const { surprise, seed, mode, attended, player, origin = {} } = setup;
      const startedAt = new Date().toISOString();
      const { lastInsertRowid } = this.#database
        .prepare(
          `INSERT INTO episodes (id, drill, title, fleet, level, faults, surprise, seed, mode, attended, alone, helped_steps, player, started_at, writer, origin, profile)
           VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, (SELECT value FROM settings WHERE name = 'profile'))`,
        )
        .run(
          id,
          drill,
          title,
          fleet,
          level,
          faults.join(' '),
          Number(surprise),
          seed,
          mode,
          Number(attended),
          Number(attended && isAlone(setup.lineup) && !setup.contest && !origin.fork && !origin.room),
          attended && isAllAgents(setup.lineup) ? 0 : null,
          player,
          startedAt,
          writer,
          JSON.stringify(origin),
        );
      const episode = Number(lastInsertRowid);
      this.#database
        .prepare(
          'INSERT INTO setups (episode, drill_text, engine_version, root, lineup, briefing) VALUES (?, ?, ?, ?, ?, ?)',
        )
        .run(
          episode,
          setup.drillText,
          setup.engineVersion,
          Number(setup.root),
          JSON.stringify(setup.lineup),
          JSON.stringify(briefing),
        );
      const recorder = new Recorder(
        this.#database,
        { episode, writer },
        new EventCodec(),
        eventFilter(keepsFrames, origin),
      );
      recorder.append(events);
      return { id, recorder };
    });
  }

  /** Takes the lease of an interrupted episode. */
  takeOver(id: string): StoredEpisode & { recorder: Recorder } {
    return this.#writing(() => {
      const row = this.#row(id);
      const codec = new EventCodec();
      const stored = this.#load(row, codec);
      if (stored.record.summary.state !== 'interrupted') throw new UserError(whyNotResumable(row, stored.record));
      const writer = this.#writers.join();
      this.#database.prepare('UPDATE episodes SET writer = ? WHERE number = ?').run(writer, row.number);
      return {
        ...stored,
        recorder: new Recorder(this.#database, { episode: row.number, writer }, codec, eventFilter(true)),
      };
    });
  }

  /** Adds to the log of an unfinished episode that was imported, and has been played on where it came from. */
  extend(id: string, events: readonly EpisodeEvent[]): void {
    this.#writing(() => {
      const row = this.#row(id);
      const codec = new EventCodec();
      this.#events(row, codec);
      const writer = this.#writers.join();
      this.#database.prepare('UPDATE episodes SET writer = ?, verification = NULL WHERE id = ?').run(writer, id);
      const recorder = new Recorder(this.#database, { episode: row.number, writer }, codec, eventFilter(true));
      recorder.append(events);
      recorder.release();
    });
  }

  get(id: string): StoredEpisode {
    return this.#reading(() => this.#load(this.#row(id), new EventCodec()));
  }

  tail(id: string, known: number): Responses['history.tail'] {
    return this.#reading(() => {
      const row = this.#row(id);
      const events = row.events > known ? this.#events(row, new EventCodec()).slice(known) : [];
      return { summary: this.#summary(row), events };
    });
  }

  /** The first few ids that begin with `prefix`. */
  idsStartingWith(prefix: string): string[] {
    return this.#reading(() => this.#database.prepare<[object], string>(sql.IDS_BY_PREFIX).pluck().all({ prefix }));
  }

  /** Oldest first. */
  ids(filter: HistoryFilter): string[] {
    return this.#reading(() =>
      this.#database.prepare<[object], string>(sql.listQueries(filter).ids).pluck().all(filter),
    );
  }

  /** Newest first. */
  list(filter: sql.EpisodeFilter): Responses['history.list'] {
    const { page, total } = sql.listQueries(filter);
    const values = { ...filter, offset: filter.offset ?? 0 };
    return this.#reading(() => {
      const rows = this.#database.prepare<[object], sql.EpisodeRow>(page).all(values);
      // A search that finds little has read every row for its page already.
      const isAll = values.offset === 0 && rows.length < filter.limit;
      return {
        episodes: rows.map((row) => this.#summary(row)),
        total: isAll ? rows.length : Number(this.#database.prepare(total).pluck().get(values)),
      };
    });
  }

  /** How people have done, by drill id. Only what a person played alone counts. */
  progress(): Map<string, Progress> {
    type Row = { drill: string; attempts: number; bestScore: number | null; solved: 0 | 1 };
    const rows = this.#reading(() => this.#database.prepare<[], Row>(sql.PROGRESS_BY_DRILL).all());
    return new Map(rows.map(({ drill, solved, ...counts }) => [drill, { ...counts, solved: solved === 1 }]));
  }

  /** The latest scored episodes of the agent of that name, or without one of people, oldest first. */
  attempts(agent?: string): Attempt[] {
    type Row = { drill: string; level: number; faults: string; solved: 0 | 1 };
    const query = agent === undefined ? sql.ATTEMPTS_OF_PEOPLE : sql.ATTEMPTS_OF_AGENT;
    const rows = this.#reading(() => this.#database.prepare<[object], Row>(query).all({ agent }));
    return rows.reverse().map((row) => ({ ...row, faults: row.faults.split(' '), solved: row.solved === 1 }));
  }

  /** Deletes all of the episodes, or none if one is being played. */
  delete(ids: readonly string[]): void {
    this.#writing(() => {
      for (const id of ids) {
        const row = this.#database.prepare<[string], sql.EpisodeRow>(sql.EPISODE_BY_ID).get(id);
        if (row && this.#summary(row).state === 'live') {
          throw new UserError(`Episode ${id} is being played, so nothing was deleted. Leave it first.`);
        }
        this.#database.prepare('DELETE FROM episodes WHERE id = ?').run(id);
      }
    });
  }

  savePostmortem(id: string, { impact, factors, actions }: Postmortem): void {
    this.#writing(() =>
      this.#database
        .prepare('REPLACE INTO postmortems (episode, impact, factors, actions) VALUES (?, ?, ?, ?)')
        .run(this.#row(id).number, impact, factors, actions),
    );
  }

  annotate(id: string, { notes, comment, mark }: Annotations): void {
    this.#writing(() => {
      const { number } = this.#row(id);
      this.#database.prepare('UPDATE episodes SET mark = ? WHERE number = ?').run(mark, number);
      this.#database
        .prepare('REPLACE INTO annotations (episode, notes, comment) VALUES (?, ?, ?)')
        .run(number, JSON.stringify(notes), comment);
    });
  }

  get bytes(): number {
    const query = 'SELECT page_count * page_size FROM pragma_page_count, pragma_page_size';
    return this.#reading(() => Number(this.#database.prepare(query).pluck().get()));
  }

  /** Others may be writing meanwhile. */
  backup(withoutSettings: readonly string[] = []): Buffer {
    return this.#reading(() => copyOf(this.#database, withoutSettings));
  }

  /** What has been saved, unchecked: another version may have written it. */
  settings(): Map<string, unknown> {
    const query = 'SELECT name, value FROM settings';
    return new Map(this.#reading(() => this.#database.prepare<[], [string, unknown]>(query).raw().all()));
  }

  saveSettings(changes: Record<string, string | number | undefined>): void {
    this.#writing(() => {
      const save = this.#database.prepare('REPLACE INTO settings (name, value) VALUES (?, ?)');
      for (const [name, value] of Object.entries(changes)) if (value !== undefined) save.run(name, value);
    });
  }

  #reading<T>(work: () => T): T {
    return explainingFailures(this.#database.name, () => this.#database.transaction(work).deferred());
  }

  #writing<T>(work: () => T): T {
    return explainingFailures(this.#database.name, () => this.#database.transaction(work).immediate());
  }

  #row(id: string): sql.EpisodeRow {
    const row = this.#database.prepare<[string], sql.EpisodeRow>(sql.EPISODE_BY_ID).get(id);
    if (!row) throw new UserError(`There is no episode ${id} in the history.`);
    return row;
  }

  #summary(row: sql.EpisodeRow): EpisodeSummary {
    return summarise(row, row.outcome === null && this.#writers.isAlive(row.writer));
  }

  #load(row: sql.EpisodeRow, codec: EventCodec): StoredEpisode {
    const setup = this.#database.prepare<[number], SetupRow>('SELECT * FROM setups WHERE episode = ?').get(row.number);
    if (!setup) throw new UserError(`Episode ${row.id} is damaged: its setup is missing.`);
    const postmortem = this.#database
      .prepare<[number], Postmortem>('SELECT impact, factors, actions FROM postmortems WHERE episode = ?')
      .get(row.number);
    const summary = this.#summary(row);
    const briefing = { ...Briefing.parse(JSON.parse(setup.briefing)), title: summary.title };
    const lineup = Lineup.parse(JSON.parse(setup.lineup));
    return {
      record: {
        summary,
        briefing,
        lineup,
        events: this.#events(row, codec),
        postmortem: postmortem ?? null,
        annotations: this.#annotations(row),
      },
      filing: filingOf(row),
      trace: this.traces.get(row.id),
      whatIf: this.whatIfs.get(row.id)?.whatIf ?? null,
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

  #annotations({ number, mark }: sql.EpisodeRow): Annotations {
    const row = this.#database
      .prepare<[number], { notes: string; comment: string }>('SELECT notes, comment FROM annotations WHERE episode = ?')
      .get(number);
    return row ? { notes: JSON.parse(row.notes), comment: row.comment, mark } : NO_ANNOTATIONS;
  }

  #events(row: sql.EpisodeRow, codec: EventCodec): EpisodeEvent[] {
    const rows = this.#database.prepare<[number], StoredEvent>(sql.EVENTS_OF_EPISODE).pluck().all(row.number);
    if (rows.length !== row.events) throw new UserError(`Episode ${row.id} is damaged: events are missing.`);
    return rows.map((stored, position) => {
      try {
        return codec.decode(stored);
      } catch (cause) {
        throw new UserError(`Episode ${row.id} is damaged: event ${position + 1} cannot be read.`, { cause });
      }
    });
  }
}

function whyNotResumable(row: sql.EpisodeRow, { summary }: EpisodeRecord): string {
  if (summary.state === 'ended') return 'This episode has ended. It can be replayed, but not resumed.';
  if (summary.state === 'live')
    return 'This episode is being played in another window or terminal. Leave it there first.';
  if (summary.imported) return 'This episode was imported. It can be replayed or forked, but not resumed.';
  if (row.diverged_at !== null) return divergence(row.diverged_at);
  return 'A script or an agent was playing this episode. It can be replayed, but not resumed.';
}

export function divergence(step: number): string {
  return `This episode now simulates differently from step ${step} on. It can be replayed, but not resumed.`;
}
