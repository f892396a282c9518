import { NotSimulated } from '../../../errors.ts';
import type { RelationName, Table } from '../../../sql/model.ts';
import { typeName, typeNamed } from '../../../sql/values.ts';
import { type Bytes, wordsOf } from '../../../text/bytes.ts';
import {
  bytesPerIndex,
  heapBytes,
  type Index,
  listedDatabases,
  liveRows,
  PAGE_BYTES,
  type Relation,
  type Settings,
} from '../cluster.ts';
import { frozenXidOf } from '../freezing.ts';
import { PARAMETERS, settingOf } from '../parameters.ts';
import { accessList } from '../privileges.ts';
import { ABSENT_COLUMNS } from './absent-columns.ts';
import { activity, locks } from './activity-views.ts';
import type { Backend } from './backend.ts';
import { tableGrants } from './grant-statements.ts';
import { replication, replicationSlots, walReceiver } from './replication-views.ts';
import { sequenceNamed, sequences } from './sequence-statements.ts';
import { type Fields, type View, view } from './view.ts';

const PUBLIC_SCHEMA = 2200;

export const indexDefinition = (table: Relation, { name, primary, columns }: Index): Bytes =>
  `CREATE ${primary ? 'UNIQUE ' : ''}INDEX ${name} ON public.${table.name} USING btree (${columns.join(', ')})`;

export function spelledOut(declared: string): string {
  const typed = typeNamed(declared);
  if (typed.type.startsWith('timestamp') || typed.type === 'boolean') return typeName(typed);
  return declared
    .replace(/^(int4?|serial)$/, 'integer')
    .replace(/^(int8|bigserial)$/, 'bigint')
    .replace('varchar', 'character varying');
}

const listed = (settings: Settings): Bytes[] | null =>
  settings.size > 0 ? [...settings].map(([name, value]) => `${name}=${value}`) : null;

const perTable =
  (fields: (table: Relation, backend: Backend) => Fields | Fields[]) =>
  (backend: Backend): Fields[] =>
    backend.tables.flatMap<Fields>((table) => fields(table, backend));

function sourceOf({ server, session }: Backend, name: string): Bytes {
  if (session.settings.has(name)) return 'session';
  if (session.defaults.has(name)) return 'user';
  return server.daemon.config.settings.has(name) ? 'configuration file' : 'default';
}

