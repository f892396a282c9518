import { NotSimulated } from '../../../errors.ts';
import { sqlFunction } from '../../../sql/functions.ts';
import { SqlError, type SqlFunction, type SqlType, type Value } from '../../../sql/model.ts';
import { lsnText } from '../../../sql/values.ts';
import { SEGMENT_BYTES, segmentOf } from '../cluster.ts';
import { logServer } from '../log.ts';
import { createSlot, dropSlot, freeSlot } from '../replication/slots.ts';
import { promote } from '../replication/standby.ts';
import { segmentName } from '../wal.ts';
import type { Backend } from './backend.ts';

type Maker = (backend: Backend) => SqlFunction;

function needLog({ cluster }: Backend): void {
  if (!cluster.wal.isOnDisk) throw new NotSimulated("this function, on a server whose replication is Patroni's,");
}

function on(role: 'primary' | 'standby' | 'either', type: SqlType, act: (backend: Backend) => Value): Maker {
  return (backend) =>
    sqlFunction([], type, () => {
      needLog(backend);
      const { recovery } = backend.cluster;
      if (role === 'primary' && recovery)
        throw new SqlError('recovery is in progress', {
          hint: 'WAL control functions cannot be executed during recovery.',
        });
      if (role === 'standby' && !recovery)
        throw new SqlError('recovery is not in progress', {
          hint: 'Recovery control functions can only be executed during recovery.',
        });
      return act(backend);
    });
}

function pausing(isPaused: boolean): Maker {
  return on('standby', 'text', (backend) => {
    const { server, caller } = backend;
    backend.needSuperuser(`permission denied for function pg_wal_replay_${isPaused ? 'pause' : 'resume'}`);
    if (isPaused && !server.daemon.state.isReplayPaused)
      logServer(server, 'LOG:  recovery has paused\nHINT:  Execute pg_wal_replay_resume() to continue.');
    server.daemon.state.isReplayPaused = isPaused;
    caller.changed('setting', isPaused ? 'paused replay on' : 'resumed replay on', server.host.name);
    return '';
  });
}

function needSlotRights(backend: Backend): void {
  needLog(backend);
  if (!backend.cluster.roles.get(backend.session.user)?.replication)
    backend.needSuperuser('must be superuser or replication role to use replication slots');
}

const currentLsn = on('primary', 'pg_lsn', ({ cluster }) => cluster.wal.lsn);

export const REPLICATION_FUNCTIONS: Readonly<Record<string, Maker>> = {
  pg_current_wal_lsn: currentLsn,
  pg_current_wal_flush_lsn: currentLsn,
  pg_current_wal_insert_lsn: currentLsn,
  pg_last_wal_receive_lsn: on('either', 'pg_lsn', ({ cluster }) => (cluster.recovery ? cluster.wal.lsn : null)),
  pg_last_wal_replay_lsn: on('either', 'pg_lsn', ({ cluster }) => cluster.recovery?.replayLsn ?? null),
  pg_wal_lsn_diff: () => sqlFunction(['pg_lsn', 'pg_lsn'], 'numeric', (later, earlier) => later - earlier),
  pg_walfile_name: () => sqlFunction(['pg_lsn'], 'text', (lsn) => segmentName(segmentOf(lsn))),
  pg_switch_wal: on('primary', 'pg_lsn', (backend) => {
    backend.needSuperuser('permission denied for function pg_switch_wal');
    const { wal } = backend.cluster;
    const { lsn } = wal;
    wal.lsn = Math.ceil(lsn / SEGMENT_BYTES) * SEGMENT_BYTES;
    return lsn;
  }),
  pg_is_wal_replay_paused: on('standby', 'boolean', ({ server }) => server.daemon.state.isReplayPaused),
  pg_get_wal_replay_pause_state: on('standby', 'text', ({ server }) =>
    server.daemon.state.isReplayPaused ? 'paused' : 'not paused',
  ),
  pg_wal_replay_pause: pausing(true),
  pg_wal_replay_resume: pausing(false),
  pg_promote: on('standby', 'boolean', (backend) => {
    backend.needSuperuser('permission denied for function pg_promote');
    backend.caller.changed('setting', 'promoted', backend.server.host.name);
    promote(backend.server);
    return true;
  }),
  pg_create_physical_replication_slot: (backend) =>
    sqlFunction(
      ['text', 'boolean'],
      'text',
      (name, keepsFromNow) => {
        needSlotRights(backend);
        const { restartLsn } = createSlot(backend.server, name, keepsFromNow ?? false);
        backend.caller.changed('setting', 'created the replication slot', name);
        return `(${name},${restartLsn === null ? '' : lsnText(restartLsn)})`;
      },
      1,
    ),
  pg_drop_replication_slot: (backend) =>
    sqlFunction(['text'], 'text', (name) => {
      needSlotRights(backend);
      dropSlot(backend.server, name);
      backend.caller.changed('setting', 'dropped the replication slot', name);
      return '';
    }),
  pg_replication_slot_advance: (backend) =>
    sqlFunction(['text', 'pg_lsn'], 'text', (name, lsn) => {
      needSlotRights(backend);
      const slot = freeSlot(backend.server, name);
      if (slot.restartLsn === null) throw new SqlError(`replication slot "${name}" cannot be advanced`);
      slot.restartLsn = Math.max(slot.restartLsn, Math.min(lsn, backend.cluster.wal.lsn));
      backend.caller.changed('setting', 'advanced the replication slot', name);
      return `(${name},${lsnText(slot.restartLsn)})`;
    }),
};
