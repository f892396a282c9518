import { childrenOf } from '../../../world/processes.ts';
import { awaitedLock } from '../locks.ts';
import { settingOf } from '../parameters.ts';
import { HELPERS } from '../postgres.ts';
import { isScanning } from '../scans.ts';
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
  if (session.sender?.state === 'backup') return ['Client', 'ClientWrite'];
  if (session.sender) return ['Activity', 'WalSenderMain'];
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
    datname: database || null,
    pid,
    usesysid: roles.get(user)?.oid,
    usename: user,
    application_name: settingOf(backend.server, session, 'application_name'),
  };
  if (!backend.isSuperuser && user !== backend.session.user) return { ...identity, query: HIDDEN };
  const scans = !session.transaction && isScanning(backend.server, session);
  const [type, event] = scans ? [] : waitOf(session);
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
    state: scans ? 'active' : stateOf(session),
    query: session.query,
    backend_type: session.sender ? 'walsender' : 'client backend',
  };
}

/** The process that replays the log on a standby. It is the postmaster's own work here. */
function replayerOf({ server, cluster }: Backend): Fields[] {
  if (!cluster.recovery) return [];
  const { isReplayPaused, conflictSince } = server.daemon.state;
  const conflict = conflictSince === null ? ['Activity', 'RecoveryWalStream'] : ['IPC', 'RecoveryConflictSnapshot'];
  const [type, event] = isReplayPaused ? ['IPC', 'RecoveryPause'] : conflict;
  const { pid, startedAt } = server.process;
  return [
    { pid, backend_start: startedAt, wait_event_type: type, wait_event: event, query: '', backend_type: 'startup' },
  ];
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
    ...replayerOf(backend),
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
