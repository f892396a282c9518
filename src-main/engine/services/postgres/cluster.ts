import { type CountedTable, countedTable, rowCount } from '../../sql/counted.ts';
import type { Bytes } from '../../text/bytes.ts';
import { KIB } from '../../text/sizes.ts';
import type { ClusterSpec } from './cluster-spec.ts';

export const PAGE_BYTES = 8 * KIB;
/** Whole pages go into the log, of the table and of its indexes. */
export const WAL_BYTES_PER_ROW = 4 * PAGE_BYTES;
const INDEX_ENTRY_BYTES = 22;
const CATALOGUE_BYTES = 7_631_663;
const FIRST_FREE_OID = 16_500;

/** Parameters by lower-case name, each as `pg_settings` shows it. */
export type Settings = Map<string, Bytes>;

export interface Role {
  oid: number;
  password: Bytes | null;
  superuser: boolean;
  login: boolean;
  connectionLimit: number;
  settings: Settings;
}

export interface Index {
  oid: number;
  name: Bytes;
  columns: readonly Bytes[];
  primary: boolean;
}

export interface Relation extends CountedTable {
  oid: number;
  owner: Bytes;
  /** It came with the fleet, so to destroy its rows is to lose data. */
  precious: boolean;
  rowBytes: number;
  indexes: Index[];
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
  totals: { commits: number; rollbacks: number; deadlocks: number };
}

/** What a data directory holds. It outlives the server. */
export interface Cluster {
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
  return { oid, password: null, superuser: false, login: true, connectionLimit: -1, settings: new Map(), ...own };
}

export function newCatalogue(oid: number, owner: Bytes): Catalogue {
  const totals = { commits: 0, rollbacks: 0, deadlocks: 0 };
  return { oid, owner, connectionLimit: -1, settings: new Map(), tables: new Map(), totals };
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
  return { ...table, ...own, indexes, dead: 0, free: 0, totals, vacuumedAt: null, analysedAt: null };
}

export function createCluster(spec: ClusterSpec, now: number): Cluster {
  const cluster: Cluster = {
    roles: new Map([['postgres', newRole(10, { superuser: true })]]),
    databases: new Map([['postgres', newCatalogue(5, 'postgres')]]),
    nextOid: FIRST_FREE_OID,
    dumps: [],
    isInRecovery: false,
    replayedAt: null,
    standby: null,
  };
  for (const [name, role] of Object.entries(spec.roles)) cluster.roles.set(name, newRole(cluster.nextOid++, role));
  for (const [database, { oid, owner, tables }] of Object.entries(spec.databases)) {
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

const storedRows = (table: Relation): number => liveRows(table) + table.dead + table.free;
const inPages = (bytes: number): number => Math.ceil(bytes / PAGE_BYTES) * PAGE_BYTES;

export const heapBytes = (table: Relation): number => inPages(storedRows(table) * table.rowBytes);
export const bytesPerIndex = (table: Relation): number => PAGE_BYTES + inPages(storedRows(table) * INDEX_ENTRY_BYTES);
export const totalBytes = (table: Relation): number => heapBytes(table) + table.indexes.length * bytesPerIndex(table);
export const databaseBytes = ({ tables }: Catalogue): number =>
  [...tables.values()].reduce((sum, table) => sum + totalBytes(table), CATALOGUE_BYTES);
