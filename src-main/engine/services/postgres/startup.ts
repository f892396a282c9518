import type { Bytes } from '../../text/bytes.ts';
import { filesOf } from '../service.ts';
import { adoptDirectory } from './replication/copies.ts';
import { restoreSlots } from './replication/slots.ts';
import { chooseRole } from './replication/standby.ts';
import { clusterOf, type Postgres } from './state.ts';
import { extendWal, hasSegment, segmentsNeeded } from './wal.ts';

const CHECKPOINT_RECORD_BYTES = 120;
/** The group may read the data directory, and that is all. */
const FORBIDDEN_MODE = 0o027;

/** Opens the data directory, as the startup process does. Says why the server cannot run on it, if it cannot. */
export function openDataDirectory(self: Postgres): Bytes | undefined {
  const { dataDirectory } = self.daemon.config;
  if ((filesOf(self).peek(dataDirectory)?.mode ?? 0) & FORBIDDEN_MODE)
    return `FATAL:  data directory "${dataDirectory}" has invalid permissions\nDETAIL:  Permissions should be u=rwx (0700) or u=rwx,g=rx (0750).`;
  if (!adoptDirectory(self)) return 'FATAL:  a data directory that pg_basebackup did not bring here is not simulated';
  if (!segmentsNeeded(clusterOf(self).wal).every((segment) => hasSegment(self, segment)))
    return 'LOG:  invalid primary checkpoint record\nPANIC:  could not locate a valid checkpoint record';
  restoreSlots(self);
  chooseRole(self);
  const { wal, recovery } = clusterOf(self);
  if (!recovery) wal.lsn += CHECKPOINT_RECORD_BYTES;
  const failure = extendWal(self);
  return failure && `FATAL:  ${failure}`;
}
