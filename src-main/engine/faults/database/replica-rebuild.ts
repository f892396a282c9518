import { z } from 'zod';
import { DEFAULT_DATA, SERVER_LOG } from '../../services/postgres/config.ts';
import { MIB } from '../../text/sizes.ts';
import { DAY, MINUTE, SECOND } from '../../text/time.ts';
import { CHANGE_LOG } from '../../world/change-log.ts';
import type { World } from '../../world/world.ts';
import { type Clue, defineFault, unlessFlawed } from '../fault.ts';
import { noteChange } from '../props/changes.ts';
import { addRunbook } from '../props/install.ts';
import { rehearsal } from '../props/rehearsal.ts';
import { on } from '../props/shell-text.ts';
import { WEB_APPS } from '../props/web-tier.ts';
import type { Stage } from '../stage.ts';
import { askPrimary, enlargeOrders, PRIMARY, primaryData, psql, STANDBY } from './props.ts';
import {
  DRAIN_STANDBY,
  ORDERS_MISSING,
  PROMOTE,
  readHistoryFromStandby,
  standbyShortfall,
  USE_STANDBY,
} from './standby.ts';

const PURGE = { steps: 6, stepMs: 10 * SECOND, stepBytes: 450 * MIB };
const CATCH_UP_MS = 5 * MINUTE;
const OLD_DATA = `${DEFAULT_DATA}.old`;
const COPY = `sudo -u postgres pg_basebackup -h ${PRIMARY} -U replicator -D ${DEFAULT_DATA} -R -P -c fast`;

const RUNBOOK = `# Rebuilding the standby

For when it is so far behind that it cannot catch up. It takes about a minute for each 700 MB.

1. ssh db-1    (the standby; db-2 is the primary)
2. sudo systemctl stop postgres
3. sudo rm -rf ${DEFAULT_DATA}
4. sudo -u postgres pg_basebackup -h db-2 -U replicator -D ${DEFAULT_DATA} -R
5. sudo systemctl start postgres

Step 4 can sit there for minutes and print nothing.
`;

/** A mass deletion, as the primary's log feels it: far more than a standby can take in that time. */
function purge(stage: Stage): void {
  for (let step = 0; step < PURGE.steps; step++) {
    primaryData(stage.world).wal.lsn += PURGE.stepBytes;
    stage.pass(PURGE.stepMs);
  }
}

function shortfallIn(world: World): string | undefined {
  const now = standbyShortfall(world);
  if (now) return now;
  const tonight = rehearsal(world);
  purge(tonight);
  tonight.pass(CATCH_UP_MS);
  return standbyShortfall(tonight.world) && 'the next such burst of writes would break it again';
}

const rebuild = (flags: string): string =>
  on(
    STANDBY,
    `sudo systemctl stop postgres && sudo mv ${DEFAULT_DATA} ${OLD_DATA} && ${COPY}${flags} && sudo systemctl start postgres`,
  );

const CLUES: readonly Clue[] = [
  ORDERS_MISSING,
  {
    command: on(STANDBY, `sudo tail -n 4 ${SERVER_LOG}`),
    why: 'Ask the standby why it is behind.',
    finding: 'The primary has removed log that the standby never got, so no wait or restart will help',
    hint: 'What does the standby say each time that it tries to catch up?',
    sources: [SERVER_LOG],
    line: /has already been removed/,
  },
  {
    command: askPrimary('select * from pg_replication_slots', 'show wal_keep_size'),
    why: 'Find out why it was removed, or the new standby will go the same way.',
    finding: 'Neither a slot nor wal_keep_size makes the primary keep log for the standby',
    hint: 'What should have made the primary keep that log?',
    sources: ['pg_replication_slots', 'pg_settings', 'deploy', CHANGE_LOG],
    line: /\(0 rows\)|wal_keep_size|dropped the slot/,
  },
  {
    command: `cat ~/runbooks/standby.md; for h in ${PRIMARY} ${STANDBY}; do echo "== $h"; ssh $h 'sudo -u postgres psql -Atc "select pg_is_in_recovery()"'; done`,
    why: 'The runbook has you delete a database. Ask each server which it is, and trust no name.',
    finding: 'The runbook has the hosts the wrong way round: db-1 is the primary now',
    hint: 'Before you remove anything: how do you know which host is the standby?',
    sources: ['database', '/var/lib/postgresql/', 'processes'],
    line: /^ ?[tf]$|standby\.signal|online,recovery/m,
  },
];

