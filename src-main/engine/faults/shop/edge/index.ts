import type { FaultKind } from '../../fault.ts';
import { dnsResolutionFailure, staleEntries } from './dns.ts';
import { circuitBreakerStuck, rateLimitZero } from './gateway.ts';
import { allBackendsRemoved, sessionCorruption } from './loadbalancer.ts';

export const EDGE_FAULTS: readonly FaultKind[] = [
  allBackendsRemoved,
  circuitBreakerStuck,
  dnsResolutionFailure,
  rateLimitZero,
  sessionCorruption,
  staleEntries,
];
