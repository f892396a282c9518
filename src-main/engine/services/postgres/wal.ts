import { lsnText } from '../../sql/values.ts';
import type { Bytes } from '../../text/bytes.ts';
import { MIB } from '../../text/sizes.ts';
import { SECOND } from '../../text/time.ts';
import { hex32 } from '../../world/chance.ts';
import { attempt } from '../../world/errno.ts';
import { filler } from '../../world/files/content.ts';
import { availableBytes, mountOf } from '../../world/files/disk.ts';
import { NOISE } from '../../world/files/gzip.ts';
import { filesOf } from '../service.ts';
import { SEGMENT_BYTES, segmentOf, type Wal } from './cluster.ts';
import { logServer } from './log.ts';
import { settingOf } from './parameters.ts';
import { BY_ADMINISTRATOR, closeSession } from './sessions.ts';
import { clusterOf, type Postgres } from './state.ts';

const SEGMENTS_PER_LOG = 256;
/** Old segments that are renamed for use again, and not removed. A full disk does not stop the log while they last. */
const SPARE_SEGMENTS = 2;
const SEGMENT = Object.freeze(filler(NOISE, SEGMENT_BYTES));

export const segmentName = (segment: number): Bytes =>
  [1, Math.floor(segment / SEGMENTS_PER_LOG), segment % SEGMENTS_PER_LOG].map(hex32).join('').toUpperCase();

export const segmentPath = (dataDirectory: Bytes, segment: number): Bytes =>
  `${dataDirectory}/pg_wal/${segmentName(segment)}`;

const pathOf = ({ daemon }: Postgres, segment: number): Bytes => segmentPath(daemon.config.dataDirectory, segment);

export const hasSegment = (server: Postgres, segment: number): boolean =>
  filesOf(server).peek(pathOf(server, segment))?.size === SEGMENT_BYTES;

/** The segments without which committed transactions cannot be recovered. */
export const segmentsNeeded = ({ isOnDisk, redoLsn, lsn, newest }: Wal): number[] =>
  Array.from(
    { length: isOnDisk ? Math.min(newest, segmentOf(lsn)) - segmentOf(redoLsn) + 1 : 0 },
    (_, index) => segmentOf(redoLsn) + index,
  );

export const megabytesOf = (server: Postgres, name: string): number => Number(settingOf(server, undefined, name)) * MIB;

/** What the server may still write in its data directory. */
export function roomForData(server: Postgres): number {
  const directory = filesOf(server).peek(server.daemon.config.dataDirectory);
  return directory ? availableBytes(mountOf(server.host.disk, directory)) : Infinity;
}

/** Makes the files for what has been logged. If the disk is full, the log ends with the last one, and this says why. */
export function extendWal(server: Postgres): Bytes | undefined {
  const { wal } = clusterOf(server);
  for (; wal.isOnDisk && wal.newest < segmentOf(wal.lsn); wal.newest++) {
    const [files, path] = [filesOf(server), pathOf(server, wal.newest + 1)];
    const failure = attempt(() => files.write(path, SEGMENT, 'truncate', 0o600));
    if (failure?.code !== 'ENOSPC') continue;
    attempt(() => files.unlink(path));
    wal.lsn = (wal.newest + 1) * SEGMENT_BYTES - 1;
    return `could not write to file "pg_wal/xlogtemp.${server.host.nextPid}": ${failure.message}`;
  }
  return undefined;
}

function invalidateSlots(server: Postgres): void {
  const { wal, slots } = clusterOf(server);
  const most = megabytesOf(server, 'max_slot_wal_keep_size');
  for (const [name, slot] of most < 0 ? [] : slots) {
    if (slot.restartLsn === null || wal.lsn - slot.restartLsn <= most + SEGMENT_BYTES) continue;
    logServer(
      server,
      `LOG:  invalidating slot "${name}" because its restart_lsn ${lsnText(slot.restartLsn)} exceeds max_slot_wal_keep_size`,
    );
    Object.assign(slot, { restartLsn: null, isLost: true });
    for (const session of server.daemon.state.sessions)
      if (session.sender?.slot === name) closeSession(server, session, BY_ADMINISTRATOR);
  }
}

/** Lets go of the segments that neither recovery nor a slot nor `wal_keep_size` needs. */
function trimWal(server: Postgres): { removed: number; recycled: number } {
  const { wal, slots } = clusterOf(server);
  const files = filesOf(server);
  const pinned = [...slots.values()].map(({ restartLsn }) => restartLsn ?? Infinity);
  const firstKept = segmentOf(Math.min(wal.redoLsn, wal.lsn - megabytesOf(server, 'wal_keep_size'), ...pinned)) - 1;
  const counts = { removed: 0, recycled: 0 };
  for (; wal.isOnDisk && wal.oldest < firstKept; wal.oldest++) {
    const path = pathOf(server, wal.oldest);
    const spares = wal.newest - segmentOf(wal.lsn);
    if (spares >= 0 && spares < SPARE_SEGMENTS && !attempt(() => files.rename(path, pathOf(server, wal.newest + 1)))) {
      wal.newest++;
      counts.recycled++;
    } else if (!attempt(() => files.unlink(path))) counts.removed++;
  }
  return counts;
}

/** A checkpoint that is `immediate` is done at once. Any other is spread out, and done when the next begins. */
export function checkpoint(server: Postgres, cause: string): void {
  const { wal, recovery } = clusterOf(server);
  const reached = recovery?.replayLsn ?? wal.lsn;
  wal.redoLsn = cause.includes('immediate') ? reached : wal.nextRedoLsn;
  Object.assign(wal, { nextRedoLsn: reached, checkpointAt: server.world.now });
  const kind = recovery ? 'restartpoint' : 'checkpoint';
  logServer(server, `LOG:  ${kind} starting: ${cause}`);
  invalidateSlots(server);
  const { removed, recycled } = trimWal(server);
  logServer(server, `LOG:  ${kind} complete: 0 WAL file(s) added, ${removed} removed, ${recycled} recycled`);
}

export function checkpointIfDue(server: Postgres): void {
  const { wal, recovery } = clusterOf(server);
  const written = (recovery?.replayLsn ?? wal.lsn) - wal.nextRedoLsn;
  const seconds = Math.round((server.world.now - wal.checkpointAt) / SECOND);
  if (!wal.isOnDisk || written <= 0) return;
  if (seconds >= Number(settingOf(server, undefined, 'checkpoint_timeout'))) checkpoint(server, 'time');
  else if (written >= megabytesOf(server, 'max_wal_size') / 2) {
    if (!recovery && seconds < Number(settingOf(server, undefined, 'checkpoint_warning')))
      logServer(
        server,
        `LOG:  checkpoints are occurring too frequently (${seconds} seconds apart)\nHINT:  Consider increasing the configuration parameter "max_wal_size".`,
      );
    checkpoint(server, 'wal');
  }
}
