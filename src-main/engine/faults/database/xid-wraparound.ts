import { SERVER_LOG } from '../../services/postgres/config.ts';
import { nearestWraparound, STOP_MARGIN, WARNING_MARGIN } from '../../services/postgres/freezing.ts';
import { DAY } from '../../text/time.ts';
import { defineFault, NO_PARAMS } from '../fault.ts';
import { noteChange } from '../props/changes.ts';
import { on } from '../props/shell-text.ts';
import { appLogSays, askPrimary, changeLogSays, PRIMARY, primaryData } from './props.ts';

export const xidWraparound = defineFault({
  name: 'xid_wraparound',
  fleet: 'web-tier',
  params: NO_PARAMS,
  inject(stage) {
    const { world, dice } = stage;
    const db = stage.on(PRIMARY);
    const cluster = primaryData(world);
    const days = dice.between(34, 47);
    const gid = `${dice.pick(['billing', 'loyalty', 'vouchers'])}-${dice.hex(8)}`;
    db.sh(
      "echo 'max_prepared_transactions = 10' >> /etc/postgresql/15/main/postgresql.conf; systemctl restart postgres",
    );
    cluster.prepared.push({ gid, xid: cluster.nextXid, at: world.now - days * DAY, owner: 'app', database: 'shop' });
    cluster.nextXid += nearestWraparound(cluster).left - STOP_MARGIN - dice.between(1500, 2500);
    cluster.revision++;
    noteChange(
      db,
      'ended the trial of two-phase commit and deleted its coordinator; all its data was for testing',
      days * DAY,
    );
    noteChange(db, 'the rebuild of the search data is done, after a month of committing each row by itself', DAY / 8);
    stage.passUntilFiring('HighErrorRate');
    const rollBack = `rollback prepared '${gid}'`;
    return {
      components: ['postgres', PRIMARY],
      causes: ['limit', 'lock'],
      involves: ['postgres'],
      repair: {
        goal: 'The database has transaction numbers to spare, and can go on reclaiming them',
        isDone: (later) => nearestWraparound(primaryData(later)).left > WARNING_MARGIN,
      },
      clues: [
        appLogSays('The database refuses writes, to avoid the wraparound of its transaction numbers', /wraparound/),
        {
          command: on(PRIMARY, `sudo grep -A 2 'oldest xmin' ${SERVER_LOG} | tail -n 3`),
          why: 'Vacuum is meant to prevent this. See whether it did not run, or ran in vain.',
          finding: 'Vacuum runs every minute, and something very old keeps it from freezing any row',
          hint: 'Vacuum should have prevented this. What does it say when it runs?',
          sources: [SERVER_LOG, 'database'],
          line: /oldest xmin is far in the past/,
        },
        {
          command: askPrimary(
            'select max(now() - xact_start) as oldest_session from pg_stat_activity',
            'select slot_name, xmin from pg_replication_slots',
            'select gid, prepared, age(transaction) from pg_prepared_xacts',
          ),
          why: 'Three things can hold vacuum back: a session, a slot and a prepared transaction.',
          finding: `${gid} was prepared ${days} days ago, and never finished`,
          hint: 'No session is old. What other kind of transaction is there, which outlives even a restart?',
          sources: ['pg_prepared_xacts'],
          line: new RegExp(gid),
        },
        {
          ...changeLogSays('It belongs to a trial that has ended, so it is safe to roll back', /two-phase commit/),
          command: on(PRIMARY, 'cat /var/log/deploy.log'),
          why: 'Someone was promised that it could commit. Find out whose it is before you end it.',
        },
      ],
      fixHint:
        'End the prepared transaction, and then run a plain VACUUM of the database. It needs no single-user mode.',
      fix: [
        {
          command: askPrimary(rollBack, 'vacuum', 'select datname, age(datfrozenxid) from pg_database'),
          why: 'With the old transaction gone, a plain vacuum can freeze every table, and writes return when it has.',
        },
      ],
      moves: [
        { kind: 'fix', command: `${askPrimary(rollBack)}; sleep 200` },
        { kind: 'useless', command: askPrimary('vacuum freeze') },
        { kind: 'useless', command: askPrimary('vacuum full') },
        { kind: 'useless', command: on(PRIMARY, 'sudo systemctl restart postgres') },
      ],
      chain: [
        `A trial of two-phase commit left ${gid} prepared. It has no session, and survives restarts.`,
        'Vacuum cannot freeze any row that is newer than the oldest open transaction.',
        `A month of bulk work used two billion transaction numbers. With ${STOP_MARGIN / 1_000_000} million left, PostgreSQL gives out no more.`,
      ],
      lesson:
        'When vacuum runs and achieves nothing, more vacuum will not help: find what holds its horizon, among old sessions, replication slots and prepared transactions. Then a plain VACUUM is enough, whatever the hint says about single-user mode. Alert on age(datfrozenxid), which gives weeks of warning.',
    };
  },
});
