import { childrenOf } from '../../../world/processes.ts';
import { awaitedLock } from '../locks.ts';
import { settingOf } from '../parameters.ts';
import { HELPERS } from '../postgres.ts';
import { stateOf } from '../sessions.ts';
import type { Session } from '../state.ts';
import type { Backend } from './backend.ts';
import { type Fields, view } from './view.ts';

const HELPER_EVENTS = [
  'CheckpointerMain',
  'BgWriterHibernate',
  'WalWriterMain',
  'AutoVacuumMain',
  'LogicalLauncherMain',
];
const HIDDEN = '<insufficient privilege>';

function waitOf(session: Session): string[] {
  if (!session.active) return ['Client', 'ClientRead'];
  if (session.waitsForRowOf !== null) return ['Lock', 'transactionid'];
  if (awaitedLock(session)) return ['Lock', 'relation'];
  return session.sleeping ? ['Timeout', 'PgSleep'] : [];
}

function activityOf(backend: Backend, session: Session): Fields {
  const { pid, user, database, client } = session;
  const { databases, roles } = backend.cluster;
  const identity = {
    datid: databases.get(database)?.oid,
    datname: database,
    pid,
    usesysid: roles.get(user)?.oid,
    usename: user,
    application_name: settingOf(backend.server, session, 'application_name'),
  };
  if (!backend.isSuperuser && user !== backend.session.user) return { ...identity, query: HIDDEN };
  const [type, event] = waitOf(session);
  return {
    ...identity,
    client_addr: client.address || null,
    client_port: client.port,
    backend_start: session.startedAt,
    xact_start: session.transaction?.startedAt,
    query_start: session.queryAt,
    state_change: session.changedAt,
    wait_event_type: type,
    wait_event: event,
    state: stateOf(session),
    query: session.query,
    backend_type: 'client backend',
  };
}

function helpersOf({ server, isSuperuser }: Backend): Fields[] {
  return childrenOf(server.host, server.process.pid).flatMap(({ pid, title, startedAt }): Fields[] => {
    const index = HELPERS.findIndex((helper) => title.endsWith(`: ${helper}`));
    if (index < 0) return [];
    const details = {
      backend_start: startedAt,
      wait_event_type: 'Activity',
      wait_event: HELPER_EVENTS[index],
      query: '',
      backend_type: HELPERS[index],
    };
    return [{ pid, application_name: '', ...(isSuperuser ? details : { query: HIDDEN }) }];
  });
}

export const activity = view(
  `datid:int datname pid:int leader_pid:int usesysid:int usename application_name client_addr client_hostname
   client_port:int backend_start:time xact_start:time query_start:time state_change:time wait_event_type wait_event state
   backend_xid:int backend_xmin:int query_id:int query backend_type`,
  (backend) => [
    ...helpersOf(backend),
    ...backend.server.daemon.state.sessions.map((session) => activityOf(backend, session)),
  ],
);

/** A writing transaction goes by the number of its backend. */
function locksOf({ cluster }: Backend, session: Session): Fields[] {
  const { pid, transaction, waitsForRowOf } = session;
  const database = cluster.databases.get(session.database)?.oid;
  const common = { pid, virtualtransaction: `${pid}/1`, fastpath: false };
  const onTransaction = { ...common, locktype: 'transactionid' };
  return [
    ...session.locks.map(({ relation, mode, granted, at }) => ({
      ...common,
      locktype: 'relation',
      database,
      relation,
      mode: `${mode}Lock`,
      granted,
      waitstart: granted ? null : at,
    })),
    ...(transaction?.pending.size
      ? [{ ...onTransaction, transactionid: pid, mode: 'ExclusiveLock', granted: true }]
      : []),
    ...(waitsForRowOf === null
      ? []
      : [
          {
            ...onTransaction,
            transactionid: waitsForRowOf,
            mode: 'ShareLock',
            granted: false,
            waitstart: session.queryAt,
          },
        ]),
  ];
}

export const locks = view(
  `locktype database:int relation:int page:int tuple:int virtualxid transactionid:int classid:int objid:int objsubid:int
   virtualtransaction pid:int mode granted:bool fastpath:bool waitstart:time`,
  (backend) => backend.server.daemon.state.sessions.flatMap((session) => locksOf(backend, session)),
);

/** A place in the write-ahead log. */
const lsn = (bytes: number): string =>
  `${Math.floor(bytes / 0x1_0000_0000).toString(16)}/${(bytes % 0x1_0000_0000).toString(16)}`.toUpperCase();

function standbysOf({ cluster: { standby }, server }: Backend): Fields[] {
  if (!standby || standby.heardAt < server.world.tickedAt) return [];
  const places = ['sent', 'write', 'flush', 'replay'].map((stage) => [`${stage}_lsn`, lsn(standby.sentBytes)]);
  const client = { usename: 'replicator', application_name: standby.name, client_addr: standby.address };
  const mode = { state: 'streaming', sync_priority: 0, sync_state: 'async', reply_time: standby.heardAt };
  return [{ ...client, ...mode, ...Object.fromEntries(places) }];
}

export const replication = view(
  `pid:int usesysid:int usename application_name client_addr client_hostname client_port:int backend_start:time
   backend_xmin:int state sent_lsn write_lsn flush_lsn replay_lsn write_lag:span flush_lag:span replay_lag:span
   sync_priority:int sync_state reply_time:time`,
  standbysOf,
);

export const replicationSlots = view(
  `slot_name plugin slot_type datoid:int database temporary:bool active:bool active_pid:int xmin:int catalog_xmin:int
   restart_lsn confirmed_flush_lsn wal_status safe_wal_size:int two_phase:bool`,
  () => [],
);
