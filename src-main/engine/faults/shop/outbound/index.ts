import type { FaultKind } from '../../fault.ts';

export const OUTBOUND_FAULTS: readonly FaultKind[] = [];
