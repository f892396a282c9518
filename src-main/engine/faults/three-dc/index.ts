import type { FaultKind } from '../fault.ts';
import { fibreCut } from './fibre-cut.ts';
import { replicationStorm } from './replication-storm.ts';
import { retryPileup } from './retry-pileup.ts';
import { splitBrain } from './split-brain.ts';

export const THREE_DC_FAULTS: readonly FaultKind[] = [fibreCut, replicationStorm, retryPileup, splitBrain];
