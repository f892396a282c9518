import type { FaultKind } from '../fault.ts';
import { cpuQuota } from './cpu-quota.ts';
import { cronOverlap } from './cron-overlap.ts';
import { fdLimit } from './fd-limit.ts';
import { memoryLeak } from './memory-leak.ts';
import { oomNeighbour } from './oom-neighbour.ts';
import { runawayJob } from './runaway-job.ts';
import { zombiePids } from './zombie-pids.ts';

export const HOST_FAULTS: readonly FaultKind[] = [
  cpuQuota,
  cronOverlap,
  fdLimit,
  memoryLeak,
  oomNeighbour,
  runawayJob,
  zombiePids,
];
