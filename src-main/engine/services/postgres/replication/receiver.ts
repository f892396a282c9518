import { SqlError } from '../../../sql/model.ts';
import { lsnText } from '../../../sql/values.ts';
import type { Bytes } from '../../../text/bytes.ts';
import { MIB } from '../../../text/sizes.ts';
import { connect } from '../../../world/network/connect.ts';
import { addProcess, endProcess } from '../../../world/processes.ts';
import { instanceOf } from '../../service.ts';
import { admit, clientPort } from '../admission.ts';
import { SEGMENT_BYTES, segmentOf } from '../cluster.ts';
import { logServer } from '../log.ts';
import { settingOf } from '../parameters.ts';
import { closeSession, startSending, titleFor } from '../sessions.ts';
import {
  clusterOf,
  type Postgres,
  type PostgresConfig,
  type PostgresState,
  PROGRAM,
  REPLICATION,
  type Session,
} from '../state.ts';
import { hasSegment, segmentName } from '../wal.ts';
import { freeSlot } from './slots.ts';

/** What a standby can take in and write to its disk, of the log or of a base backup. */
export const STREAM_BYTES_PER_SECOND = 12 * MIB;

type Stream = { primary: Postgres; session: Session };

/** The pairs of a libpq connection string. */
export function connectionPairs(text: Bytes): Map<string, Bytes | undefined> {
  const found = text.matchAll(/(?<![^ ])([^ =]+) ?= ?(?:'([^']*)'|([^ ]*))/g);
  return new Map(Array.from(found, ([, key = '', quoted, bare]) => [key, quoted ?? bare]));
}

const settingsOf = (self: Postgres): Bytes =>
  `${settingOf(self, undefined, 'primary_conninfo')}\n${settingOf(self, undefined, 'primary_slot_name')}`;

/** Ends the receiver. The primary notices by itself that its client has gone. */
export function stopReceiving(self: Postgres, why: Bytes): void {
  const { world, host, daemon } = self;
  const process = host.processes.get(daemon.state.receiver?.pid ?? 0);
  if (process) endProcess(host, process, { status: 1 });
  daemon.state.receiver = null;
  daemon.state.reconnectsAt = world.now + Number(settingOf(self, undefined, 'wal_retrieve_retry_interval'));
  logServer(self, `FATAL:  ${why}`);
}

function reachPrimary(self: Postgres): { primary: Postgres; source: string } | Bytes {
  const pairs = connectionPairs(settingOf(self, undefined, 'primary_conninfo'));
  const far = connect(self.world, self.host, pairs.get('host') ?? 'localhost', Number(pairs.get('port') ?? 5432));
  if (typeof far === 'string') return far === 'refused' ? 'Connection refused' : 'Connection timed out';
  const primary = instanceOf<PostgresConfig, PostgresState>({ program: PROGRAM }, { world: self.world, ...far });
  return primary && !primary.process.stopped ? { primary, source: far.source } : 'timeout expired';
}

/** Why this standby's history cannot be carried on from the primary's, if it cannot. */
function divergence(self: Postgres, primary: Postgres): Bytes | undefined {
  const [{ wal }, theirs] = [clusterOf(self), clusterOf(primary)];
  if (theirs.wal.timeline < wal.timeline)
    return `highest timeline ${theirs.wal.timeline} of the primary is behind recovery timeline ${wal.timeline}`;
  if (theirs.wal.timeline > wal.timeline && wal.lsn > (theirs.fork?.lsn ?? 0))
    return `new timeline ${theirs.wal.timeline} forked off current database system timeline ${wal.timeline} before current recovery point ${lsnText(wal.lsn)}`;
  if (wal.lsn <= theirs.wal.lsn) return undefined;
  return `could not receive data from WAL stream: ERROR:  requested starting point ${lsnText(wal.lsn)} is ahead of the WAL flush position of this server ${lsnText(theirs.wal.lsn)}`;
}

function slotRefusal(primary: Postgres, slot: Bytes): Bytes | undefined {
  try {
    if (slot !== '') freeSlot(primary, slot);
    return undefined;
  } catch (error) {
    if (!(error instanceof SqlError)) throw error;
    return `could not start WAL streaming: ERROR:  ${error.message}`;
  }
}

