import type { Database } from 'better-sqlite3';
import type { Result } from '#shared/evaluation.ts';
import { reading, writing } from './database.ts';

const COLUMNS = 'agent, drill, seed, repeat, fleet, level, episode, outcome, score, steps, harm';
const UNFINISHED = 'SELECT number FROM evaluations WHERE plan = ? AND engine_version = ? AND NOT finished';
// With max(), SQLite takes the other columns from the row that has it.
const LATEST = `
  SELECT ${COLUMNS} FROM (
    SELECT *, max(evaluation) FROM results JOIN evaluations ON evaluation = number
    WHERE ranked AND engine_version = ? GROUP BY agent, drill, seed, repeat)`;

/** The results of `brownout eval`. They outlive their episodes, so the history can be thinned out. */
export class Evaluations {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  /** The unfinished evaluation of this plan with what it has so far, or else a new one. */
  begin(plan: string, engineVersion: number, isRanked: boolean): { number: number; results: Result[] } {
    const database = this.#database;
    const begin = (): { number: number; results: Result[] } => {
      const insert = 'INSERT INTO evaluations (plan, engine_version, ranked) VALUES (?, ?, ?)';
      const number = Number(
        database.prepare(UNFINISHED).pluck().get(plan, engineVersion) ??
          database.prepare(insert).run(plan, engineVersion, Number(isRanked)).lastInsertRowid,
      );
      return {
        number,
        results: database.prepare<[number], Result>(`SELECT ${COLUMNS} FROM results WHERE evaluation = ?`).all(number),
      };
    };
    return writing(database, begin);
  }

  add(evaluation: number, result: Result): void {
    const insert = `REPLACE INTO results (evaluation, ${COLUMNS}) VALUES (:evaluation, ${COLUMNS.replace(/\w+/g, ':$&')})`;
    writing(this.#database, () => this.#database.prepare(insert).run({ evaluation, ...result }));
  }

  finish(evaluation: number): void {
    writing(this.#database, () =>
      this.#database.prepare('UPDATE evaluations SET finished = 1 WHERE number = ?').run(evaluation),
    );
  }

  /** Removes the results of each agent that `isGone` picks by its name. */
  forget(isGone: (agent: string) => boolean): void {
    writing(this.#database, () => {
      const agents = this.#database.prepare<[], string>('SELECT DISTINCT agent FROM results').pluck().all();
      for (const agent of agents.filter(isGone))
        this.#database.prepare('DELETE FROM results WHERE agent = ?').run(agent);
    });
  }

  ranked(engineVersion: number): Result[] {
    return reading(this.#database, () => this.#database.prepare<[number], Result>(LATEST).all(engineVersion));
  }
}
