import { NotSimulated } from '../../errors.ts';
import { defineCommand } from '../../kernel/command.ts';
import { CommandError, type Run } from '../../kernel/run.ts';
import type { Backend } from '../../services/postgres/backend/backend.ts';
import { indexDefinition, spelledOut } from '../../services/postgres/backend/views.ts';
import { liveRows, type Relation } from '../../services/postgres/cluster.ts';
import { clusterOf, VERSION } from '../../services/postgres/state.ts';
import { readCounted } from '../../sql/counted.ts';
import { ALL_KEYS, SqlError } from '../../sql/model.ts';
import { render } from '../../sql/values.ts';
import type { Bytes } from '../../text/bytes.ts';
import { Dice } from '../../world/chance.ts';
import { block, type Segment } from '../../world/files/content.ts';
import { must } from '../operands.ts';
import { ConnectionLost } from './psql/connection.ts';
import { ConnectionFailure, dial } from './psql/dial.ts';
import { CONNECTION_OPTIONS, PASSWORD_OPTIONS, targetOf } from './psql/target.ts';

const DISTINCT_ROWS = 10;
const ESCAPES: Readonly<Record<string, string>> = { '\\': '\\\\', '\t': '\\t', '\n': '\\n' };

const heading = (text: Bytes): Bytes => `--\n-- ${text}\n--\n\n`;

function schemaOf(table: Relation, namesOwner: boolean): Bytes {
  const { name, owner } = table;
  const columns = table.columns.map((column) => {
    const rules = `${column.default ? ` DEFAULT ${column.default}` : ''}${column.key || column.notNull ? ' NOT NULL' : ''}`;
    return `    ${column.name} ${spelledOut(column.type)}${rules}`;
  });
  const title = heading(`Name: ${name}; Type: TABLE; Schema: public; Owner: ${namesOwner ? owner : '-'}`);
  return `${title}CREATE TABLE public.${name} (\n${columns.join(',\n')}\n);\n\n${namesOwner ? `ALTER TABLE public.${name} OWNER TO ${owner};\n\n` : ''}`;
}

function dataOf(table: Relation): Segment[] {
  const { columns, rows } = readCounted(table);
  const lines: Bytes[] = [];
  for (const row of rows(ALL_KEYS)) {
    const cells = columns.map(
      (column, index) =>
        render(row[index] ?? null, column)?.replace(/[\\\t\n]/g, (char) => ESCAPES[char] ?? char) ?? '\\N',
    );
    if (lines.push(`${cells.join('\t')}\n`) === DISTINCT_ROWS) break;
  }
  const count = liveRows(table);
  return [
    heading(`Data for Name: ${table.name}; Type: TABLE DATA; Schema: public; Owner: ${table.owner}`),
    `COPY public.${table.name} (${columns.map(({ name }) => name).join(', ')}) FROM stdin;\n`,
    count >= DISTINCT_ROWS ? block(lines.join(''), Math.floor(count / DISTINCT_ROWS)) : '',
    `${lines.slice(0, count % DISTINCT_ROWS).join('')}\\.\n\n\n`,
  ];
}

const indexesOf = (table: Relation): Bytes[] =>
  table.indexes.map((index) =>
    index.primary
      ? `ALTER TABLE ONLY public.${table.name}\n    ADD CONSTRAINT ${index.name} PRIMARY KEY (${index.columns.join(', ')});\n\n`
      : `${indexDefinition(table, index)};\n\n`,
  );

function lockedTables(backend: Backend, wanted: readonly Bytes[]): Relation[] {
  const names = wanted.map((name) => name.replace(/^public\./, ''));
  if (names.some((name) => /[*?]/.test(name))) throw new NotSimulated('a pattern after --table');
  const tables = backend.tables.filter(({ name }) => names.length === 0 || names.includes(name));
  if (names.length > 0 && tables.length === 0) throw new CommandError('error: no matching tables were found');
  return tables.map((table) => backend.open(table, 'AccessShare'));
}

export const pgDump = defineCommand({
  name: 'pg_dump',
  summary: 'write a database out as SQL',
  usage: '[OPTION]... [DBNAME]',
  notes: `A table's data has the right number of lines, but repeats its first ${DISTINCT_ROWS} rows. psql cannot restore a dump.`,
  options: {
    ...CONNECTION_OPTIONS,
    ...PASSWORD_OPTIONS,
    file: { flags: '-f --file', value: 'FILE', help: 'write to a file' },
    format: { flags: '-F --format', value: 'FORMAT', help: 'only p, plain text' },
    table: { flags: '-t --table', value: 'TABLE', repeats: true, help: 'dump this table only' },
    schemaOnly: { flags: '-s --schema-only', help: 'leave out the data' },
    dataOnly: { flags: '-a --data-only', help: 'leave out the definitions' },
    noOwner: { flags: '-O --no-owner', help: 'do not set the owners' },
    noPrivileges: { flags: '-x --no-privileges --no-acl', help: 'leave out grants, as is always the case here' },
  },
  notSimulated:
    '-c --clean -C --create -j --jobs -n --schema -N --exclude-schema -T --exclude-table -v --verbose -V --version -W --password -Z --compress --if-exists --inserts --column-inserts --lock-wait-timeout',
  *run(proc, { options, operands }): Run {
    const { world } = proc;
    if (operands.length > (options.dbname ? 0 : 1))
      throw new CommandError(`error: too many command-line arguments (first is "${operands.at(-1)}")`);
    if (!/^p(lain)?$/.test(options.format ?? 'p')) throw new NotSimulated(`the format "${options.format}"`);
    const output = must(`error: could not open output file "${options.file}"`, () =>
      options.file ? proc.openToWrite(options.file, 'truncate') : proc.stream(1),
    );
    try {
      const connection = yield* dial(
        proc,
        targetOf(proc, { ...options, dbname: options.dbname ?? operands[0] }),
        !options.noPassword,
      );
      try {
        const tables = yield* connection.inspect('LOCK TABLE IN ACCESS SHARE MODE', (backend) =>
          lockedTables(backend, options.table),
        );
        const key = new Dice(world.seed, `dump ${world.now} ${proc.process.pid}`).hex(63);
        const defined = options.dataOnly ? [] : tables;
        const segments = [
          `${heading('PostgreSQL database dump')}\\restrict ${key}\n\n-- Dumped from database version ${VERSION}\n\n`,
          ...defined.map((table) => schemaOf(table, !options.noOwner)),
          ...(options.schemaOnly ? [] : tables.flatMap(dataOf)),
          ...defined.flatMap(indexesOf),
          `${heading('PostgreSQL database dump complete')}\\unrestrict ${key}\n\n`,
        ];
        for (const segment of segments) proc.write(output, segment);
        const isBackup = !options.schemaOnly && options.table.length === 0 && tables.some(({ precious }) => precious);
        if (isBackup) clusterOf(connection.server).dumps.push({ key, at: world.now });
        return 0;
      } finally {
        connection.close();
      }
    } catch (error) {
      if (error instanceof SqlError) throw new CommandError(`error: query failed: ERROR:  ${error.message}`);
      if (error instanceof ConnectionLost) throw new CommandError(`error: query failed: ${error.message}`);
      throw error instanceof ConnectionFailure ? new CommandError(error.message) : error;
    }
  },
});
