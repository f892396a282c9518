import { NotSimulated } from '../../../errors.ts';
import type { Backend } from '../../../services/postgres/backend/backend.ts';
import { prettySize } from '../../../services/postgres/backend/functions.ts';
import { guardedIn } from '../../../services/postgres/backend/grant-statements.ts';
import { spelledOut, viewNamed } from '../../../services/postgres/backend/views.ts';
import {
  bytesPerIndex,
  databaseBytes,
  heapBytes,
  LARGEST_INTEGER,
  listedDatabases,
  type Relation,
  type Role,
  type Sequence,
} from '../../../services/postgres/cluster.ts';
import { accessList } from '../../../services/postgres/privileges.ts';
import type { ColumnDefinition } from '../../../sql/counted.ts';
import { render, typeName } from '../../../sql/values.ts';
import { type Bytes, compareBytes, lowerCase } from '../../../text/bytes.ts';
import { compileRegex } from '../../../text/regex/index.ts';
import type { Listing } from './layout.ts';

/** `detailed` is the `+` after the command. A text in place of listings says that nothing was found. */
type Describer = (backend: Backend, pattern: Bytes | undefined, detailed: boolean) => Listing[] | Bytes;

const TEMPLATE_PRIVILEGES = '=c/postgres\npostgres=CTc/postgres';
const COLUMN_HEADINGS = 'Column,Type,Collation,Nullable,Default';

const listing = (title: Bytes, headings: string, rows: Listing['rows']): Listing => ({
  title,
  columns: headings.split(',').map((name) => ({ name, type: 'text' })),
  rows,
});

