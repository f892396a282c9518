import { randomBytes } from 'node:crypto';
import type { Database } from 'better-sqlite3';
import { UserError } from '#engine/errors.ts';
import type { EpisodeSummary } from '#shared/api.ts';
import { bothOf, type MatchSummary, type Pair } from '#shared/match.ts';
import { reading, writing } from './database.ts';
import { EPISODE_BY_ID, type EpisodeRow } from './queries.ts';

interface MatchRow {
  id: string;
  started_at: string;
  a: string;
  b: string;
  a_stored: 0 | 1;
  b_stored: 0 | 1;
}

const ID_BYTES = 8;
const RIVALS = `
  SELECT episodes.* FROM episodes JOIN setups ON episode = number
  WHERE drill = ? AND score IS NOT NULL AND briefing ->> 'clock' = 'turn' AND drill_text = ? AND engine_version = ?
  ORDER BY number DESC LIMIT 50`;

/** A match is two episodes. Its verdict follows from theirs, so it is not stored, and it goes when either is deleted. */
export class Matches {
  readonly #database: Database;
  readonly #summarise: (row: EpisodeRow) => EpisodeSummary;

  constructor(database: Database, summarise: (row: EpisodeRow) => EpisodeSummary) {
    this.#database = database;
    this.#summarise = summarise;
  }

  create(episodes: Pair<string>, stored: Pair<boolean>): MatchSummary {
    const id = randomBytes(ID_BYTES).toString('hex');
    const insert = 'INSERT INTO matches (id, started_at, a, b, a_stored, b_stored) VALUES (?, ?, ?, ?, ?, ?)';
    writing(this.#database, () =>
      this.#database.prepare(insert).run(id, new Date().toISOString(), ...episodes, ...stored.map(Number)),
    );
    return this.get(id).summary;
  }

  get(id: string): { summary: MatchSummary; stored: Pair<boolean> } {
    return reading(this.#database, () => {
      const row = this.#database.prepare<[string], MatchRow>('SELECT * FROM matches WHERE id = ?').get(id);
      if (!row) throw new UserError(`There is no match ${id} in the history.`);
      return { summary: this.#summary(row), stored: [row.a_stored === 1, row.b_stored === 1] };
    });
  }

  /** Newest first. */
  list(limit: number): MatchSummary[] {
    const query = 'SELECT * FROM matches ORDER BY number DESC LIMIT ?';
    return reading(this.#database, () =>
      this.#database
        .prepare<[number], MatchRow>(query)
        .all(limit)
        .map((row) => this.#summary(row)),
    );
  }

  delete(id: string): void {
    writing(this.#database, () => this.#database.prepare('DELETE FROM matches WHERE id = ?').run(id));
  }

  /** The latest scored episodes of exactly this drill on the turn clock. */
  rivals(drill: string, drillText: string, engineVersion: number): EpisodeSummary[] {
    return reading(this.#database, () =>
      this.#database.prepare<unknown[], EpisodeRow>(RIVALS).all(drill, drillText, engineVersion).map(this.#summarise),
    );
  }

  #summary({ id, started_at, a, b }: MatchRow): MatchSummary {
    const rows = bothOf([a, b], (episode) => {
      const row = this.#database.prepare<[string], EpisodeRow>(EPISODE_BY_ID).get(episode);
      if (!row) throw new UserError(`Match ${id} is damaged: an episode is missing.`);
      return row;
    });
    return {
      id,
      startedAt: started_at,
      sides: bothOf(rows, this.#summarise),
      crashed: bothOf(rows, (row) => row.outcome === 'unscored'),
    };
  }
}
