import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import type { Database } from 'better-sqlite3';
import type { Attempt } from '#engine/drills/curriculum.ts';
import { UserError } from '#engine/errors.ts';
import type { Annotations } from '#shared/annotations.ts';
import type { DrillListing, EpisodeSummary, Postmortem, Responses } from '#shared/api.ts';
import type { EpisodeEvent } from '#shared/events.ts';
import type { HistoryFilter } from '#shared/history-filter.ts';
import { copyOf } from './backup.ts';
import { Imports } from './bundles/imports.ts';
import { Classwork } from './classwork.ts';
import { explainingFailures, openDatabase, reading, writing } from './database.ts';
import { Evaluations } from './evaluations.ts';
import { EventCodec } from './event-codec.ts';
import { eventFilter } from './kept-events.ts';
import { Matches } from './matches.ts';
import { insertEpisode, type NewEpisode } from './new-episode.ts';
import * as sql from './queries.ts';
import { Recorder } from './recorder.ts';
import { readEpisode, readEvents, type StoredEpisode } from './stored-episode.ts';
import { filingOf, summarise, whyNotResumable } from './summary.ts';
import { Traces } from './traces.ts';
import { WhatIfs } from './what-ifs.ts';
import { Writers } from './writers.ts';

export type Progress = Pick<DrillListing, 'attempts' | 'bestScore' | 'solved'>;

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
  create(episode: NewEpisode, id: string = randomBytes(ID_BYTES).toString('hex')): { id: string; recorder: Recorder } {
    return writing(this.#database, () => {
      const writer = this.#writers.join();
      const lease = { episode: insertEpisode(this.#database, id, writer, episode), writer };
      const keeps = eventFilter(episode.keepsFrames, episode.setup.origin);
      const recorder = new Recorder(this.#database, lease, new EventCodec(), keeps);
      recorder.append(episode.events);
      return { id, recorder };
    });
  }

  /** Takes the lease of an interrupted episode. */
  takeOver(id: string): StoredEpisode & { recorder: Recorder } {
    return writing(this.#database, () => {
      const row = this.#row(id);
      const codec = new EventCodec();
      const stored = this.#load(row, codec);
      const { summary } = stored.record;
      if (summary.state !== 'interrupted') throw new UserError(whyNotResumable(summary, row.diverged_at));
      return { ...stored, recorder: this.#lease(row, codec) };
    });
  }

  /** Adds to the log of an unfinished episode that was imported, and has been played on where it came from. */
  extend(id: string, events: readonly EpisodeEvent[]): void {
    writing(this.#database, () => {
      const row = this.#row(id);
      const codec = new EventCodec();
      readEvents(this.#database, row, codec);
      this.#database.prepare("UPDATE episodes SET verification = NULL, finding = '' WHERE id = ?").run(id);
      const recorder = this.#lease(row, codec);
      recorder.append(events);
      recorder.release();
    });
  }

  get(id: string): StoredEpisode {
    return reading(this.#database, () => this.#load(this.#row(id), new EventCodec()));
  }

  tail(id: string, known: number): Responses['history.tail'] {
    return reading(this.#database, () => {
      const row = this.#row(id);
      const events = row.events > known ? readEvents(this.#database, row, new EventCodec()).slice(known) : [];
      return { summary: this.#summary(row), events };
    });
  }

  /** The first few ids that begin with `prefix`. */
  idsStartingWith(prefix: string): string[] {
    return reading(this.#database, () =>
      this.#database.prepare<[object], string>(sql.IDS_BY_PREFIX).pluck().all({ prefix }),
    );
  }

  /** Oldest first. */
  ids(filter: HistoryFilter): string[] {
    return reading(this.#database, () =>
      this.#database.prepare<[object], string>(sql.listQueries(filter).ids).pluck().all(filter),
    );
  }

  /** Newest first. */
  list(filter: sql.EpisodeFilter): Responses['history.list'] {
    const { page, total } = sql.listQueries(filter);
    const values = { ...filter, offset: filter.offset ?? 0 };
    return reading(this.#database, () => {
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
    const rows = reading(this.#database, () => this.#database.prepare<[], Row>(sql.PROGRESS_BY_DRILL).all());
    return new Map(rows.map(({ drill, solved, ...counts }) => [drill, { ...counts, solved: solved === 1 }]));
  }

  /** The latest scored episodes of the agent of that name, or without one of people, oldest first. */
  attempts(agent?: string): Attempt[] {
    type Row = { drill: string; level: number; faults: string; solved: 0 | 1 };
    const query = agent === undefined ? sql.ATTEMPTS_OF_PEOPLE : sql.ATTEMPTS_OF_AGENT;
    const rows = reading(this.#database, () => this.#database.prepare<[object], Row>(query).all({ agent }));
    return rows.reverse().map((row) => ({ ...row, faults: row.faults.split(' '), solved: row.solved === 1 }));
  }

  /** Deletes all of the episodes, or none if one is being played. */
  delete(ids: readonly string[]): void {
    writing(this.#database, () => {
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
    writing(this.#database, () =>
      this.#database
        .prepare('REPLACE INTO postmortems (episode, impact, factors, actions) VALUES (?, ?, ?, ?)')
        .run(this.#row(id).number, impact, factors, actions),
    );
  }

  annotate(id: string, { notes, comment, mark }: Annotations): void {
    writing(this.#database, () => {
      const { number } = this.#row(id);
      this.#database.prepare('UPDATE episodes SET mark = ? WHERE number = ?').run(mark, number);
      this.#database
        .prepare('REPLACE INTO annotations (episode, notes, comment) VALUES (?, ?, ?)')
        .run(number, JSON.stringify(notes), comment);
    });
  }

  get bytes(): number {
    const query = 'SELECT page_count * page_size FROM pragma_page_count, pragma_page_size';
    return reading(this.#database, () => Number(this.#database.prepare(query).pluck().get()));
  }

  /** Others may be writing meanwhile. */
  backup(withoutSettings: readonly string[] = []): Buffer {
    return reading(this.#database, () => copyOf(this.#database, withoutSettings));
  }

  /** What has been saved, unchecked: another version may have written it. */
  settings(): Map<string, unknown> {
    const query = 'SELECT name, value FROM settings';
    return new Map(reading(this.#database, () => this.#database.prepare<[], [string, unknown]>(query).raw().all()));
  }

  saveSettings(changes: Record<string, string | number | undefined>): void {
    writing(this.#database, () => {
      const save = this.#database.prepare('REPLACE INTO settings (name, value) VALUES (?, ?)');
      for (const [name, value] of Object.entries(changes)) if (value !== undefined) save.run(name, value);
    });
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
    return {
      ...readEpisode(this.#database, row, this.#summary(row), codec),
      filing: filingOf(row),
      trace: this.traces.get(row.id),
      whatIf: this.whatIfs.get(row.id)?.whatIf ?? null,
    };
  }

  #lease({ number }: sql.EpisodeRow, codec: EventCodec): Recorder {
    const writer = this.#writers.join();
    this.#database.prepare('UPDATE episodes SET writer = ? WHERE number = ?').run(writer, number);
    return new Recorder(this.#database, { episode: number, writer }, codec, eventFilter(true));
  }
}
