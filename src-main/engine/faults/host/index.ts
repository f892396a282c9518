import { deletedOpenFile } from '../disk/deleted-open-file.ts';
import { inodesFull } from '../disk/inodes-full.ts';
import { mountMissing } from '../disk/mount-missing.ts';
import { readonlyRemount } from '../disk/readonly-remount.ts';
import { wrongOwner } from '../files/wrong-owner.ts';
import { eagerWatchdog } from '../units/eager-watchdog.ts';
import { portConflict } from '../units/port-conflict.ts';
import { stalePidfile } from '../units/stale-pidfile.ts';
import { unitNotReloaded } from '../units/unit-not-reloaded.ts';
import { cpuQuota } from './cpu-quota.ts';
import { cronOverlap } from './cron-overlap.ts';
import { fdLimit } from './fd-limit.ts';
import { oomNeighbour } from './oom-neighbour.ts';
import { zombiePids } from './zombie-pids.ts';

/** Faults of a host's disks, limits and units. */
export const HOST_FAULTS = [
  deletedOpenFile,
  inodesFull,
  mountMissing,
  readonlyRemount,
  wrongOwner,
  fdLimit,
  oomNeighbour,
  cpuQuota,
  zombiePids,
  cronOverlap,
  portConflict,
  unitNotReloaded,
  stalePidfile,
  eagerWatchdog,
];