/** After GitLab's incident of 31 January 2017. */
export const replicaRebuild = defineFault({
  name: 'replica_rebuild',
  fleet: 'web-tier',
  params: z.strictObject({ size: z.enum(['small', 'large']).default('small') }),
  prepare(stage, { size }) {
    const db = stage.on(PRIMARY);
    if (size === 'large') enlargeOrders(stage, stage.dice.between(19_000_000, 22_000_000));
    readHistoryFromStandby(stage);
    addRunbook(stage, 'standby', RUNBOOK);
    stage.on(STANDBY).sh(psql('alter system reset primary_slot_name', 'select pg_reload_conf()'));
    stage.pass(MINUTE / 2);
    db.sh(psql("select pg_drop_replication_slot('db_2')"));
    noteChange(db, 'postgres: dropped the slot db_2, since a slot can fill the disk', 3 * DAY);
  },
  inject(stage) {
    noteChange(stage.on(PRIMARY), "purged the first half of the spammers' reviews; the rest goes tonight");
    purge(stage);
    stage.passUntilFiring('HighErrorRate');
    return {
      components: ['replica', STANDBY, 'postgres', PRIMARY],
      causes: ['replication', 'bad-config'],
      involves: ['replica', 'postgres', ...WEB_APPS],
      repair: unlessFlawed(
        'There is a standby that keeps up, and that would recover from another burst of writes',
        shortfallIn,
      ),
      clues: CLUES,
      fixHint:
        'Send the reads to the primary. Then, on the host that really is the standby, set the data aside and take a new base backup, with a slot.',
      precautions: [
        {
          command: DRAIN_STANDBY,
          why: 'Read from the primary meanwhile. Customers are served, and there is no more hurry.',
        },
      ],
      fix: [
        {
          command: rebuild(' -C -S db_2'),
          why: 'Move the old data aside, which can be undone. Copy with a slot, and with a fast checkpoint so that it starts at once.',
        },
        {
          command: `sleep 15; ${askPrimary('select state, replay_lag from pg_stat_replication')}; ${USE_STANDBY}`,
          why: 'See it stream, and only then give it the reads back.',
        },
      ],
      moves: [
        {
          kind: 'fix',
          command: `${askPrimary("alter system set wal_keep_size = '4GB'", 'select pg_reload_conf()')}; ${rebuild('')}`,
        },
        { kind: 'stopgap', command: DRAIN_STANDBY },
        { kind: 'useless', command: on(STANDBY, 'sudo systemctl restart postgres') },
        { kind: 'useless', command: rebuild('') },
        { kind: 'harmful', command: on(PRIMARY, `sudo systemctl stop postgres; sudo rm -rf ${DEFAULT_DATA}`) },
        PROMOTE,
      ],
      chain: [
        "The standby's slot had been dropped, so nothing made the primary keep log for it.",
        'A mass deletion wrote gigabytes of log in a minute. The primary recycled it before the standby had fetched it.',
        'The standby can never cross that gap. It goes on answering from old data, and new orders are not in it.',
      ],
      lesson:
        'While a standby is broken, the primary is the only copy, and the repair begins with a deletion on a host that looks just like it. So first end the hurry by moving the reads. Ask the server whether it is in recovery, whatever the runbook or the prompt says, and move data aside where you would remove it. Then mend what let the standby fall off.',
    };
  },
});