const VIEWS: Record<string, View> = {
  pg_stat_activity: activity,
  pg_locks: locks,
  pg_stat_replication: replication,
  pg_replication_slots: replicationSlots,
  pg_stat_wal_receiver: walReceiver,
  pg_sequences: sequences,
  pg_prepared_xacts: view('transaction:int gid prepared:time owner database', ({ cluster }) =>
    cluster.prepared.map(({ xid, at, ...rest }) => ({ ...rest, transaction: xid, prepared: at })),
  ),
  pg_index: view(
    'indexrelid:int indrelid:int indisunique:bool indisprimary:bool indisvalid:bool',
    perTable((table) =>
      table.indexes.map(({ oid, primary, isInvalid }) => ({
        indexrelid: oid,
        indrelid: table.oid,
        indisunique: primary,
        indisprimary: primary,
        indisvalid: !isInvalid,
      })),
    ),
  ),
  'information_schema.role_table_grants': tableGrants,
  'information_schema.table_privileges': tableGrants,
  pg_extension: view('oid:int extname extversion', () => [{ oid: 13_564, extname: 'plpgsql', extversion: '1.0' }]),
  pg_namespace: view('oid:int nspname', () => [{ oid: PUBLIC_SCHEMA, nspname: 'public' }]),
  pg_settings: view(
    'name setting unit context vartype source min_val max_val boot_val pending_restart:bool',
    (backend) =>
      [...PARAMETERS].map(([key, parameter]) => ({
        ...parameter,
        setting: settingOf(backend.server, backend.session, key),
        vartype: parameter.type,
        source: sourceOf(backend, key),
        min_val: parameter.least,
        max_val: parameter.most,
        boot_val: parameter.default,
        pending_restart: backend.server.daemon.state.pendingRestart.includes(key),
      })),
  ),
  pg_database: view(
    'oid:int datname datdba:int datistemplate:bool datallowconn:bool datconnlimit:int datfrozenxid:int',
    ({ cluster }) =>
      listedDatabases(cluster).map(([datname, catalogue]) => ({
        oid: catalogue.oid,
        datname,
        datdba: cluster.roles.get(catalogue.owner)?.oid,
        datistemplate: !cluster.databases.has(datname),
        datallowconn: datname !== 'template0',
        datconnlimit: catalogue.connectionLimit,
        datfrozenxid: frozenXidOf(cluster, catalogue),
      })),
  ),
  pg_db_role_setting: view('setdatabase:int setrole:int setconfig:list', ({ cluster }) =>
    [
      ...[...cluster.databases.values()].map(({ oid, settings }) => ({
        setdatabase: oid,
        setrole: 0,
        setconfig: listed(settings),
      })),
      ...[...cluster.roles.values()].map(({ oid, settings }) => ({
        setdatabase: 0,
        setrole: oid,
        setconfig: listed(settings),
      })),
    ].filter(({ setconfig }) => setconfig),
  ),
  pg_stat_database: view(
    'datid:int datname numbackends:int xact_commit:int xact_rollback:int tup_inserted:int tup_updated:int tup_deleted:int conflicts:int temp_files:int temp_bytes:int deadlocks:int',
    ({ cluster, server }) =>
      listedDatabases(cluster).map(([datname, { oid, totals, tables }]) => {
        const sum = (kind: keyof Relation['totals']): number =>
          [...tables.values()].reduce((all, table) => all + table.totals[kind], 0);
        return {
          datid: oid,
          datname,
          numbackends: server.daemon.state.sessions.filter(({ database }) => database === datname).length,
          xact_commit: totals.commits,
          xact_rollback: totals.rollbacks,
          tup_inserted: sum('inserted'),
          tup_updated: sum('updated'),
          tup_deleted: sum('deleted'),
          conflicts: 0,
          temp_files: 0,
          temp_bytes: 0,
          deadlocks: totals.deadlocks,
        };
      }),
  ),
  pg_stat_user_tables: view(
    `relid:int schemaname relname seq_scan:int idx_scan:int n_tup_ins:int n_tup_upd:int n_tup_del:int n_live_tup:int
     n_dead_tup:int last_vacuum:time last_autovacuum:time last_analyze:time last_autoanalyze:time`,
    perTable((table) => ({
      relid: table.oid,
      schemaname: 'public',
      relname: table.name,
      seq_scan: table.totals.scans,
      idx_scan: table.totals.lookups,
      n_tup_ins: table.totals.inserted,
      n_tup_upd: table.totals.updated,
      n_tup_del: table.totals.deleted,
      n_live_tup: liveRows(table),
      n_dead_tup: table.dead,
      last_vacuum: table.vacuumedAt,
      last_analyze: table.analysedAt,
    })),
  ),
  pg_statio_user_tables: view(
    'relid:int schemaname relname',
    perTable(({ oid, name }) => ({ relid: oid, schemaname: 'public', relname: name })),
  ),
  pg_roles: view(
    'rolname rolsuper:bool rolcreaterole:bool rolcreatedb:bool rolcanlogin:bool rolreplication:bool rolconnlimit:int rolpassword rolvaliduntil:time rolconfig:list oid:int',
    ({ cluster }) =>
      [...cluster.roles].map(([rolname, role]) => ({
        rolname,
        rolsuper: role.superuser,
        rolcreaterole: rolname === 'postgres',
        rolcreatedb: rolname === 'postgres',
        rolcanlogin: role.login,
        rolreplication: role.replication,
        rolconnlimit: role.connectionLimit,
        rolpassword: '********',
        rolconfig: listed(role.settings),
        oid: role.oid,
      })),
  ),
  pg_user: view('usename usesysid:int usesuper:bool passwd valuntil:time useconfig:list', ({ cluster }) =>
    [...cluster.roles]
      .filter(([, { login }]) => login)
      .map(([usename, role]) => ({
        usename,
        usesysid: role.oid,
        usesuper: role.superuser,
        passwd: '********',
        useconfig: listed(role.settings),
      })),
  ),
  pg_tables: view(
    'schemaname tablename tableowner tablespace hasindexes:bool',
    perTable(({ name, owner, indexes }) => ({
      schemaname: 'public',
      tablename: name,
      tableowner: owner,
      hasindexes: indexes.length > 0,
    })),
  ),
  pg_indexes: view(
    'schemaname tablename indexname tablespace indexdef',
    perTable((table) =>
      table.indexes.map((index) => ({
        schemaname: 'public',
        tablename: table.name,
        indexname: index.name,
        indexdef: indexDefinition(table, index),
      })),
    ),
  ),
  pg_class: view(
    'oid:int relname relnamespace:int relowner:int relfilenode:int relpages:int reltuples:int relkind relfrozenxid:int relacl:list',
    perTable((table, { cluster }) =>
      [table, ...table.indexes].map(({ oid, name }) => ({
        oid,
        relname: name,
        relnamespace: PUBLIC_SCHEMA,
        relowner: cluster.roles.get(table.owner)?.oid,
        relfilenode: oid,
        relpages: (oid === table.oid ? heapBytes(table) : bytesPerIndex(table)) / PAGE_BYTES,
        reltuples: liveRows(table),
        relkind: oid === table.oid ? 'r' : 'i',
        relfrozenxid: oid === table.oid ? table.frozenXid : null,
        relacl: oid === table.oid && table.grants.size > 0 ? accessList(table.owner, table.grants, 'table') : null,
      })),
    ),
  ),
  'information_schema.tables': view(
    'table_catalog table_schema table_name table_type',
    perTable(({ name }, { session }) => ({
      table_catalog: session.database,
      table_schema: 'public',
      table_name: name,
      table_type: 'BASE TABLE',
    })),
  ),
  'information_schema.columns': view(
    'table_schema table_name column_name ordinal_position:int column_default is_nullable data_type',
    perTable((table) =>
      table.columns.map((column, index) => ({
        table_schema: 'public',
        table_name: table.name,
        column_name: column.name,
        ordinal_position: index + 1,
        column_default: column.default,
        is_nullable: column.key || column.notNull ? 'NO' : 'YES',
        data_type: spelledOut(column.type).replace(/\(.*/, ''),
      })),
    ),
  ),
};

export const VIEW_NAMES = Object.keys(VIEWS);

export function viewNamed({ name, schema = 'pg_catalog' }: RelationName, backend: Backend): Table | undefined {
  const sequence = /^(pg_catalog|public)$/.test(schema) && sequenceNamed(backend, name);
  if (sequence) return sequence;
  const key = schema === 'pg_catalog' ? name : `${schema}.${name}`;
  const found = Object.hasOwn(VIEWS, key) ? VIEWS[key] : undefined;
  // That one belongs to an extension, which is not installed.
  if (!found && /^(pg_|information_schema\.)/.test(key) && key !== 'pg_stat_statements')
    throw new NotSimulated(`the catalogue ${key}`);
  if (found) backend.caller.consulted(key);
  return found && { ...found(backend), notSimulated: wordsOf(ABSENT_COLUMNS[key] ?? '') };
}
