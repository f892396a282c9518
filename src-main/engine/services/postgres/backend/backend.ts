import { NotSimulated } from '../../../errors.ts';
import { NO_EDITS, overlay, readCounted } from '../../../sql/counted.ts';
import { type Change, writeCounted } from '../../../sql/counted-writes.ts';
import {
  type Column,
  type Database,
  type RelationName,
  SqlError,
  type SqlFunction,
  type Table,
  type WritableTable,
} from '../../../sql/model.ts';
import type { Bytes } from '../../../text/bytes.ts';
import { type Catalogue, type Cluster, PAGE_BYTES, type Relation } from '../cluster.ts';
import { wraparoundRefusal } from '../freezing.ts';
import { type LockMode, requestLock } from '../locks.ts';
import { isReadOnly } from '../parameters.ts';
import { may, type Privilege } from '../privileges.ts';
import { keyRefusal } from '../sequences.ts';
import { begin } from '../sessions.ts';
import { clusterOf, type Pending, type Postgres, type Session, type Transaction } from '../state.ts';
import { roomForData } from '../wal.ts';
import { SERVER_FUNCTIONS } from './functions.ts';
import { viewNamed } from './views.ts';

/** The program that sent the statement. It pays for the work, and answers for what is read and changed. */
export interface Caller {
  spend(work: number): void;
  consulted(source: string): void;
  changed(kind: 'process' | 'setting' | 'data', verb: string, subject: string): void;
  notice(text: Bytes): void;
}

/** What a statement gives its client. */
export interface Outcome {
  tag: Bytes;
  columns?: readonly Column[];
  rows?: (Bytes | null)[][];
}

/** The statement needs a lock that another session has. It has changed nothing, and is run again when it may. */
export class MustWait extends Error {}

/** Any other statement that opens a table for more than reading is for its owner. */
const NEEDED_PRIVILEGES = new Map<string, Privilege>([
  ['INSERT', 'insert'],
  ['UPDATE', 'update'],
  ['DELETE', 'delete'],
  ['TRUNCATE TABLE', 'truncate'],
  ['LOCK', 'update'],
]);

function overlaps(a: readonly number[], b: readonly number[]): boolean {
  for (let i = 0, j = 0; i < a.length && j < b.length; ) {
    if ((a[i + 1] ?? 0) < (b[j] ?? 0)) i += 2;
    else if ((b[j + 1] ?? 0) < (a[i] ?? 0)) j += 2;
    else return true;
  }
  return false;
}

/** One session's view of its database, for the length of one statement. */
export class Backend implements Database {
  readonly server: Postgres;
  readonly session: Session;
  readonly caller: Caller;
  readonly cluster: Cluster;
  readonly catalogue: Catalogue;
  readonly transaction: Transaction;
  readonly now: number;
  /** The statement's command, such as `DELETE`. */
  verb = '';
  /** What `pg_sleep` has asked for. */
  sleepMs = 0;
  /** Long work that the statement has begun: how long it lasts, and what is then done unless it was cancelled. */
  readonly labours: { ms: number; finish: () => void }[] = [];

  constructor(server: Postgres, session: Session, caller: Caller) {
    this.server = server;
    this.session = session;
    this.caller = caller;
    this.cluster = clusterOf(server);
    this.catalogue = this.databaseNamed(session.database);
    this.transaction = begin(server, session);
    this.now = this.transaction.startedAt;
  }

  get isSuperuser(): boolean {
    return this.cluster.roles.get(this.session.user)?.superuser ?? false;
  }

  get tables(): Relation[] {
    return [...this.catalogue.tables.keys()].flatMap((name) => this.relation({ name }) ?? []);
  }

  spend(work: number): void {
    this.caller.spend(work);
  }

  takes(ms: number, finish = (): void => {}): void {
    this.labours.push({ ms, finish });
  }

  databaseNamed(name: Bytes): Catalogue {
    const catalogue = this.cluster.databases.get(name);
    if (!catalogue) throw new SqlError(`database "${name}" does not exist`);
    return catalogue;
  }

  needSuperuser(message: Bytes): void {
    if (!this.isSuperuser) throw new SqlError(message);
  }

  needWriting(): void {
    if (isReadOnly(this.server, this.session))
      throw new SqlError(`cannot execute ${this.verb} in a read-only transaction`);
    const refusal = wraparoundRefusal(this.cluster);
    if (refusal) throw refusal;
  }

  relation({ name, schema = 'public' }: RelationName): Relation | undefined {
    const isDropped = this.transaction.pending.get(name)?.fate === 'dropped';
    return schema === 'public' && !isDropped ? this.catalogue.tables.get(name) : undefined;
  }

