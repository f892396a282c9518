import type { FaultKind } from '../fault.ts';
import { certExpired } from './cert-expired.ts';
import { chainMissing } from './chain-missing.ts';

export const NETWORK_FAULTS: readonly FaultKind[] = [certExpired, chainMissing];
