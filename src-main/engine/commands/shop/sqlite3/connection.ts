import { NotSimulated } from '../../../errors.ts';
import type { Proc } from '../../../kernel/proc.ts';
import type { Run } from '../../../kernel/run.ts';
import { DATABASE_FILE, databaseOf, isLocked, type Table } from '../../../services/shop/database.ts';
import { isTable, tableOf } from '../../../services/shop/tables.ts';
import { type Edits, NO_EDITS, overlay, readCounted, rowCount } from '../../../sql/counted.ts';
import { writeCounted } from '../../../sql/counted-writes.ts';
import type { Database, RelationName } from '../../../sql/model.ts';
import { type Bytes, lowerCase } from '../../../text/bytes.ts';
import { attempt, SystemError } from '../../../world/errno.ts';
import { WRITE } from '../../../world/files/lookup.ts';
import { holdFile } from '../../../world/processes.ts';
import { functionNamed } from './dialect.ts';
import { CODES, SqliteError } from './errors.ts';
import { isSchemaTable, SCHEMA_TABLE } from './schema.ts';

const BUSY_POLL_MS = 500;

function ownTable({ name, schema = 'main' }: RelationName): Table | undefined {
  const lower = lowerCase(name);
  return schema === 'main' && isTable(lower) ? lower : undefined;
}

/** One client of the shop's database. It takes the same lock as the services, and shows its writes only on commit. */
export class Connection {
  busyTimeoutMs = 0;
  inTransaction = false;
  readonly #proc: Proc;
  readonly #isReadOnly: boolean;
  readonly #pending = new Map<Table, Edits>();
  #overwritten = 0;

  /** Throws `SqliteError` or `NotSimulated`. */
  constructor(proc: Proc, path: Bytes, readOnly: boolean) {
    const { files, process } = proc;
    const found = attempt(() => files.openToRead(path));
    if (found instanceof SystemError && (readOnly || found.code !== 'ENOENT'))
      throw new SqliteError(null, `unable to open database "${path}": unable to open database file`);
    if (found instanceof SystemError || found.inode.size === 0)
      throw new NotSimulated(`making a new database at "${path}"`);
    if (found.inode.number !== files.peek(DATABASE_FILE)?.number)
      throw new NotSimulated(`a database other than ${DATABASE_FILE}`);
    this.#proc = proc;
    this.#isReadOnly = readOnly || !files.can(found.inode, WRITE);
    holdFile(process, { inode: found.inode.number, path: DATABASE_FILE, access: this.#isReadOnly ? 'r' : 'w' });
  }

  get #holdsLock(): boolean {
    return databaseOf(this.#proc.host).lock?.pid === this.#proc.process.pid;
  }

  /** Waits, for at most the busy time-out, until nobody else's lock is in the way. */
  *awaitTurn(writes: boolean, phase: SqliteError['phase']): Run<void> {
    const proc = this.#proc;
    const deadline = proc.world.now + this.busyTimeoutMs;
    while (!this.#holdsLock && isLocked(proc.host, writes)) {
      if (proc.world.now >= deadline)
        throw new SqliteError(phase, 'database is locked', phase ? CODES.busy : CODES.error);
      proc.spend(1);
      yield* proc.sleep(Math.min(BUSY_POLL_MS, deadline - proc.world.now));
    }
  }

  *lock(mode: 'write' | 'exclusive'): Run<void> {
    if (this.#isReadOnly) throw new SqliteError('step', 'attempt to write a readonly database', CODES.readonly);
    yield* this.awaitTurn(true, 'step');
    if (!this.#holdsLock) databaseOf(this.#proc.host).lock = { pid: this.#proc.process.pid, mode };
  }

  commit(): void {
    const { host, world } = this.#proc;
    const { rows } = databaseOf(host);
    for (const [name, edits] of this.#pending) {
      const table = tableOf(host, name, world.now);
      table.edits = overlay(table.edits, edits);
      rows[name] = rowCount(table, table.edits);
      this.#proc.changed('data', 'wrote to', `the table ${name}`);
    }
    world.tally.lostRows += this.#overwritten;
    this.rollBack();
  }

  rollBack(): void {
    this.#pending.clear();
    this.#overwritten = 0;
    this.inTransaction = false;
    if (this.#holdsLock) databaseOf(this.#proc.host).lock = null;
  }

  /** The tables as this client sees them now. */
  view(): Database {
    const { host, world } = this.#proc;
    const pendingIn = (name: Table): Edits => this.#pending.get(name) ?? NO_EDITS;
    const database: Database = {
      now: world.now,
      spend: (work) => this.#proc.spend(work),
      functionNamed,
      table(relation) {
        const name = ownTable(relation);
        if (!name) return isSchemaTable(relation.name) ? SCHEMA_TABLE : undefined;
        const table = tableOf(host, name, world.now);
        return readCounted(table, overlay(table.edits, pendingIn(name)));
      },
      writableTable: (relation) => {
        if (isSchemaTable(relation.name)) throw new SqliteError('prepare', 'table sqlite_master may not be modified');
        const name = ownTable(relation);
        return (
          name &&
          writeCounted(tableOf(host, name, world.now), pendingIn(name), database, ({ edits, destroyed }) => {
            this.#pending.set(name, overlay(pendingIn(name), edits));
            this.#overwritten += destroyed;
          })
        );
      },
    };
    return database;
  }
}
