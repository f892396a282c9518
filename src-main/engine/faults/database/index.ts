import type { FaultKind } from '../fault.ts';
import { cacheFull } from './cache-full.ts';
import { grantRevoked } from './grant-revoked.ts';
import { hollowBackup } from './hollow-backup.ts';
import { idOverflow } from './id-overflow.ts';
import { migrationQueue } from './migration-queue.ts';
import { missingIndex } from './missing-index.ts';
import { poolLeak } from './pool-leak.ts';
import { replicaRebuild } from './replica-rebuild.ts';
import { replicaStalled } from './replica-stalled.ts';
import { secretRotated } from './secret-rotated.ts';
import { walSlot } from './wal-slot.ts';
import { xidWraparound } from './xid-wraparound.ts';

export const DATABASE_FAULTS: readonly FaultKind[] = [
  cacheFull,
  grantRevoked,
  hollowBackup,
  idOverflow,
  migrationQueue,
  missingIndex,
  poolLeak,
  replicaRebuild,
  replicaStalled,
  secretRotated,
  walSlot,
  xidWraparound,
];
