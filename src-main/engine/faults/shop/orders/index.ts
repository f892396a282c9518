import type { FaultKind } from '../../fault.ts';
import { jobBacklog, queueOverflow } from './backlog.ts';
import { cacheExpiry, cacheInvalidation } from './cold-cache.ts';
import { dbLock } from './db-lock.ts';
import { processCrash } from './process-crash.ts';
import { retryStorm } from './retry-storm.ts';

export const ORDER_FAULTS: readonly FaultKind[] = [
  cacheExpiry,
  cacheInvalidation,
  dbLock,
  jobBacklog,
  processCrash,
  queueOverflow,
  retryStorm,
];
