import { mkdirSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import Sqlite, { type Database } from 'better-sqlite3';
import { UserError } from '#engine/errors.ts';
import { MIGRATIONS } from './migrations.ts';

/** "Brwn", in the header of every history file. */
const APPLICATION_ID = 0x4272776e;
const BUSY_TIMEOUT_MS = 10_000;
/** A check reads every page. In a larger file, damage is reported by the query that meets it. */
const LARGEST_CHECKED_BYTES = 16 * 1024 * 1024;

const ELSEWHERE = 'or set BROWNOUT_HOME to another folder';

/** Opens and migrates a history file. One that is newer, damaged or not ours is refused before anything is written. */
export function openDatabase(file: string): Database {
  mkdirSync(dirname(file), { recursive: true });
  const database = new Sqlite(file, { timeout: BUSY_TIMEOUT_MS });
  try {
    const version = database.transaction(() => checkedVersion(database))();
    if (statSync(file).size <= LARGEST_CHECKED_BYTES) checkIntegrity(database);
    useWriteAheadLog(database);
    // Survives a killed process. A power cut may lose the last commits, but not the file.
    database.pragma('synchronous = NORMAL');
    if (version < MIGRATIONS.length) database.transaction(() => migrate(database)).immediate();
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}

function checkedVersion(database: Database): number {
  const version = Number(database.pragma('user_version', { simple: true }));
  if (version > MIGRATIONS.length) {
    throw new UserError(
      `${database.name} was written by a newer Brownout (history version ${version}; this one reads up to ` +
        `${MIGRATIONS.length}) and has been left as it is. Upgrade Brownout, ${ELSEWHERE}.`,
    );
  }
  const isEmpty = version === 0 && database.prepare('SELECT 1 FROM sqlite_schema').get() === undefined;
  if (!isEmpty && database.pragma('application_id', { simple: true }) !== APPLICATION_ID) {
    throw new UserError(`${database.name} is not a Brownout history. Move it away, ${ELSEWHERE}.`);
  }
  return version;
}

function checkIntegrity(database: Database): void {
  if (database.pragma('quick_check(1)', { simple: true }) !== 'ok') {
    throw new Sqlite.SqliteError('the integrity check failed', 'SQLITE_CORRUPT');
  }
}

/** When two processes switch a new file at once, SQLite turns one away without waiting. */
function useWriteAheadLog(database: Database): void {
  const deadline = performance.now() + BUSY_TIMEOUT_MS;
  for (;;) {
    try {
      database.pragma('journal_mode = WAL');
      return;
    } catch (error) {
      if (codeOf(error) !== 'SQLITE_BUSY' || performance.now() > deadline) throw error;
    }
  }
}

function migrate(database: Database): void {
  // Read again under the write lock: another process may have migrated meanwhile.
  for (const migration of MIGRATIONS.slice(checkedVersion(database))) database.exec(migration);
  database.pragma(`application_id = ${APPLICATION_ID}`);
  database.pragma(`user_version = ${MIGRATIONS.length}`);
}

/** The code of a system or SQLite error, or '' for any other. */
export function codeOf(error: unknown): string {
  return error instanceof Error && 'code' in error ? String(error.code) : '';
}

/** Runs `work`, and turns a failure of the disk or the file into advice for the user. */
export function explainingFailures<T>(file: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    const advice = adviceFor(codeOf(error), file);
    if (advice === null || !(error instanceof Error)) throw error;
    throw new UserError(`${advice} (${error.message})`, { cause: error });
  }
}

/** `work` sees the file as of one moment. */
export function reading<T>(database: Database, work: () => T): T {
  return explainingFailures(database.name, () => database.transaction(work).deferred());
}

/** Commits all of `work` or nothing. It waits for the write lock first, since a reader that asks later is turned away. */
export function writing<T>(database: Database, work: () => T): T {
  return explainingFailures(database.name, () => database.transaction(work).immediate());
}

function adviceFor(code: string, file: string): string | null {
  if (/^SQLITE_(CORRUPT|NOTADB)/.test(code)) {
    return `${file} is damaged and has been left as it is. Restore it or move it away, ${ELSEWHERE}.`;
  }
  if (/^(SQLITE_FULL|ENOSPC|EDQUOT)/.test(code)) {
    return `The disk that holds ${dirname(file)} is full. Free some space, ${ELSEWHERE}.`;
  }
  if (/^SQLITE_BUSY/.test(code)) return `Another program keeps ${file} locked. Close it and try again.`;
  if (/^(SQLITE_(CANTOPEN|READONLY|PERM|IOERR)|E[A-Z]+$)/.test(code)) {
    return `Cannot write to the data folder ${dirname(file)}. Make it a writable folder, ${ELSEWHERE}.`;
  }
  return null;
}
