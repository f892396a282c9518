import type { Database } from 'better-sqlite3';
import { ComputedWhatIf } from '#shared/what-if.ts';
import { reading, writing } from './database.ts';

const OF_EPISODE = 'SELECT carried, data FROM what_ifs JOIN episodes ON episode = number WHERE id = ?';
const ROW = 'INTO what_ifs (episode, carried, data) SELECT number, ?, ? FROM episodes WHERE id = ?';

/** What-ifs follow from the log, so they are kept beside it and are no part of what is verified. */
export class WhatIfs {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  /** One that this version cannot read counts as missing, since it can be simulated again. */
  get(id: string): { whatIf: ComputedWhatIf; carried: boolean } | undefined {
    const row = reading(this.#database, () =>
      this.#database.prepare<[string], { carried: 0 | 1; data: string }>(OF_EPISODE).get(id),
    );
    const whatIf = row && ComputedWhatIf.safeParse(JSON.parse(row.data)).data;
    return whatIf && { whatIf, carried: row.carried === 1 };
  }

  save(id: string, whatIf: ComputedWhatIf): void {
    writing(this.#database, () => this.#database.prepare(`REPLACE ${ROW}`).run(0, JSON.stringify(whatIf), id));
  }

  /** One from a bundle never replaces one that is here. */
  carry(id: string, whatIf: ComputedWhatIf): void {
    writing(this.#database, () => this.#database.prepare(`INSERT OR IGNORE ${ROW}`).run(1, JSON.stringify(whatIf), id));
  }
}
