import type { FaultKind } from '../../fault.ts';
import { jobBacklog, queueOverflow } from './backlog.ts';
import { cacheExpiry, cacheInvalidation } from './cold-cache.ts';
import { dbLock } from './db-lock.ts';
import { dbPoolExhaustion } from './db-pool.ts';
import { latencyInjection } from './latency-injection.ts';
import { poisonMessage } from './poison-message.ts';
import { processCrash } from './process-crash.ts';
import { queuePause } from './queue-pause.ts';
import { retryStorm } from './retry-storm.ts';

export const ORDER_FAULTS: readonly FaultKind[] = [
  cacheExpiry,
  cacheInvalidation,
  dbLock,
  dbPoolExhaustion,
  jobBacklog,
  latencyInjection,
  poisonMessage,
  processCrash,
  queueOverflow,
  queuePause,
  retryStorm,
];
