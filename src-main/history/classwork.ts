import type { Database } from 'better-sqlite3';
import type { EpisodeSummary } from '#shared/api.ts';
import type { Finding } from '#shared/class.ts';
import { EpisodeEvent } from '#shared/events.ts';
import type { Harm } from '#shared/scorecard.ts';
import { reading, writing } from './database.ts';
import type { EpisodeRow } from './queries.ts';

/** An episode that a trainee played alone, and handed in. */
export interface HandedIn {
  summary: EpisodeSummary;
  drillText: string;
  /** Why verifying it came out as it did. */
  finding: string;
  harms: (Harm & { command: string })[];
}

const ATTEMPTS_AT = `
  SELECT * FROM episodes WHERE alone = 1 AND imported = 0 AND origin ->> '$.assignment.id' = ? ORDER BY number`;
const HANDED_IN = `
  SELECT episodes.*, drill_text, (SELECT data FROM events WHERE episode = number AND position = episodes.events - 1) AS last
  FROM episodes JOIN setups ON episode = number WHERE alone = 1 AND imported = 1 ORDER BY started_at, number`;
const COMMAND_OF_STEP = `
  SELECT data ->> 'command' FROM events
  WHERE episode = ? AND iif(typeof(data) = 'text', data ->> 'type' = 'step' AND data ->> 'step' = ?, 0)`;
const UNVERIFIED = 'SELECT id FROM episodes WHERE alone = 1 AND imported = 1 AND verification IS NULL ORDER BY number';

/** What assignments and the class view ask of the history. Forks, agents and teams are no part of it. */
export class Classwork {
  readonly #database: Database;
  readonly #summarise: (row: EpisodeRow) => EpisodeSummary;

  constructor(database: Database, summarise: (row: EpisodeRow) => EpisodeSummary) {
    this.#database = database;
    this.#summarise = summarise;
  }

  /** Those made in this data folder, oldest first. */
  attemptsAt(assignment: string): EpisodeSummary[] {
    return reading(this.#database, () =>
      this.#database.prepare<[string], EpisodeRow>(ATTEMPTS_AT).all(assignment).map(this.#summarise),
    );
  }

  /** Oldest first. */
  handedIn(): HandedIn[] {
    type Row = EpisodeRow & { drill_text: string; finding: string; last: string };
    return reading(this.#database, () => {
      const commandOf = this.#database.prepare<[number, number | null], string>(COMMAND_OF_STEP).pluck();
      return this.#database
        .prepare<[], Row>(HANDED_IN)
        .all()
        .map((row) => {
          const end = row.outcome === null ? null : EpisodeEvent.parse(JSON.parse(row.last));
          const harms = end?.type === 'end' ? end.scorecard.harms : [];
          return {
            summary: this.#summarise(row),
            drillText: row.drill_text,
            finding: row.finding,
            harms: harms.map((harm) => ({ ...harm, command: commandOf.get(row.number, harm.step) ?? '' })),
          };
        });
    });
  }

  /** The number of imported episodes that are not `handedIn`. */
  others(): number {
    const query = 'SELECT count(*) FROM episodes WHERE alone = 0 AND imported = 1';
    return reading(this.#database, () => Number(this.#database.prepare(query).pluck().get()));
  }

  unverified(): string[] {
    return reading(this.#database, () => this.#database.prepare<[], string>(UNVERIFIED).pluck().all());
  }

  forgetFindings(): void {
    const query = "UPDATE episodes SET verification = NULL, finding = '' WHERE alone = 1 AND imported = 1";
    writing(this.#database, () => this.#database.prepare(query).run());
  }

  /** It is dropped if the log has grown beyond the `events` that were checked. */
  saveFinding(id: string, events: number | null, { verification, reason }: Finding): void {
    const query = 'UPDATE episodes SET verification = ?, finding = ? WHERE id = ? AND events = coalesce(?, events)';
    writing(this.#database, () => this.#database.prepare(query).run(verification, reason, id, events));
  }
}
