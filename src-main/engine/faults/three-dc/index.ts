import type { FaultKind } from '../fault.ts';
import { farFailover } from './far-failover.ts';
import { fibreCut } from './fibre-cut.ts';
import { replicationStorm } from './replication-storm.ts';
import { retryPileup } from './retry-pileup.ts';
import { splitBrain } from './split-brain.ts';

export const THREE_DC_FAULTS: readonly FaultKind[] = [farFailover, fibreCut, replicationStorm, retryPileup, splitBrain];
