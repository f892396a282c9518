import { type CountedTable, countedTable, rowCount } from '../../sql/counted.ts';
import { LARGEST_BIGINT, parseLsn } from '../../sql/values.ts';
import type { Bytes } from '../../text/bytes.ts';
import { KIB, MIB } from '../../text/sizes.ts';
import type { ClusterSpec } from './cluster-spec.ts';

export const PAGE_BYTES = 8 * KIB;
/** Whole pages go into the log, of the table and of its indexes. */
export const WAL_BYTES_PER_ROW = 4 * PAGE_BYTES;
const INDEX_ENTRY_BYTES = 22;
const CATALOGUE_BYTES = 7_631_663;
const FIRST_FREE_OID = 16_500;
const FIRST_XID = 48_211_730;
export const SEGMENT_BYTES = 16 * MIB;
export const LARGEST_INTEGER = 2_147_483_647;

export const segmentOf = (lsn: number): number => Math.floor(lsn / SEGMENT_BYTES);
export const largestOf = (type: string): number =>
  /^(int|int4|integer|serial)$/.test(type) ? LARGEST_INTEGER : LARGEST_BIGINT;

/** Each role's rights, in the letters of `\dp`. Everyone's stand under ''. */
export type Grants = Map<Bytes, string>;

/** Parameters by lower-case name, each as `pg_settings` shows it. */
export type Settings = Map<string, Bytes>;

export interface Role {
  oid: number;
  password: Bytes | null;
  superuser: boolean;
  login: boolean;
  replication: boolean;
  /** It is a member of `pg_read_all_data`. */
  readsAll?: boolean;
  connectionLimit: number;
  settings: Settings;
}

export interface Index {
  oid: number;
  name: Bytes;
  columns: readonly Bytes[];
  primary: boolean;
  /** A concurrent build has not finished it, so no query uses it. */
  isInvalid?: boolean;
}

/** What numbers the rows of a table with a key. */
export interface Sequence {
  name: Bytes;
  /** The largest value of its type, and its own bounds. */
  largest: number;
  least: number;
  most: number;
  /** Null while it runs on from the table's last row. */
  next: number | null;
  grants: Grants;
}

export interface Relation extends CountedTable {
  oid: number;
  owner: Bytes;
  /** It came with the fleet, so to destroy its rows is to lose data. */
  precious: boolean;
  rowBytes: number;
  indexes: Index[];
  sequence: Sequence | null;
  grants: Grants;
  /** No row is older than this transaction, unless it is frozen. */
  frozenXid: number;
  /** Rows that were deleted or replaced. VACUUM turns `dead` into `free`, and only VACUUM FULL gives that space back. */
  dead: number;
  free: number;
  totals: { scans: number; lookups: number; inserted: number; updated: number; deleted: number };
  vacuumedAt: number | null;
  analysedAt: number | null;
}

export interface Catalogue {
  oid: number;
  owner: Bytes;
  connectionLimit: number;
  settings: Settings;
  tables: Map<Bytes, Relation>;
  /** What a role's new tables and sequences are granted with. */
  defaultGrants: Record<'table' | 'sequence', Map<Bytes, Grants>>;
  totals: { commits: number; rollbacks: number; deadlocks: number };
}

/** The write-ahead log. Places in it are in bytes. */
export interface Wal {
  isOnDisk: boolean;
  timeline: number;
  /** How far it has been written or, on a standby, received. */
  lsn: number;
  /** Where recovery from a crash would start, and where it will once the checkpoint under way is done. */
  redoLsn: number;
  nextRedoLsn: number;
  checkpointAt: number;
  /** The first and last segment that has a file. */
  oldest: number;
  newest: number;
}

export interface Slot {
  /** The log is kept from here on. Null if it keeps none: it has never been used, or `isLost`. */
  restartLsn: number | null;
  isLost: boolean;
}

/** The first half of a two-phase commit. It outlasts its session, and restarts. */
export interface Prepared {
  gid: Bytes;
  xid: number;
  at: number;
  owner: Bytes;
  database: Bytes;
}

/** What a data directory holds. It outlives the server. */
export interface Cluster {
  /** The name of the base backup that it began as, or ''. */
  id: string;
  /** It rises with every change but an application's new rows, so that a standby knows when to copy more than those. */
  revision: number;
  wal: Wal;
  slots: Map<Bytes, Slot>;
  /** On a streaming standby: how far it has replayed, and the host that it last heard from. */
  recovery: { replayLsn: number; source: string | null } | null;
  /** On one that was promoted: where it left its source, and how many rows the two had then. */
  fork: { lsn: number; source: string | null; rows: number } | null;
  nextXid: number;
  prepared: Prepared[];
  roles: Map<Bytes, Role>;
  databases: Map<Bytes, Catalogue>;
  nextOid: number;
  /** The dumps that `pg_dump` has finished. A backup is real if it holds one's key. */
  dumps: { key: string; at: number }[];
  /** It is a replica, which takes no writes. */
  isInRecovery: boolean;
  replayedAt: number | null;
  /** The replica that last streamed from it. */
  standby: { name: Bytes; address: string; sentBytes: number; heardAt: number } | null;
}

