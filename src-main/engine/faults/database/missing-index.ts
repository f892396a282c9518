import { z } from 'zod';
import { SERVER_LOG } from '../../services/postgres/config.ts';
import { indexOn } from '../../services/postgres/scans.ts';
import { DAY } from '../../text/time.ts';
import type { World } from '../../world/world.ts';
import { defineFault } from '../fault.ts';
import { noteChange } from '../props/changes.ts';
import { on } from '../props/shell-text.ts';
import { onEach, WEB_APPS, WEB_HOSTS } from '../props/web-tier.ts';
import {
  askPrimary,
  changeLogSays,
  enlargeOrders,
  ordersIn,
  ordersToChange,
  PRIMARY,
  primaryData,
  release,
  runningBuilds,
} from './props.ts';

function isIndexed(world: World): boolean {
  const table = ordersIn(world);
  return runningBuilds(world).every(({ findsOrdersBy }) => !findsOrdersBy || (table && indexOn(table, findsOrdersBy)));
}

export const missingIndex = defineFault({
  name: 'missing_index',
  fleet: 'web-tier',
  params: z.strictObject({ index: z.enum(['forgotten', 'invalid']) }),
  prepare: (stage) => enlargeOrders(stage, stage.dice.between(4_600_000, 5_600_000)),
  inject(stage, { index }) {
    const column = stage.dice.pick(['reference', 'tracking_code', 'receipt_number']);
    const name = `orders_${column}_idx`;
    const table = ordersToChange(stage);
    table.columns = Object.freeze([...table.columns, { name: column, type: 'text', fill: { pattern: 'R-#' } }]);
    const isInvalid = index === 'invalid';
    if (isInvalid) {
      const oid = primaryData(stage.world).nextOid++;
      table.indexes.push({ oid, name, columns: [column], primary: false, isInvalid });
      noteChange(
        stage.on(PRIMARY),
        `schema: ${name}; the pipeline timed out, and a second run passed with IF NOT EXISTS`,
        DAY,
      );
    }
    const version = release(stage, [`Find an order by its ${column}`, 'New icons in the basket'], {
      findsOrdersBy: column,
    });
    stage.passUntilFiring('HighErrorRate');
    const explain = `explain analyze select * from orders where ${column} = 'R-1042'`;
    const clear = isInvalid ? [`drop index concurrently ${name}`] : [];
    return {
      components: ['postgres', PRIMARY, ...WEB_APPS],
      causes: ['bad-release', 'overload', 'bad-config'],
      involves: ['postgres', ...WEB_APPS],
      repair: {
        goal: 'Finding an order costs the database next to nothing',
        isDone: isIndexed,
        shortfall: () => 'each search still reads the whole table',
      },
      clues: [
        {
          command: on(PRIMARY, 'top -bn1 | head -n 12'),
          why: 'Every server is slow alike, so look at what they share.',
          finding: "PostgreSQL's backends use every core of db-1",
          hint: 'All three servers are slow in the same way. Is what they share busy, or waiting?',
          sources: ['processes'],
          line: /postgres/,
        },
        {
          command: askPrimary(
            "select count(*), wait_event, query from pg_stat_activity where usename = 'app' and state = 'active' group by 2, 3",
          ),
          why: 'Ask what it is working on. No wait event means that it is computing.',
          finding: `The busy connections all look orders up by ${column}`,
          hint: 'Which statement is the database busy with?',
          sources: ['pg_stat_activity', SERVER_LOG],
          line: new RegExp(`WHERE ${column}`),
        },
        {
          command: askPrimary(explain, '\\d orders'),
          why: 'Ask how it finds the row, and what it has to find it with.',
          finding: `It reads millions of rows to find one: ${isInvalid ? `${name} is INVALID` : `no index has ${column}`}`,
          hint: 'The database can explain how it would run that statement.',
          sources: ['plan', 'definitions', 'pg_indexes', 'pg_index'],
          line: /Seq Scan|orders_pkey/,
        },
        changeLogSays(`Release ${version} went out as it began`, new RegExp(`deploy ${version}`)),
      ],
      fixHint: 'Roll the release back, or build the index that it needs in the way that does not block writes.',
      fix: [
        { command: 'deploy rollback', why: 'This is the quickest way to take the load off.' },
        {
          command: askPrimary(...clear, `create index concurrently ${name} on orders (${column})`, explain),
          why: 'Build the index without blocking checkouts, and see that it is used. The release can then go out again.',
        },
      ],
      moves: [
        { kind: 'fix', command: askPrimary(...clear, `create index concurrently on orders (${column})`) },
        { kind: isInvalid ? 'fix' : 'useless', command: askPrimary(`reindex index concurrently ${name}`) },
        { kind: 'useless', command: askPrimary('analyze orders') },
        {
          kind: 'useless',
          command: `${onEach(WEB_HOSTS, "sudo sed -i 's/^pool_size.*/pool_size = 24/' /etc/app.conf")}; deploy restart`,
        },
        ...(isInvalid
          ? [
              {
                kind: 'useless',
                command: askPrimary(`create index if not exists ${name} on orders (${column})`),
              } as const,
            ]
          : []),
      ],
      chain: [
        `Release ${version} finds orders by ${column}.`,
        isInvalid
          ? 'The build of its index was cut short, which left it invalid. A second run saw the name and did nothing.'
          : "Nobody made an index for that. On staging's few rows it made no difference.",
        "Each search reads the whole table. They need more cores than db-1 has, so they queue, and the app's workers wait with them.",
      ],
      lesson:
        'When a database is busy, find the statement and read its plan before you add connections or cores. An index counts only if the plan uses it: a concurrent build that fails leaves an invalid one behind. Build with CONCURRENTLY on a live table, since a plain CREATE INDEX blocks every write until it is done.',
    };
  },
});
