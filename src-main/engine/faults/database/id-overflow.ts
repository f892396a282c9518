import { z } from 'zod';
import { LARGEST_INTEGER, largestOf } from '../../services/postgres/cluster.ts';
import { restartAt } from '../../services/postgres/sequences.ts';
import { DAY } from '../../text/time.ts';
import type { World } from '../../world/world.ts';
import { defineFault } from '../fault.ts';
import { noteChange } from '../props/changes.ts';
import { appLogSays, askPrimary, ordersIn, ordersToChange, PRIMARY } from './props.ts';

const WIDEN_COLUMN = 'alter table orders alter column id type bigint';
const WIDEN_SEQUENCE = 'alter sequence orders_id_seq as bigint';

function hasRoom(world: World): boolean {
  const { columns = [], sequence } = ordersIn(world) ?? {};
  return Math.min(sequence?.most ?? 0, largestOf(columns.find(({ key }) => key)?.type ?? '')) > 2 * LARGEST_INTEGER;
}

export const idOverflow = defineFault({
  name: 'id_overflow',
  fleet: 'web-tier',
  params: z.strictObject({ narrow: z.enum(['both', 'column']) }),
  inject(stage, { narrow }) {
    const { world, dice } = stage;
    const table = ordersToChange(stage);
    table.columns = Object.freeze(
      table.columns.map((column) => (column.key ? { ...column, type: 'integer' } : column)),
    );
    if (table.sequence) {
      if (narrow === 'both') Object.assign(table.sequence, { largest: LARGEST_INTEGER, most: LARGEST_INTEGER });
      restartAt(table, table.sequence, LARGEST_INTEGER - dice.between(700, 1500), world.now);
    }
    noteChange(
      stage.on(PRIMARY),
      'stopped the marketplace import, which had retried the same rejected rows for months',
      DAY,
    );
    stage.passUntilFiring('HighErrorRate');
    return {
      components: ['postgres', PRIMARY],
      causes: ['limit'],
      involves: ['postgres'],
      repair: {
        goal: 'Orders will not run out of numbers again',
        isDone: hasRoom,
        shortfall: () => 'their keys still have only 32 bits',
      },
      clues: [
        appLogSays('The database cannot give a new order a number', /reached maximum value|integer out of range/),
        {
          command: askPrimary(
            'select sequencename, data_type, last_value, max_value from pg_sequences',
            'select count(*) from orders',
          ),
          why: 'See how far each sequence has come, and how many rows a rewrite would have to move.',
          finding: 'The sequence of orders is at 2.1 billion, though the table has only 400,000 rows',
          hint: 'Which number is too large? See where the numbers of new rows come from.',
          sources: ['pg_sequences', 'orders'],
          line: /21474\d{5}/,
        },
        {
          command: askPrimary('\\d orders'),
          why: 'The column and its sequence each have a type.',
          finding: 'orders.id is a 32-bit integer',
          hint: 'What can the column hold?',
          sources: ['definitions', 'information_schema.columns'],
          line: /\bid +\| integer/,
        },
      ],
      fixHint: 'Make the key a bigint: the column, and its sequence too. The table is small enough to rewrite now.',
      fix: [
        {
          command: askPrimary("set lock_timeout = '2s'", WIDEN_COLUMN, WIDEN_SEQUENCE),
          why: 'The rewrite locks the table, but for 75 MB only some seconds. On a huge table, use the negative numbers first.',
        },
      ],
      moves: [
        { kind: 'fix', command: askPrimary(`begin; ${WIDEN_SEQUENCE}; ${WIDEN_COLUMN} using id::bigint; commit`) },
        {
          kind: 'stopgap',
          command: askPrimary('alter sequence orders_id_seq minvalue -2147483648 restart with -2147483648'),
        },
        { kind: 'useless', command: askPrimary('alter sequence orders_id_seq restart with 1') },
        { kind: 'useless', command: askPrimary(WIDEN_SEQUENCE) },
        { kind: 'harmful', command: askPrimary('truncate orders', 'alter sequence orders_id_seq restart with 1') },
      ],
      chain: [
        'The key of orders has 32 bits, so it ends at 2,147,483,647.',
        'An insert that fails still uses up its number, and an import that retried for months used up nearly all.',
        "Today's orders took the last. Every checkout fails, while all that only reads goes on.",
      ],
      lesson:
        'A sequence counts attempts, not rows, so a small table can run out of keys. Alert on how much of each sequence is used, and make keys bigint from the start. Widen both the column and the sequence. That rewrites the table under a lock, so on a large one buy time with the negative half of the range. Never restart at 1: those keys are taken.',
    };
  },
});
