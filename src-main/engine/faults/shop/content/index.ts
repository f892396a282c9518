import type { FaultKind } from '../../fault.ts';

export const CONTENT_FAULTS: readonly FaultKind[] = [];
