import { type ColumnDefinition, type CountedTable, countedTable, grow, rowCount } from '../../sql/counted.ts';
import { SECOND } from '../../text/time.ts';
import type { Host } from '../../world/world.ts';
import { DATABASE_FILE, databaseOf, type Table } from './database.ts';
import { stored } from './role.ts';

const ID: ColumnDefinition = { name: 'id', type: 'integer', key: true };
const CUSTOMER: ColumnDefinition = {
  name: 'customer_id',
  type: 'integer',
  notNull: true,
  fill: { between: [1, 48_000] },
};

const choice = (name: string, oneOf: readonly string[]): ColumnDefinition => ({
  name,
  type: 'text',
  notNull: true,
  fill: { oneOf },
});

const createdEvery = (everyMs: number): ColumnDefinition => ({
  name: 'created_at',
  type: 'datetime',
  default: 'CURRENT_TIMESTAMP',
  fill: { everyMs },
});

export const COLUMNS: Readonly<Record<Table, readonly ColumnDefinition[]>> = {
  payments: [
    ID,
    CUSTOMER,
    { name: 'amount_cents', type: 'integer', notNull: true, fill: { between: [400, 24_000] } },
    choice('method', ['card', 'card', 'card', 'wallet', 'gift_card']),
    createdEvery(1.1 * SECOND),
  ],
  sessions: [ID, CUSTOMER, choice('client', ['web', 'web', 'ios', 'android']), createdEvery(9 * SECOND)],
  jobs: [
    ID,
    choice('type', ['capture_payment', 'capture_payment', 'renew_subscription']),
    choice('status', ['done']),
    createdEvery(0.7 * SECOND),
  ],
  audit_log: [ID, CUSTOMER, choice('action', ['list_payments', 'list_payments', 'view_invoice']), createdEvery(120)],
};

export const isTable = (name: string): name is Table => Object.hasOwn(COLUMNS, name);

/** The services only count their rows. A table catches up with that count when someone looks at it. */
export function tableOf(host: Host, name: Table, now: number): CountedTable {
  const { rows, addedAt } = databaseOf(host);
  const newestAt = addedAt[name] ?? now;
  const table = stored({ host }, `${DATABASE_FILE}:${name}`, () =>
    countedTable(name, COLUMNS[name], rows[name], newestAt),
  );
  grow(table, rows[name] - rowCount(table, table.edits), newestAt);
  return table;
}