  /** Checks that the session may use the table, and locks it. */
  open(table: Relation, mode: LockMode): Relation {
    const { user } = this.session;
    const privilege = mode === 'AccessShare' ? 'select' : NEEDED_PRIVILEGES.get(this.verb);
    if (!privilege && table.owner !== user) this.needSuperuser(`must be owner of table ${table.name}`);
    if (privilege && !may(this.cluster, user, table.owner, table.grants, privilege))
      throw new SqlError(`permission denied for table ${table.name}`);
    const { daemon, world } = this.server;
    if (!requestLock(daemon.state, this.session, table.oid, mode, world.now)) throw new MustWait();
    return table;
  }

  openNamed(name: RelationName, mode: LockMode): Relation {
    const table = this.relation(name);
    if (!table) throw new SqlError(`relation "${name.name}" does not exist`);
    return this.open(table, mode);
  }

  pendingFor({ name }: Relation): Pending {
    const pending = this.transaction.pending.get(name) ?? {
      edits: NO_EDITS,
      destroyed: 0,
      inserted: 0,
      updated: 0,
      deleted: 0,
    };
    this.transaction.pending.set(name, pending);
    return pending;
  }

  table(name: RelationName): Table | undefined {
    const table = this.relation(name);
    if (!table) return viewNamed(name, this);
    this.open(table, 'AccessShare');
    this.caller.consulted(table.name);
    const pending = this.transaction.pending.get(table.name)?.edits ?? NO_EDITS;
    if (pending !== NO_EDITS) this.spend(table.edits.written.size + pending.written.size);
    const view = readCounted(table, overlay(table.edits, pending));
    const rows: Table['rows'] = (range) => {
      table.totals[Number.isFinite(range.from) || Number.isFinite(range.to) ? 'lookups' : 'scans']++;
      return view.rows(range);
    };
    return { ...view, rows };
  }

  writableTable(name: RelationName): WritableTable | undefined {
    const table = this.relation(name);
    if (!table && viewNamed(name, this)) throw new NotSimulated('writing to a system catalogue');
    if (!table) return undefined;
    this.needWriting();
    const { edits } = this.pendingFor(this.open(table, 'RowExclusive'));
    const view = writeCounted(table, edits, this, (change) => this.#stage(table, change));
    const write: WritableTable['write'] = (removed, added) => {
      if (added.length > 0) this.#needRoom(table);
      if (removed.length === 0) this.#needKeys(table, added.filter((row) => row[view.key ?? 0] === undefined).length);
      const stored = view.write(removed, added);
      const kind = removed.length === 0 ? 'inserted' : added.length === 0 ? 'deleted' : 'updated';
      const count = Math.max(removed.length, added.length);
      this.pendingFor(table)[kind] += count;
      if (count > 0) this.caller.changed('data', `${kind} rows of`, table.name);
      return stored;
    };
    return { ...view, write };
  }

  functionNamed(name: string): SqlFunction | undefined {
    const known = SERVER_FUNCTIONS.get(name)?.(this);
    if (!known && name.startsWith('pg_')) throw new NotSimulated(`the function ${name}`);
    return known;
  }

  relationId(text: Bytes): number {
    const name = text.replace(/^public\./, '').replaceAll('"', '');
    const found = this.tables.flatMap((table) => [table, ...table.indexes]).find((each) => each.name === name);
    if (!found) throw new SqlError(`relation "${text}" does not exist`);
    return found.oid;
  }

  relationName(id: number): Bytes | undefined {
    return this.tables.flatMap((table) => [table, ...table.indexes]).find(({ oid }) => oid === id)?.name;
  }

  #needRoom(table: Relation): void {
    if (roomForData(this.server) >= PAGE_BYTES) return;
    throw new SqlError(`could not extend file "base/${this.catalogue.oid}/${table.oid}": No space left on device`, {
      hint: 'Check free disk space.',
    });
  }

  #needKeys(table: Relation, count: number): void {
    const { sequence, owner } = table;
    if (!sequence || count === 0) return;
    if (
      !(['usage', 'update'] as const).some((right) =>
        may(this.cluster, this.session.user, owner, sequence.grants, right),
      )
    )
      throw new SqlError(`permission denied for sequence ${sequence.name}`);
    if (sequence.next !== null) throw new NotSimulated('an INSERT by hand while the sequence is set back');
    const refusal = keyRefusal(table, count);
    if (refusal) throw refusal;
  }

  #stage(table: Relation, { edits, destroyed }: Change): void {
    const holder = this.server.daemon.state.sessions.find((other) => {
      const theirs = other.database === this.session.database && other.transaction?.pending.get(table.name);
      return other !== this.session && theirs && overlaps(theirs.edits.gaps, edits.gaps);
    });
    this.session.waitsForRowOf = holder?.pid ?? null;
    if (holder) throw new MustWait();
    const pending = this.pendingFor(table);
    pending.edits = overlay(pending.edits, edits);
    pending.destroyed += destroyed;
  }
}
