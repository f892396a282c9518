import { z } from 'zod';
import { MINUTE } from '../../text/time.ts';
import { defineFault, unlessFlawed } from '../fault.ts';
import { noteChange } from '../props/changes.ts';
import { on } from '../props/shell-text.ts';
import { WEB_APPS } from '../props/web-tier.ts';
import type { Stage } from '../stage.ts';
import { askPrimary, askStandby, PRIMARY, psql, STANDBY, startJob } from './props.ts';
import { DRAIN_STANDBY, ORDERS_MISSING, PROMOTE, readHistoryFromStandby, standbyShortfall } from './standby.ts';

const AUDIT = 'tax-audit';
const WAIT = 'sleep 15';

const STALLS = {
  paused: {
    begin(stage: Stage): void {
      noteChange(stage.on(STANDBY), 'froze the data for a minute, to count stock against it');
      stage.on(STANDBY).sh(psql('select pg_wal_replay_pause()'));
    },
    finding: 'Replay was paused by hand, and never resumed',
    line: /RecoveryPause|recovery has paused|^ ?(t|paused)$/m,
    fix: askStandby('select pg_wal_replay_resume()'),
    why: 'Let replay go on. All the log is there already, so it catches up in seconds.',
    other: on(STANDBY, 'sudo systemctl restart postgres'),
    cause: 'A colleague paused replay on db-2 to get figures that hold still, and forgot to resume it.',
  },
  query: {
    begin(stage: Stage): void {
      const db = stage.on(STANDBY);
      stage
        .on(PRIMARY)
        .sh(psql("create role auditor login password 'example-only'", 'grant select on orders to auditor'));
      stage.pass(MINUTE / 2);
      noteChange(db, 'postgres: long reports kept being cancelled here, so they no longer are');
      db.sh(psql('alter system set max_standby_streaming_delay = -1', 'select pg_reload_conf()'));
      startJob(db, {
        unit: AUDIT,
        about: 'Sample of orders for the tax audit',
        role: 'auditor',
        path: `/opt/reports/${AUDIT}.sql`,
        sql: '-- Takes most of a day, and can be run again.\nBEGIN;\nSELECT * FROM orders WHERE id BETWEEN 1 AND 2000;\nCOMMIT;\n',
        flags: ' --pause 30000',
        settings: 'Restart=on-failure\nRestartSec=30\n',
      });
    },
    finding: `Replay waits for the open transaction of ${AUDIT}, and may do so for ever`,
    line: /RecoveryConflict|idle in transaction/,
    fix: askStandby('alter system reset max_standby_streaming_delay', 'select pg_reload_conf()'),
    why: 'Give replay its limit of 30 seconds back. It ends the transaction in its way, and the next one too.',
    other: on(STANDBY, `sudo systemctl stop ${AUDIT}`),
    cause:
      'db-2 was told never to cancel a query for the sake of replay, and a report then opened a transaction that lasts all day.',
  },
};

export const replicaStalled = defineFault({
  name: 'replica_stalled',
  fleet: 'web-tier',
  params: z.strictObject({ stall: z.enum(['paused', 'query']) }),
  prepare: readHistoryFromStandby,
  inject(stage, { stall }) {
    const { begin, finding, line, fix, why, other, cause } = STALLS[stall];
    begin(stage);
    stage.passUntilFiring('HighErrorRate');
    return {
      components: ['replica', STANDBY],
      causes: ['replication', stall === 'query' ? 'bad-config' : 'hung'],
      involves: ['replica', ...WEB_APPS],
      repair: unlessFlawed('The standby keeps up with the primary', standbyShortfall),
      clues: [
        ORDERS_MISSING,
        {
          command: askPrimary(
            'select application_name, state, sent_lsn, flush_lsn, replay_lsn, replay_lag from pg_stat_replication',
          ),
          why: 'The log is sent, stored and then replayed. See at which step it stops.',
          finding: 'db-2 receives all the log and replays none of it, so the network is not to blame',
          hint: 'Does the standby not get the changes, or not apply them? The primary keeps track of both.',
          sources: ['pg_stat_replication', 'pg_stat_wal_receiver'],
          line: /streaming/,
        },
        {
          command: askStandby(
            "select backend_type, application_name, state, wait_event, xact_start from pg_stat_activity where backend_type = 'startup' or state <> 'idle'",
          ),
          why: 'The startup process does the replay. Ask what it waits for.',
          finding,
          hint: 'Ask the standby itself what its replay is waiting for.',
          sources: ['database', '/var/log/postgresql/', 'processes'],
          line,
        },
      ],
      fixHint:
        'Remove what holds replay up on the standby. It has all the log, so it needs neither a rebuild nor a promotion.',
      fix: [{ command: `${fix}; ${WAIT}`, why }],
      moves: [
        { kind: 'fix', command: other },
        { kind: 'stopgap', command: DRAIN_STANDBY },
        { kind: 'useless', command: 'deploy restart' },
        { kind: 'useless', command: askStandby('select pg_promote()') },
        PROMOTE,
      ],
      chain: [
        cause,
        'The standby stayed connected and went on answering, from data that grew older by the second.',
        'The app reads order history there, so customers could not find what they had just bought.',
      ],
      lesson:
        'A standby that is up and streaming can still be hours behind. Watch the age of what it has replayed, and send reads elsewhere when that grows. Compare the sent, flushed and replayed positions to tell the network from replay. Never promote a standby to cure lag while the primary lives: that makes two databases.',
    };
  },
});