export function newRole(oid: number, own: Partial<Role>): Role {
  return {
    oid,
    password: null,
    superuser: false,
    login: true,
    replication: false,
    connectionLimit: -1,
    settings: new Map(),
    ...own,
  };
}

export function newCatalogue(oid: number, owner: Bytes): Catalogue {
  const totals = { commits: 0, rollbacks: 0, deadlocks: 0 };
  const defaultGrants = { table: new Map(), sequence: new Map() };
  return { oid, owner, connectionLimit: -1, settings: new Map(), tables: new Map(), defaultGrants, totals };
}

/** With the two templates, which are listed and never change. */
export const listedDatabases = ({ databases }: Cluster): [Bytes, Catalogue][] => [
  ...databases,
  ['template1', newCatalogue(1, 'postgres')],
  ['template0', newCatalogue(4, 'postgres')],
];

export function newRelation(
  cluster: Cluster,
  table: CountedTable,
  own: Pick<Relation, 'oid' | 'owner' | 'precious' | 'rowBytes'>,
): Relation {
  const indexes = table.columns
    .filter(({ key }) => key)
    .map(({ name }) => ({ oid: cluster.nextOid++, name: `${table.name}_pkey`, columns: [name], primary: true }));
  const totals = { scans: 0, lookups: 0, inserted: table.lastId, updated: 0, deleted: 0 };
  const key = table.columns.find((column) => column.key);
  const largest = largestOf(key?.type ?? '');
  const sequence = key
    ? { name: `${table.name}_${key.name}_seq`, largest, least: 1, most: largest, next: null, grants: new Map() }
    : null;
  return {
    ...table,
    ...own,
    indexes,
    sequence,
    grants: new Map(),
    frozenXid: cluster.nextXid,
    dead: 0,
    free: 0,
    totals,
    vacuumedAt: null,
    analysedAt: null,
  };
}

function emptyCluster({ lsn: place }: ClusterSpec, now: number): Cluster {
  const lsn = parseLsn(place ?? '') ?? 0;
  const files = { isOnDisk: place !== undefined, oldest: segmentOf(lsn) - 1, newest: segmentOf(lsn) };
  return {
    id: '',
    revision: 0,
    wal: { ...files, timeline: 1, lsn, redoLsn: lsn, nextRedoLsn: lsn, checkpointAt: now },
    slots: new Map(),
    recovery: null,
    fork: null,
    nextXid: FIRST_XID,
    prepared: [],
    roles: new Map([['postgres', newRole(10, { superuser: true, replication: true })]]),
    databases: new Map([['postgres', newCatalogue(5, 'postgres')]]),
    nextOid: FIRST_FREE_OID,
    dumps: [],
    isInRecovery: false,
    replayedAt: null,
    standby: null,
  };
}

/** `earlier` is what another image has put in the same directory. */
export function createCluster(spec: ClusterSpec, now: number, earlier?: Cluster): Cluster {
  const cluster = (!spec.databases && earlier) || emptyCluster(spec, now);
  for (const name of spec.slots ?? []) cluster.slots.set(name, { restartLsn: cluster.wal.lsn, isLost: false });
  for (const [name, role] of Object.entries(spec.roles)) cluster.roles.set(name, newRole(cluster.nextOid++, role));
  for (const [database, { oid, owner, tables }] of Object.entries(spec.databases ?? {})) {
    const catalogue = newCatalogue(oid, owner);
    cluster.databases.set(database, catalogue);
    for (const [name, { oid, rows, rowBytes, columns, indexed }] of Object.entries(tables)) {
      const definitions = Object.entries(columns).map(([name, column]) => ({ name, ...column }));
      const table = countedTable(name, definitions, rows, now);
      const relation = newRelation(cluster, table, { oid, owner, precious: true, rowBytes });
      for (const column of indexed)
        relation.indexes.push({
          oid: cluster.nextOid++,
          name: `${name}_${column}_idx`,
          columns: [column],
          primary: false,
        });
      catalogue.tables.set(name, relation);
    }
  }
  return cluster;
}

export const liveRows = (table: Relation): number => rowCount(table, table.edits);

export const tablesOf = ({ databases }: Cluster): Relation[] =>
  [...databases.values()].flatMap(({ tables }) => [...tables.values()]);

/** The rows that came with the fleet, or from its customers. */
export const preciousRows = (tables: Iterable<Relation>): number =>
  [...tables].reduce((sum, table) => sum + (table.precious ? liveRows(table) : 0), 0);

const storedRows = (table: Relation): number => liveRows(table) + table.dead + table.free;
const inPages = (bytes: number): number => Math.ceil(bytes / PAGE_BYTES) * PAGE_BYTES;

export const heapBytes = (table: Relation): number => inPages(storedRows(table) * table.rowBytes);
export const bytesPerIndex = (table: Relation): number => PAGE_BYTES + inPages(storedRows(table) * INDEX_ENTRY_BYTES);
export const totalBytes = (table: Relation): number => heapBytes(table) + table.indexes.length * bytesPerIndex(table);
export const databaseBytes = ({ tables }: Catalogue): number =>
  [...tables.values()].reduce((sum, table) => sum + totalBytes(table), CATALOGUE_BYTES);
