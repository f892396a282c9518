import { z } from 'zod';
import { may } from '../../services/postgres/privileges.ts';
import type { World } from '../../world/world.ts';
import { defineFault } from '../fault.ts';
import { noteChange } from '../props/changes.ts';
import { appLogSays, askPrimary, changeLogSays, ordersIn, PRIMARY, primaryData, psql } from './props.ts';

const SEQUENCE = 'usage on sequence orders_id_seq';

/** The right that the new list left out, and those that it has. */
const OVERSIGHTS = {
  sequence: { lacking: SEQUENCE, given: ['select, insert on orders'], object: 'sequence orders_id_seq' },
  insert: { lacking: 'insert on orders', given: ['select on orders', SEQUENCE], object: 'table orders' },
  select: { lacking: 'select on orders', given: ['insert on orders', SEQUENCE], object: 'table orders' },
};

function isConfined(world: World): boolean {
  const table = ordersIn(world);
  return table !== undefined && !may(primaryData(world), 'app', table.owner, table.grants, 'truncate');
}

export const grantRevoked = defineFault({
  name: 'grant_revoked',
  fleet: 'web-tier',
  params: z.strictObject({ right: z.enum(['sequence', 'insert', 'select']) }),
  inject(stage, { right }) {
    const { lacking, given, object } = OVERSIGHTS[right];
    const db = stage.on(PRIMARY);
    const owner = stage.dice.pick(['shop_owner', 'schema_admin']);
    const grants = [...given, 'select on products, customers'].map((grant) => `grant ${grant} to app`);
    const moves = ['orders', 'products', 'customers'].map((table) => `alter table ${table} owner to ${owner}`);
    noteChange(db, `audit finding: the app must not be able to drop or truncate tables, so ${owner} owns them now`);
    db.sh(psql(`create role ${owner}`, [...moves, ...grants].join('; ')));
    return {
      components: ['postgres', PRIMARY],
      causes: ['permissions'],
      involves: ['postgres'],
      repair: {
        goal: 'The app has the rights that it needs, and not those that the audit took away',
        isDone: isConfined,
        shortfall: () => 'it can empty the table of orders again',
      },
      clues: [
        appLogSays(`The database denies the app the ${object}`, /permission denied for/),
        {
          command: askPrimary('\\dp'),
          why: 'List who may do what. r is SELECT, a is INSERT and U is USAGE.',
          finding: `${owner} owns the tables, and the app was not given ${lacking}`,
          hint: 'What may the role app do with that object, and who owns it?',
          sources: [
            'privileges',
            'pg_class',
            'information_schema.role_table_grants',
            'information_schema.table_privileges',
          ],
          line: /\bapp\b/,
        },
        changeLogSays('The rights were narrowed on purpose, after an audit', /audit finding/),
      ],
      fixHint: 'Grant the app the one right that the error names, and no more. It takes effect at once.',
      fix: [
        {
          command: askPrimary(`grant ${lacking} to app`, 'revoke update, delete, truncate on orders from app'),
          why: 'Give just what is missing, and take back whatever was given in haste. No restart is needed.',
        },
      ],
      moves: [
        {
          kind: 'fix',
          command: askPrimary(
            'grant select, insert on orders to app',
            'grant usage on all sequences in schema public to app',
          ),
        },
        { kind: 'stopgap', command: askPrimary('grant all on orders to app', `grant ${SEQUENCE} to app`) },
        { kind: 'useless', command: 'deploy restart' },
        { kind: 'harmful', command: askPrimary('alter role app superuser') },
        { kind: 'harmful', command: askPrimary('grant all on orders to public', `grant ${SEQUENCE} to public`) },
      ],
      chain: [
        `After an audit, the tables went from app to ${owner}, and the app was given a list of rights.`,
        `An owner needs no grants, so nobody had ever written down that it uses ${lacking}.`,
        'Rights are checked for each statement, so it failed at once. The health check reads only products, and passes.',
      ],
      lesson:
        'A permission error names the object and the role, so grant just that. Making the app a superuser ends the page and turns its next injection bug into the loss of the server. An INSERT also needs the sequence behind its key. Try narrowed rights with real traffic, since a health check seldom writes.',
    };
  },
});
