import { defineCommand } from '../../../kernel/command.ts';
import type { Arguments } from '../../../kernel/options.ts';
import { CommandError, type Run } from '../../../kernel/run.ts';
import { VIEW_NAMES } from '../../../services/postgres/backend/views.ts';
import { VERSION } from '../../../services/postgres/state.ts';
import type { Bytes } from '../../../text/bytes.ts';
import { must } from '../../operands.ts';
import { BACKSLASH_HELP, runBackslash, setLayout, setVariable } from './backslash.ts';
import { Client, MetaError, Quit } from './client.ts';
import { dial } from './dial.ts';
import { interact, runScript } from './input.ts';
import type { Layout } from './layout.ts';
import { CONNECTION_OPTIONS, PASSWORD_OPTIONS, targetOf } from './target.ts';

const OPTIONS = {
  command: {
    flags: '-c --command',
    value: 'COMMAND',
    repeats: true,
    help: 'run SQL or one backslash command, and exit',
  },
  file: { flags: '-f --file', value: 'FILE', repeats: true, help: 'run the commands in a file, and exit' },
  list: { flags: '-l --list', help: 'list the databases, and exit' },
  ...CONNECTION_OPTIONS,
  ...PASSWORD_OPTIONS,
  askPassword: { flags: '-W --password', help: 'ask for a password if the server wants one, which is the default' },
  tuplesOnly: { flags: '-t --tuples-only', help: 'print rows only' },
  unaligned: { flags: '-A --no-align', help: 'do not pad the columns' },
  separator: { flags: '-F --field-separator', value: 'TEXT', help: 'what -A puts between columns' },
  csv: { flags: '--csv', help: 'print comma-separated values' },
  expanded: { flags: '-x --expanded', help: 'print each column on a line of its own' },
  layout: { flags: '-P --pset', value: 'NAME=VALUE', repeats: true, help: 'as \\pset' },
  quiet: { flags: '-q --quiet', help: 'print results only' },
  echo: { flags: '-e --echo-queries', help: 'print each query as it is sent' },
  variable: { flags: '-v --set --variable', value: 'NAME=VALUE', repeats: true, help: 'set ON_ERROR_STOP' },
  single: { flags: '-1 --single-transaction', help: 'put all of -c and -f in one transaction' },
  noStartup: { flags: '-X --no-psqlrc', help: 'read no ~/.psqlrc, as is always the case here' },
  version: { flags: '-V --version', help: 'print the version' },
} as const;

const NOTES = `On the database's own host, "sudo -u postgres psql DBNAME" connects as the superuser.

${BACKSLASH_HELP}

Queries: SELECT with inner and left joins, grouping, subqueries, UNION and WITH; INSERT, UPDATE, DELETE, TRUNCATE.
Also BEGIN, COMMIT, ROLLBACK, LOCK, SHOW, SET, RESET, ALTER SYSTEM, VACUUM, ANALYZE, CHECKPOINT, EXPLAIN [ANALYZE] of one
table; REINDEX; CREATE and DROP of a TABLE, INDEX, ROLE or DATABASE; ALTER ROLE, DATABASE and SEQUENCE; GRANT and REVOKE;
ALTER TABLE with ADD COLUMN, OWNER TO, or TYPE bigint; COMMIT PREPARED and ROLLBACK PREPARED.
Views: ${VIEW_NAMES.join(', ')}.
Functions include pg_terminate_backend, pg_cancel_backend, pg_blocking_pids, pg_reload_conf, pg_sleep, the sizes,
and those for slots, places in the log, pausing replay and promotion.

What differs from a real server:
  Views have their most used columns, list no system tables, and pg_locks shows tables and written rows only.
  Numbers have about 15 digits and a quotient no trailing zeros.
  Times are in UTC to the millisecond, and an interval of 24 hours prints as a day.
  A query takes no time unless it waits, and only the primary key makes one cheaper. A long scan meets the work limit.
  Every parameter is checked and shown, but only those for connections, time-outs, read-only mode, keeping the log and
  streaming have an effect. EXPLAIN ANALYZE takes the query's time, and repeats the estimate as its actual rows.
  There are no foreign keys, and autovacuum runs only against wraparound.
  Window functions, JSON, COPY, membership of roles, savepoints, SSL and logical replication are refused as not simulated.`;

function halves(pair: Bytes): [Bytes, Bytes | undefined] {
  const at = pair.indexOf('=');
  return at < 0 ? [pair, undefined] : [pair.slice(0, at), pair.slice(at + 1)];
}

function layoutOf({ options }: Arguments<typeof OPTIONS>): Layout {
  return {
    format: options.csv ? 'csv' : options.unaligned ? 'unaligned' : 'aligned',
    expanded: options.expanded ? 'on' : 'off',
    tuplesOnly: options.tuplesOnly,
    footer: true,
    separator: options.separator ?? '|',
    nullText: '',
  };
}

function* runFile(client: Client, path: Bytes): Run<void> {
  const reader = must(`error: ${path}`, () => client.proc.open(path));
  yield* runScript(client, reader, path);
}

function* runActions(client: Client, { options, given }: Arguments<typeof OPTIONS>): Run {
  const { proc } = client;
  const actions = options.list
    ? [{ name: 'command', value: '\\l' }]
    : given.filter(({ name }) => name === 'command' || name === 'file');
  const { terminal } = proc.stream(0);
  if (actions.length === 0 && terminal && !proc.background) return yield* interact(client, terminal);
  if (options.single) yield* client.connection.query('BEGIN', () => {});
  if (actions.length === 0) yield* runScript(client, proc.stdin);
  for (const { name, value } of actions) {
    if (name === 'file') yield* runFile(client, value);
    else if (value.startsWith('\\')) yield* client.attempt(runBackslash(client, value.slice(1)));
    else yield* client.send(value);
    if (client.failed && client.stopsOnError) return 1;
  }
  if (options.single) yield* client.connection.query('COMMIT', () => {});
  return Number(client.failed);
}

export const psql = defineCommand({
  name: 'psql',
  summary: 'run SQL on a PostgreSQL server',
  usage: '[OPTION]... [DBNAME [USERNAME]]',
  notes: NOTES,
  options: OPTIONS,
  notSimulated:
    '-a --echo-all -b --echo-errors -E --echo-hidden -H --html -L --log-file -n --no-readline -o --output -R --record-separator -s --single-step -S --single-line -T --table-attr -z --field-separator-zero -0 --record-separator-zero',
  describeMisuse: ({ message }) => `psql: ${message}\npsql: hint: Try "psql --help" for more information.\n`,
  *run(proc, args): Run {
    const { options } = args;
    if (options.version) {
      proc.print(`psql (PostgreSQL) ${VERSION}\n`);
      return 0;
    }
    const operands = [...args.operands];
    const dbname = options.dbname ?? operands.shift() ?? (options.list ? 'postgres' : undefined);
    const target = targetOf(proc, { ...options, dbname, user: options.user ?? operands.shift() });
    for (const extra of operands) proc.warn(`warning: extra command-line argument "${extra}" ignored`);
    const client = new Client(proc, yield* dial(proc, target, !options.noPassword), layoutOf(args));
    Object.assign(client, { quiet: options.quiet, echo: options.echo });
    try {
      for (const pair of options.layout) setLayout(client, ...halves(pair));
      for (const [name, value = ''] of options.variable.map(halves)) setVariable(client, name, value);
      return yield* runActions(client, args);
    } catch (error) {
      if (error instanceof Quit) return error.status;
      throw error instanceof MetaError ? new CommandError(`error: ${error.message}`) : error;
    } finally {
      client.connection.close();
    }
  },
});