function openStream(self: Postgres): Stream | Bytes {
  const { world, host, process, daemon } = self;
  const pairs = connectionPairs(settingOf(self, undefined, 'primary_conninfo'));
  const failed = (why: Bytes): Bytes =>
    `could not connect to the primary server: connection to server at "${pairs.get('host')}", port ${pairs.get('port') ?? 5432} failed: ${why}`;
  const reached = reachPrimary(self);
  if (typeof reached === 'string') return failed(reached);
  const { primary, source } = reached;
  const clusterName = settingOf(self, undefined, 'cluster_name');
  const session = admit(primary, {
    user: pairs.get('user') ?? 'postgres',
    password: pairs.get('password'),
    database: REPLICATION,
    application: pairs.get('application_name') ?? clusterName,
    client: { host: host.name, pid: process.pid, address: source, port: clientPort(primary) },
  });
  if (typeof session === 'string') return failed(`FATAL:  ${session}`);
  const slot = settingOf(self, undefined, 'primary_slot_name');
  const refusal = divergence(self, primary) ?? slotRefusal(primary, slot);
  if (refusal) {
    closeSession(primary, session);
    return refusal;
  }
  const cluster = clusterOf(self);
  const { timeline } = clusterOf(primary).wal;
  const from = lsnText(segmentOf(cluster.wal.lsn) * SEGMENT_BYTES);
  Object.assign(cluster, { wal: { ...cluster.wal, timeline }, fork: null });
  if (cluster.recovery) cluster.recovery.source = primary.host.name;
  const command = `START_REPLICATION ${slot && `SLOT "${slot}" `}${from} TIMELINE ${timeline}`;
  startSending(primary, session, { state: 'catchup', slot }, command);
  const title = titleFor(clusterName, 'walreceiver streaming');
  const { pid } = addProcess(world, host, process, { role: 'worker', name: 'postgres', title });
  session.client.pid = pid;
  daemon.state.receiver = { pid, senderPid: session.pid, host: primary.host.name, settings: settingsOf(self) };
  logServer(self, `LOG:  started streaming WAL from primary at ${from} on timeline ${timeline}`);
  return { primary, session };
}

function currentStream(self: Postgres): Stream | Bytes | undefined {
  const { receiver, reconnectsAt } = self.daemon.state;
  if (!receiver) {
    const isWanted = self.world.now >= reconnectsAt && settingOf(self, undefined, 'primary_conninfo') !== '';
    return isWanted ? openStream(self) : undefined;
  }
  if (receiver.settings !== settingsOf(self) || !self.host.processes.has(receiver.pid))
    return 'terminating walreceiver process due to administrator command';
  const reached = reachPrimary(self);
  const primary =
    typeof reached === 'string' || reached.primary.host.name !== receiver.host ? undefined : reached.primary;
  const session = primary?.daemon.state.sessions.find(({ pid }) => pid === receiver.senderPid);
  return primary && session
    ? { primary, session }
    : 'could not receive data from WAL stream: server closed the connection unexpectedly';
}

function transfer(self: Postgres, { primary, session }: Stream, seconds: number): Bytes | undefined {
  const [{ wal }, theirs] = [clusterOf(self), clusterOf(primary)];
  const reached = Math.min(theirs.wal.lsn, wal.lsn + Math.floor(STREAM_BYTES_PER_SECOND * seconds));
  for (
    let segment = segmentOf(wal.lsn);
    segment < Math.min(segmentOf(reached) + 1, segmentOf(theirs.wal.lsn));
    segment++
  ) {
    if (hasSegment(primary, segment)) continue;
    const error = `ERROR:  requested WAL segment ${segmentName(segment)} has already been removed`;
    closeSession(primary, session, error);
    return `could not receive data from WAL stream: ${error}`;
  }
  wal.lsn = reached;
  const slot = theirs.slots.get(session.sender?.slot ?? '');
  if (slot) Object.assign(slot, { restartLsn: reached, isLost: false });
  if (session.sender && reached === theirs.wal.lsn) session.sender.state = 'streaming';
  return undefined;
}

/** Takes in what the primary has logged, connecting first if need be. Gives the sender's session while there is one. */
export function receive(self: Postgres, seconds: number): Session | undefined {
  const stream = currentStream(self);
  const failure = typeof stream === 'object' ? transfer(self, stream, seconds) : stream;
  if (failure) stopReceiving(self, failure);
  return typeof stream === 'object' && !failure ? stream.session : undefined;
}
