import type { Database, Statement, Transaction } from 'better-sqlite3';
import { UserError } from '#engine/errors.ts';
import { type EpisodeEvent, type LiveEvent, scorecardIn } from '#shared/events.ts';
import { explainingFailures } from './database.ts';
import type { EventCodec } from './event-codec.ts';
import type { EventFilter } from './kept-events.ts';

export interface Lease {
  episode: number;
  writer: string;
}

const ADD_TO_TOTALS = `
  UPDATE episodes
  SET events = events + :events, steps = steps + :steps, simulated_ms = max(simulated_ms, :at),
      helped_steps = helped_steps + :typed
  WHERE number = :episode AND writer = :writer AND outcome IS NULL
  RETURNING events - :events`;
/** Apart from the totals, since setting these rewrites two indexes. */
const END = 'UPDATE episodes SET outcome = ?, end_reason = ?, score = ? WHERE number = ?';

/** The one writer of an episode's log. After an `append` has failed, it can only be released. */
export class Recorder {
  readonly #database: Database;
  readonly #lease: Lease;
  readonly #codec: EventCodec;
  readonly #keeps: EventFilter;
  readonly #commit: Transaction<(events: EpisodeEvent[]) => void>;
  readonly #addToTotals: Statement<[object], number>;
  readonly #insert: Statement;

  /** `codec` has seen every event that the log already holds. */
  constructor(database: Database, lease: Lease, codec: EventCodec, keeps: EventFilter) {
    this.#database = database;
    this.#lease = lease;
    this.#codec = codec;
    this.#keeps = keeps;
    this.#commit = database.transaction((events) => this.#write(events));
    this.#addToTotals = database.prepare<[object], number>(ADD_TO_TOTALS).pluck();
    this.#insert = database.prepare('INSERT INTO events (episode, position, data) VALUES (?, ?, ?)');
  }

  /** Commits all of the events or none. */
  append(events: readonly LiveEvent[]): void {
    const stored = events.filter(this.#keeps);
    if (stored.length === 0) return;
    explainingFailures(this.#database.name, () => this.#commit.immediate(stored));
  }

  /** Gives up the lease for good: the episode can be replayed but not resumed. */
  markDiverged(step: number): void {
    this.#updateIfHeld('diverged_at = :step, writer = NULL', { step });
  }

  release(): void {
    this.#updateIfHeld('writer = NULL', {});
  }

  #write(events: EpisodeEvent[]): void {
    const scorecard = scorecardIn(events);
    const steps = events.filter((event) => event.type === 'step');
    const firstPosition = this.#addToTotals.get({
      ...this.#lease,
      events: events.length,
      steps: steps.length,
      typed: steps.filter(({ reasoning }) => reasoning === null).length,
      at: events.reduce((latest, event) => Math.max(latest, event.at), 0),
    });
    if (firstPosition === undefined) throw new UserError('This episode has ended or is being recorded elsewhere.');
    for (const [index, event] of events.entries()) {
      this.#insert.run(this.#lease.episode, firstPosition + index, this.#codec.encode(event));
    }
    if (scorecard)
      this.#database.prepare(END).run(scorecard.outcome, scorecard.endReason, scorecard.score, this.#lease.episode);
  }

  #updateIfHeld(assignments: string, values: object): void {
    const sql = `UPDATE episodes SET ${assignments} WHERE number = :episode AND writer = :writer`;
    explainingFailures(this.#database.name, () => this.#database.prepare(sql).run({ ...this.#lease, ...values }));
  }
}
