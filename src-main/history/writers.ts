import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import Sqlite, { type Database } from 'better-sqlite3';
import { codeOf } from './database.ts';

/**
 * Tells living writers from dead ones. Each holds a lock on a file of its own, which the operating system drops when
 * the process dies. So a lease needs no heartbeat, and outlasts neither a crash nor a reboot.
 */
export class Writers {
  readonly #folder: string;
  readonly #name = randomUUID();
  #lock: Database | null = null;

  constructor(folder: string) {
    this.#folder = folder;
  }

  /** Makes this process a living writer, and gives its name. */
  join(): string {
    if (!this.#lock) {
      mkdirSync(this.#folder, { recursive: true });
      this.#lock = new Sqlite(this.#fileOf(this.#name)).exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
    }
    return this.#name;
  }

  isAlive(name: string | null): boolean {
    if (name === null) return false;
    const file = this.#fileOf(name);
    if (!existsSync(file)) return false;
    if (isLocked(file)) return true;
    rmSync(file, { force: true });
    return false;
  }

  leave(): void {
    if (!this.#lock) return;
    this.#lock.close();
    this.#lock = null;
    rmSync(this.#fileOf(this.#name), { force: true });
  }

  #fileOf(name: string): string {
    return join(this.#folder, `${basename(name)}.lock`);
  }
}

function isLocked(file: string): boolean {
  let probe: Database | undefined;
  try {
    probe = new Sqlite(file, { readonly: true, timeout: 0 });
    probe.pragma('schema_version');
    return false;
  } catch (error) {
    return codeOf(error) === 'SQLITE_BUSY';
  } finally {
    probe?.close();
  }
}
