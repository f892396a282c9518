import Sqlite, { type Database } from 'better-sqlite3';

/** The two bytes of a file's header that ask for a write-ahead log, which a database in memory cannot have. */
const JOURNAL_BYTES = [18, 20] as const;
const ROLLBACK_JOURNAL = 1;

/** A whole `history.db` as of one moment, without these settings and with no trace of what was deleted. */
export function copyOf(database: Database, withoutSettings: readonly string[]): Buffer {
  const copy = new Sqlite(database.serialize().fill(ROLLBACK_JOURNAL, ...JOURNAL_BYTES));
  try {
    for (const name of withoutSettings) copy.prepare('DELETE FROM settings WHERE name = ?').run(name);
    return copy.exec('VACUUM').serialize();
  } finally {
    copy.close();
  }
}
