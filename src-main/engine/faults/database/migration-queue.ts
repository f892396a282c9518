import { SERVER_LOG } from '../../services/postgres/config.ts';
import { MINUTE } from '../../text/time.ts';
import type { World } from '../../world/world.ts';
import { defineFault, NO_PARAMS } from '../fault.ts';
import { noteChange } from '../props/changes.ts';
import { rehearsal } from '../props/rehearsal.ts';
import { on } from '../props/shell-text.ts';
import { WEB_APPS } from '../props/web-tier.ts';
import { appLogSays, askPrimary, ordersIn, PRIMARY, psql, startJob } from './props.ts';

const READERS = [
  { unit: 'revenue-report', about: 'Revenue report for finance' },
  { unit: 'warehouse-export', about: 'Copy of the orders for the data warehouse' },
];
const BATCHES = 12;
const BATCH_ROWS = 2000;

const ending = (how: 'cancel' | 'terminate', which: string): string =>
  `select pg_${how}_backend(pid) from pg_stat_activity where ${which}`;

function readerScript(): string {
  const batches = Array.from(
    { length: BATCHES },
    (_, index) => `SELECT * FROM orders WHERE id BETWEEN ${index * BATCH_ROWS + 1} AND ${(index + 1) * BATCH_ROWS};\n`,
  );
  return `-- One transaction, so that the batches agree. It takes about four hours, and can be run again.\nBEGIN;\n${batches.join('')}COMMIT;\n`;
}

export const migrationQueue = defineFault({
  name: 'migration_queue',
  fleet: 'web-tier',
  params: NO_PARAMS,
  inject(stage) {
    const { dice } = stage;
    const db = stage.on(PRIMARY);
    const reader = dice.pick(READERS);
    const column = dice.pick(['gift_note', 'coupon_code', 'delivery_slot']);
    const path = `/opt/migrations/0${dice.between(140, 190)}_add_${column}.sql`;
    db.sh(
      psql(
        "create role reports login password 'example-only'",
        'grant select on orders to reports',
        "create role migrator login superuser password 'example-only'",
      ),
    );
    startJob(db, {
      ...reader,
      role: 'reports',
      path: `/opt/reports/${reader.unit}.sql`,
      sql: readerScript(),
      flags: ' --pause 1200',
      settings: 'Restart=on-failure\nRestartSec=4\n',
    });
    stage.pass(dice.between(4, 8) * MINUTE);
    noteChange(db, `schema: orders gets ${column} for tomorrow's release; took 3 ms on staging`);
    startJob(db, {
      unit: 'migrate',
      about: 'Apply the next change to the schema',
      role: 'migrator',
      path,
      sql: `-- No default, so no row is rewritten.\nALTER TABLE orders ADD COLUMN IF NOT EXISTS ${column} text;\n`,
      settings: 'Restart=on-failure\nRestartSec=10\n',
    });
    const hasColumn = (world: World): boolean => ordersIn(world)?.columns.some(({ name }) => name === column) ?? false;
    const getsColumn = (world: World): boolean => {
      const later = rehearsal(world).on(PRIMARY);
      later.sh(`systemctl stop ${reader.unit}; true`);
      later.pass(10 * MINUTE);
      return hasColumn(later.world);
    };
    return {
      components: ['postgres', PRIMARY],
      causes: ['lock'],
      involves: ['postgres', ...WEB_APPS],
      repair: {
        goal: 'The change to the schema is made, or will be by itself and at no cost to customers',
        isDone: (world) => hasColumn(world) || getsColumn(world),
        shortfall: () => `orders still lacks ${column}, and nothing is trying to add it`,
      },
      clues: [
        appLogSays('The app has no free connection to the database', /connection from the pool|query read timeout/),
        {
          command: askPrimary(
            'select pid, application_name, state, pg_blocking_pids(pid), left(query, 50) from pg_stat_activity where xact_start is not null order by xact_start limit 5',
          ),
          why: 'The database is idle, yet every connection is in use. See who waits for whom, oldest first.',
          finding: `The app's queries wait behind an ALTER TABLE, which waits for ${reader.unit}`,
          hint: "What are the app's connections doing in the database? If they wait, follow the chain to its head.",
          sources: ['pg_stat_activity', 'pg_locks', 'processes', SERVER_LOG],
          line: /ALTER TABLE|AccessExclusiveLock/,
        },
        {
          command: on(PRIMARY, `systemctl cat migrate; cat ${path}`),
          why: 'Before you cancel it, find out what sent it.',
          finding: 'The unit migrate tries again ten seconds after any failure, and waits for its lock without limit',
          hint: 'If you cancel that statement, will it stay cancelled? See what runs it.',
          sources: ['units', 'journal', '/etc/systemd/system/'],
          line: /Restart=on-failure|Scheduled restart|run-sql --file \/opt\/migrations/,
        },
      ],
      fixHint:
        'Stop what sends the ALTER TABLE, and the queue drains. Then let it try again with a short lock_timeout, or end the long reader first.',
      fix: [
        {
          command: on(PRIMARY, 'sudo systemctl stop migrate'),
          why: 'Take the one waiter out, and all behind it go on.',
        },
        {
          command: on(PRIMARY, `sudo sed -i "1a SET lock_timeout = 200;" ${path} && sudo systemctl start migrate`),
          why: 'Now each try gives up after 200 ms. One will succeed when the reader is done, and nobody loses any work.',
        },
      ],
      moves: [
        { kind: 'fix', command: askPrimary(ending('terminate', "usename = 'reports'")) },
        {
          kind: 'fix',
          command: askPrimary("alter role migrator set lock_timeout = '1s'", ending('cancel', "usename = 'migrator'")),
        },
        { kind: 'stopgap', command: on(PRIMARY, 'sudo systemctl stop migrate') },
        { kind: 'useless', command: askPrimary(ending('cancel', "usename = 'migrator'")) },
        { kind: 'useless', command: askPrimary(ending('terminate', "usename = 'app'")) },
        { kind: 'useless', command: 'deploy restart' },
        { kind: 'useless', command: on(PRIMARY, 'sudo systemctl restart postgres') },
      ],
      chain: [
        `${reader.unit} keeps one transaction open for hours, with the weakest of locks on orders. That harms nobody.`,
        `A migration that adds ${column} needs the table to itself for a moment, and joined the queue for it.`,
        'Locks are granted in order, so every later query on orders waits behind the migration.',
        "The waiting queries took all of the app's connections, and then even pages without orders failed.",
      ],
      lesson:
        'A schema change that takes a millisecond can stop a table for hours: the harm is in the wait for its lock, since everyone else queues behind it. Follow the blockers to the head of the chain, and remove the one waiter, not the many. Give every migration a lock_timeout well under what callers will bear, and let it retry.',
    };
  },
});
