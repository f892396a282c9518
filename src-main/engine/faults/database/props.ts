import { quoteWord } from '#shared/shell-words.ts';
import { UserError } from '../../errors.ts';
import { appsIn } from '../../services/app/peers.ts';
import type { Cluster, Relation } from '../../services/postgres/cluster.ts';
import { DEFAULT_DATA, SERVER_LOG } from '../../services/postgres/config.ts';
import { postgres } from '../../services/postgres/postgres.ts';
import { clusterIn, type Postgres } from '../../services/postgres/state.ts';
import { instancesOf } from '../../services/service.ts';
import { CHANGE_LOG } from '../../world/change-log.ts';
import { filler } from '../../world/files/content.ts';
import { NOISE } from '../../world/files/gzip.ts';
import { type Build, hostNamed, type World } from '../../world/world.ts';
import type { Clue } from '../fault.ts';
import { installProgram } from '../props/install.ts';
import { APP_LOG, UNITS } from '../props/paths.ts';
import { alterBuild, rollOut, unpackRelease } from '../props/releases.ts';
import { on } from '../props/shell-text.ts';
import type { Stage } from '../stage.ts';

export const PRIMARY = 'db-1';
export const STANDBY = 'db-2';
const RUN_SQL = '/usr/local/bin/run-sql';

/** Shell text that runs statements as the superuser, each in its own transaction. */
export const psql = (...statements: string[]): string =>
  `sudo -u postgres psql shop ${statements.map((statement) => `-c "${statement}"`).join(' ')}`;

/** `on`, in the quotes that a person would choose for a command that holds SQL's own. */
export const at = (host: string, command: string): string =>
  command.includes("'") && !/[$`\\]/.test(command)
    ? `ssh ${host} "${command.replaceAll('"', '\\"')}"`
    : on(host, command);

export const askPrimary = (...statements: string[]): string => at(PRIMARY, psql(...statements));
export const askStandby = (...statements: string[]): string => at(STANDBY, psql(...statements));

export const primaryData = (world: World): Cluster => clusterIn(hostNamed(world, PRIMARY), DEFAULT_DATA);

export const ordersIn = (world: World): Relation | undefined =>
  primaryData(world).databases.get('shop')?.tables.get('orders');

export const serverOn = (world: World, host: string): Postgres | undefined =>
  instancesOf(postgres, world, hostNamed(world, host))[0];

/** The table of orders, for a fault to change. The standby takes the change over. */
export function ordersToChange({ world }: Stage): Relation {
  const table = ordersIn(world);
  if (!table) throw new UserError('the drill cannot be set up: there is no table of orders');
  primaryData(world).revision++;
  return table;
}

/** Makes it so that the shop has always had this many orders. */
export function enlargeOrders(stage: Stage, rows: number): void {
  const table = ordersToChange(stage);
  Object.assign(table, { lastId: rows, growth: [rows, stage.world.now] });
  table.totals.inserted = rows;
  table.columns = Object.freeze(
    table.columns.map((column) => (column.name === 'created_at' ? { ...column, fill: { everyMs: 200 } } : column)),
  );
  for (const host of [PRIMARY, STANDBY])
    stage.on(host).files.write(`${DEFAULT_DATA}/base/16384/${table.oid}`, filler(NOISE, rows * table.rowBytes));
}

/** Installs a unit that sends a file of SQL to the database on its own host, and starts it. */
export function startJob(
  stage: Stage,
  job: { unit: string; about: string; role: string; path: string; sql: string; flags?: string; settings?: string },
): void {
  const { unit, about, role, path, sql, flags = '', settings = '' } = job;
  const login = `PGHOST=127.0.0.1 PGDATABASE=shop PGUSER=${role} PGPASSWORD=example-only`;
  installProgram(stage, RUN_SQL, 'run-sql');
  stage.files.write(
    `${UNITS}/${unit}.service`,
    `[Unit]\nDescription=${about}\nStartLimitIntervalSec=0\n\n[Service]\nUser=deploy\nEnvironment=${login}\nExecStart=${RUN_SQL} --file ${path}${flags}\n${settings}`,
  );
  stage.sh(
    `mkdir -p "$(dirname ${path})"; printf %s ${quoteWord(sql)} > ${path}; systemctl daemon-reload; systemctl start ${unit}`,
  );
}

/** A colleague's release, on one host after another. Gives its version. */
export function release(stage: Stage, notes: readonly string[], build: Build): string {
  const { world, dice } = stage;
  const version = dice.pick(['2.14.3', '2.14.4', '2.14.5'].filter((each) => !world.builds.has(each)));
  alterBuild(world, version, build);
  unpackRelease(stage, version, notes);
  rollOut(stage, version);
  return version;
}

export const runningBuilds = (world: World): Build[] =>
  appsIn(world).map(({ daemon }) => world.builds.get(daemon.build) ?? {});

/** The first look when every server fails in the same way. */
export const appLogSays = (finding: string, line: RegExp): Clue => ({
  command: on('web-1', `tail -n 500 ${APP_LOG} | grep -o "error=.*" | sort | uniq -c`),
  why: 'The app answers with errors, so its log says what it could not do. Count them by kind.',
  finding,
  hint: 'Start where the errors are made: what does the app itself complain of, on any of its servers?',
  sources: [APP_LOG, SERVER_LOG, 'http'],
  line,
});

export const changeLogSays = (finding: string, line: RegExp): Clue => ({
  command: 'deploy history -n 6',
  why: 'Ask what changed.',
  finding,
  hint: 'What was changed lately, on any host?',
  sources: ['deploy', CHANGE_LOG],
  line,
});
