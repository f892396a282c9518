import type { FaultKind } from '../fault.ts';
import { passwordGuessing } from './password-guessing.ts';

export const SECURITY_FAULTS: readonly FaultKind[] = [passwordGuessing];
