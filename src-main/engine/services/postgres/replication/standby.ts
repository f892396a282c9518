import { lsnText } from '../../../sql/values.ts';
import { MIB } from '../../../text/sizes.ts';
import { MINUTE, SECOND } from '../../../text/time.ts';
import { attempt } from '../../../world/errno.ts';
import { filesOf } from '../../service.ts';
import { type Cluster, SEGMENT_BYTES } from '../cluster.ts';
import { logServer } from '../log.ts';
import { settingOf } from '../parameters.ts';
import { closeSession } from '../sessions.ts';
import { clusterIn, clusterOf, type Postgres, type Session } from '../state.ts';
import { mirror, rowsIn } from './copies.ts';
import { receive, stopReceiving } from './receiver.ts';

export const STANDBY_SIGNAL = 'standby.signal';
const REPLAY_BYTES_PER_SECOND = 24 * MIB;
/** After this long, the primary has cleaned away some row that a transaction here can still see. */
const SNAPSHOT_LIFE_MS = MINUTE;
const TOLERATED_LAG_MS = MINUTE;
const CONFLICT =
  'FATAL:  terminating connection due to conflict with recovery\nDETAIL:  User query might have needed to see row versions that must be removed.';

const signalOf = ({ daemon }: Postgres): string => `${daemon.config.dataDirectory}/${STANDBY_SIGNAL}`;

function sourceOf(self: Postgres): Cluster | undefined {
  const host = self.world.hosts.get(clusterOf(self).recovery?.source ?? '');
  return host && clusterIn(host, self.daemon.config.dataDirectory);
}

/** How old the data is that a server answers from. A promoted standby falls further behind its source for ever. */
export function lagMs(self: Postgres): number {
  const { recovery, fork, replayedAt } = clusterOf(self);
  return (recovery || fork) && replayedAt !== null ? self.world.now - replayedAt : 0;
}

export const isFollowing = (self: Postgres): boolean =>
  self.daemon.state.receiver !== null && lagMs(self) <= TOLERATED_LAG_MS;

export const standbyProblem = (self: Postgres): string | undefined =>
  clusterOf(self).recovery && lagMs(self) > TOLERATED_LAG_MS ? 'it is over a minute behind the primary' : undefined;

function leaveRecovery(self: Postgres): void {
  const cluster = clusterOf(self);
  const { wal, recovery } = cluster;
  const fork = { lsn: wal.lsn, source: recovery?.source ?? null, rows: rowsIn(cluster) };
  Object.assign(cluster, { fork, recovery: null, isInRecovery: false });
  logServer(self, `LOG:  redo done at ${lsnText(wal.lsn)}\nLOG:  selected new timeline ID: ${++wal.timeline}`);
}

/** One file decides whether a server starts as a standby. */
export function chooseRole(self: Postgres): void {
  const cluster = clusterOf(self);
  if (!cluster.wal.isOnDisk) return;
  if (filesOf(self).peek(signalOf(self))) {
    cluster.recovery ??= { replayLsn: cluster.wal.lsn, source: null };
    cluster.replayedAt ??= self.world.now;
    cluster.isInRecovery = true;
    logServer(self, `LOG:  entering standby mode\nLOG:  redo starts at ${lsnText(cluster.wal.redoLsn)}`);
  } else if (cluster.recovery) leaveRecovery(self);
}

/** All that has been received is replayed first. */
export function promote(self: Postgres): void {
  const [cluster, source] = [clusterOf(self), sourceOf(self)];
  logServer(self, 'LOG:  received promote request');
  if (source && source.wal.lsn - cluster.wal.lsn < SEGMENT_BYTES && self.daemon.state.receiver) {
    mirror(cluster, source);
    cluster.replayedAt = self.world.now;
  }
  if (self.daemon.state.receiver) stopReceiving(self, 'terminating walreceiver process due to administrator command');
  attempt(() => filesOf(self).unlink(signalOf(self)));
  Object.assign(self.daemon.state, { isReplayPaused: false, conflictSince: null });
  leaveRecovery(self);
  logServer(self, 'LOG:  archive recovery complete\nLOG:  database system is ready to accept connections');
}

/** Replay waits for old transactions for `max_standby_streaming_delay`, and then ends them. */
function waitsForQueries(self: Postgres): boolean {
  const { world, daemon } = self;
  const { state } = daemon;
  const isOld = ({ transaction, locks }: Session): boolean =>
    transaction !== null && locks.length > 0 && world.now - transaction.startedAt > SNAPSHOT_LIFE_MS;
  const old = state.sessions.filter(isOld);
  // Feedback keeps the primary from cleaning up. It does nothing for a record that is already on its way.
  const isClear =
    old.length === 0 || (state.conflictSince === null && settingOf(self, undefined, 'hot_standby_feedback') === 'on');
  state.conflictSince = isClear ? null : (state.conflictSince ?? world.now);
  if (state.conflictSince === null) return false;
  const patienceMs = Number(settingOf(self, undefined, 'max_standby_streaming_delay'));
  if (patienceMs < 0 || world.now - state.conflictSince < patienceMs) return true;
  for (const session of old) closeSession(self, session, CONFLICT);
  return false;
}

/** A standby's tick. Its tables change only when it has caught up, so one that is behind shows them as they last were. */
export function follow(self: Postgres, seconds: number): void {
  const { now } = self.world;
  const session = receive(self, seconds);
  const cluster = clusterOf(self);
  const { recovery, wal } = cluster;
  if (!recovery) return;
  if (!self.daemon.state.isReplayPaused && !waitsForQueries(self)) {
    const source = sourceOf(self);
    recovery.replayLsn = Math.min(wal.lsn, recovery.replayLsn + Math.floor(REPLAY_BYTES_PER_SECOND * seconds));
    if (session && recovery.replayLsn === source?.wal.lsn) {
      mirror(cluster, source);
      cluster.replayedAt = now;
    }
  }
  if (session?.sender)
    session.sender.progress = {
      receivedLsn: wal.lsn,
      replayLsn: recovery.replayLsn,
      replayLagMs: lagMs(self),
      at: now,
    };
}

export const lagSeconds = (self: Postgres): number => Math.round(lagMs(self) / SECOND);
