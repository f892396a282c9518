import { SEGMENT_BYTES, type Slot } from '../cluster.ts';
import { settingOf } from '../parameters.ts';
import { holderOf } from '../replication/slots.ts';
import type { Session } from '../state.ts';
import { megabytesOf } from '../wal.ts';
import type { Backend } from './backend.ts';
import { type Fields, view } from './view.ts';

const ASYNCHRONOUS = { sync_priority: 0, sync_state: 'async' };

const places = (received?: number, replayed?: number): Fields => ({
  sent_lsn: received,
  write_lsn: received,
  flush_lsn: received,
  replay_lsn: replayed,
});

/** A member that Patroni looks after has no session of its own. */
function managedStandby({ cluster: { standby }, server }: Backend): Fields[] {
  if (!standby || standby.heardAt < server.world.tickedAt) return [];
  const client = { usename: 'replicator', application_name: standby.name, client_addr: standby.address };
  const mode = { state: 'streaming', ...ASYNCHRONOUS, reply_time: standby.heardAt };
  return [{ ...client, ...mode, ...places(standby.sentBytes, standby.sentBytes) }];
}

function senderOf({ server, cluster }: Backend, session: Session): Fields[] {
  const { pid, user, client, startedAt, sender } = session;
  if (!sender) return [];
  const { receivedLsn, replayLsn, replayLagMs, at } = sender.progress ?? {};
  const who = { pid, usesysid: cluster.roles.get(user)?.oid, usename: user, backend_start: startedAt };
  const from = { client_addr: client.address || null, client_port: client.port };
  const application = settingOf(server, session, 'application_name');
  const progress = { ...places(receivedLsn, replayLsn), replay_lag: replayLagMs, reply_time: at };
  return [{ ...who, ...from, application_name: application, state: sender.state, ...progress, ...ASYNCHRONOUS }];
}

export const replication = view(
  `pid:int usesysid:int usename application_name client_addr client_hostname client_port:int backend_start:time
   backend_xmin:int state sent_lsn:lsn write_lsn:lsn flush_lsn:lsn replay_lsn:lsn write_lag:span flush_lag:span
   replay_lag:span sync_priority:int sync_state reply_time:time`,
  (backend) => [
    ...managedStandby(backend),
    ...backend.server.daemon.state.sessions.flatMap((session) => senderOf(backend, session)),
  ],
);

function retentionOf({ server, cluster }: Backend, { restartLsn, isLost }: Slot): Fields {
  if (restartLsn === null) return { wal_status: isLost ? 'lost' : null };
  const kept = cluster.wal.lsn - restartLsn;
  const most = megabytesOf(server, 'max_slot_wal_keep_size');
  const safe = most < 0 ? null : most + SEGMENT_BYTES - kept;
  const status = kept > megabytesOf(server, 'max_wal_size') ? 'extended' : 'reserved';
  return {
    restart_lsn: restartLsn,
    wal_status: safe !== null && safe < 0 ? 'unreserved' : status,
    safe_wal_size: safe,
  };
}

export const replicationSlots = view(
  `slot_name plugin slot_type datoid:int database temporary:bool active:bool active_pid:int xmin:int catalog_xmin:int
   restart_lsn:lsn confirmed_flush_lsn:lsn wal_status safe_wal_size:int two_phase:bool`,
  (backend) =>
    [...backend.cluster.slots].map(([name, slot]) => {
      const pid = holderOf(backend.server, name)?.pid;
      const kind = { slot_type: 'physical', temporary: false, two_phase: false };
      return { slot_name: name, ...kind, active: pid !== undefined, active_pid: pid, ...retentionOf(backend, slot) };
    }),
);

export const walReceiver = view(
  `pid:int status written_lsn:lsn flushed_lsn:lsn received_tli:int last_msg_send_time:time last_msg_receipt_time:time
   latest_end_lsn:lsn latest_end_time:time slot_name sender_host sender_port:int conninfo`,
  ({ server, cluster: { wal } }) => {
    const { receiver } = server.daemon.state;
    if (!receiver) return [];
    const at = server.world.tickedAt;
    return [
      {
        pid: receiver.pid,
        status: 'streaming',
        written_lsn: wal.lsn,
        flushed_lsn: wal.lsn,
        received_tli: wal.timeline,
        last_msg_send_time: at,
        last_msg_receipt_time: at,
        latest_end_lsn: wal.lsn,
        latest_end_time: at,
        slot_name: settingOf(server, undefined, 'primary_slot_name') || null,
        sender_host: receiver.host,
        sender_port: server.daemon.config.port,
        conninfo: settingOf(server, undefined, 'primary_conninfo').replace(/password=\S+/, 'password=********'),
      },
    ];
  },
);