function matching<Item extends { name: Bytes }>(backend: Backend, items: readonly Item[], pattern = '*'): Item[] {
  const source = lowerCase(pattern)
    .replace(/^(public|\*)\./, '')
    .replaceAll('"', '')
    .replace(/[!-/:-@[-^`{-~]/g, (mark) => (mark === '*' ? '.*' : mark === '?' ? '.' : `\\${mark}`));
  const regex = compileRegex(`^${source}$`, { flavour: 'perl' }, (work) => backend.spend(work));
  return items.filter(({ name }) => regex.test(name)).sort((a, b) => compareBytes(a.name, b.name));
}

const named = <Item>(items: ReadonlyMap<Bytes, Item>): (Item & { name: Bytes })[] =>
  [...items].map(([name, item]) => ({ ...item, name }));

const notFound = (pattern: Bytes | undefined): Bytes =>
  pattern === undefined ? 'Did not find any relations.' : `Did not find any relation named "${pattern}".`;

const databases: Describer = (backend, pattern, detailed) => {
  const rows = matching(backend, named(new Map(listedDatabases(backend.cluster))), pattern).map((each) => [
    ...[each.name, each.owner, 'UTF8', 'C.UTF-8', 'C.UTF-8', '', 'libc'],
    /^template[01]$/.test(each.name) ? TEMPLATE_PRIVILEGES : '',
    ...(detailed ? [prettySize(databaseBytes(each)), 'pg_default', ''] : []),
  ]);
  const headings = 'Name,Owner,Encoding,Collate,Ctype,ICU Locale,Locale Provider,Access privileges';
  return [listing('List of databases', headings + (detailed ? ',Size,Tablespace,Description' : ''), rows)];
};

function relations(kind: 'table' | 'index'): Describer {
  return (backend, pattern, detailed) => {
    const all = backend.tables.flatMap((table) =>
      (kind === 'table' ? [table] : table.indexes).map(({ name }) => ({ name, table })),
    );
    const rows = matching(backend, all, pattern).map(({ name, table }) => {
      const details =
        kind === 'table' ? ['heap', prettySize(heapBytes(table))] : ['btree', prettySize(bytesPerIndex(table))];
      return [
        'public',
        name,
        kind,
        table.owner,
        ...(kind === 'index' ? [table.name] : []),
        ...(detailed ? ['permanent', ...details, ''] : []),
      ];
    });
    const headings = `Schema,Name,Type,Owner${kind === 'index' ? ',Table' : ''}${detailed ? ',Persistence,Access method,Size,Description' : ''}`;
    return rows.length === 0 ? notFound(pattern) : [listing('List of relations', headings, rows)];
  };
}

const defaultOf = (table: Relation, column: ColumnDefinition): Bytes | undefined =>
  column.key ? `nextval('${table.name}_${column.name}_seq'::regclass)` : column.default;

function definitionOf(table: Relation): Listing {
  const rows = table.columns.map((column) => [
    column.name,
    spelledOut(column.type),
    '',
    column.key || column.notNull ? 'not null' : '',
    defaultOf(table, column) ?? '',
  ]);
  const indexes = table.indexes.map(
    ({ name, primary, columns, isInvalid }) =>
      `    "${name}" ${primary ? 'PRIMARY KEY, ' : ''}btree (${columns.join(', ')})${isInvalid ? ' INVALID' : ''}`,
  );
  const footers = indexes.length > 0 ? ['Indexes:', ...indexes] : [];
  return { ...listing(`Table "public.${table.name}"`, COLUMN_HEADINGS, rows), footers, neverExpanded: true };
}

function sequenceDefinition(table: Relation, { name, largest, least, most }: Sequence): Listing {
  const bounds = [1, least, most, 1].map((value) => render(value, { type: 'integer' }));
  const row = [largest === LARGEST_INTEGER ? 'integer' : 'bigint', ...bounds, 'no', '1'];
  const footers = [`Owned by: public.${table.name}.${table.columns.find(({ key }) => key)?.name}`];
  const headings = 'Type,Start,Minimum,Maximum,Increment,Cycles?,Cache';
  return { ...listing(`Sequence "public.${name}"`, headings, [row]), footers, neverExpanded: true };
}

const sequences: Describer = (backend, pattern) => {
  const found = matching(backend, guardedIn(backend.tables), pattern).filter(({ kind }) => kind === 'sequence');
  const rows = found.map(({ name, kind, owner }) => ['public', name, kind, owner]);
  return rows.length === 0 ? notFound(pattern) : [listing('List of relations', 'Schema,Name,Type,Owner', rows)];
};

const privileges: Describer = (backend, pattern) => {
  const rows = matching(backend, guardedIn(backend.tables), pattern).map(({ name, kind, owner, grants }) => [
    ...['public', name, kind],
    ...[accessList(owner, grants, kind).join('\n'), '', ''],
  ]);
  backend.caller.consulted('privileges');
  return [listing('Access privileges', 'Schema,Name,Type,Access privileges,Column privileges,Policies', rows)];
};

const defaultPrivileges: Describer = ({ catalogue }) => {
  const rows = (['sequence', 'table'] as const).flatMap((kind) =>
    [...catalogue.defaultGrants[kind]]
      .filter(([, grants]) => grants.size > 0)
      .map(([owner, grants]) => [owner, 'public', kind, accessList(owner, grants, kind).slice(1).join('\n')]),
  );
  return [listing('Default access privileges', 'Owner,Schema,Type,Access privileges', rows)];
};

const definitions: Describer = (backend, pattern, detailed) => {
  if (pattern === undefined) return relations('table')(backend, pattern, detailed);
  const tables = matching(backend, backend.tables, pattern);
  backend.caller.consulted('definitions');
  if (tables.length > 0) return tables.map(definitionOf);
  const counter = backend.tables.find(({ sequence }) => sequence?.name === pattern);
  if (counter?.sequence) return [sequenceDefinition(counter, counter.sequence)];
  if (backend.tables.some(({ indexes }) => indexes.some(({ name }) => name === pattern)))
    throw new NotSimulated('\\d of an index');
  const rows = viewNamed({ name: pattern }, backend)?.columns.map((column) => [
    column.name,
    typeName(column),
    '',
    '',
    '',
  ]);
  if (!rows) return notFound(pattern);
  return [{ ...listing(`View "pg_catalog.${pattern}"`, COLUMN_HEADINGS, rows), footers: [], neverExpanded: true }];
};

function attributesOf({ name, superuser, login, replication, connectionLimit }: Role & { name: Bytes }): Bytes {
  const powers = [
    superuser && 'Superuser',
    !login && 'Cannot login',
    name === 'postgres' ? 'Create role, Create DB, Replication, Bypass RLS' : replication && 'Replication',
  ];
  const limit = connectionLimit >= 0 && `${connectionLimit || 'No'} connection${connectionLimit === 1 ? '' : 's'}`;
  return [powers.filter(Boolean).join(', '), limit].filter(Boolean).join('\n');
}

const roles: Describer = (backend, pattern) => {
  const rows = matching(backend, named(backend.cluster.roles), pattern).map((role) => [
    role.name,
    attributesOf(role),
    '{}',
  ]);
  return [{ ...listing('List of roles', 'Role name,Attributes,Member of', rows), footers: [] }];
};

const defaults: Describer = ({ cluster }) => {
  const rows = [
    ...named(cluster.roles).map(({ name, settings }) => ({ who: [name, ''], settings })),
    ...named(cluster.databases).map(({ name, settings }) => ({ who: ['', name], settings })),
  ]
    .filter(({ settings }) => settings.size > 0)
    .map(({ who, settings }) => [...who, [...settings].map((pair) => pair.join('=')).join('\n')]);
  return rows.length === 0
    ? 'Did not find any settings.'
    : [listing('List of settings', 'Role,Database,Settings', rows)];
};

export const DESCRIBERS: ReadonlyMap<string, Describer> = new Map(
  Object.entries<Describer>({
    l: databases,
    list: databases,
    d: definitions,
    dt: relations('table'),
    di: relations('index'),
    ds: sequences,
    dp: privileges,
    ddp: defaultPrivileges,
    z: privileges,
    du: roles,
    dg: roles,
    drds: defaults,
    dv: (_, pattern) => notFound(pattern),
    dn: () => [listing('List of schemas', 'Name,Owner', [['public', 'pg_database_owner']])],
    dx: () => [
      listing('List of installed extensions', 'Name,Version,Schema,Description', [
        ['plpgsql', '1.0', 'pg_catalog', 'PL/pgSQL procedural language'],
      ]),
    ],
  }),
);
