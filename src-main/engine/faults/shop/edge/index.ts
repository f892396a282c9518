import type { FaultKind } from '../../fault.ts';

export const EDGE_FAULTS: readonly FaultKind[] = [];
