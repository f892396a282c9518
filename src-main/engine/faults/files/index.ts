import type { FaultKind } from '../fault.ts';
import { lostExecuteBit } from './lost-execute-bit.ts';
import { missingScript } from './missing-script.ts';
import { wrongOwner } from './wrong-owner.ts';

export const FILE_FAULTS: readonly FaultKind[] = [lostExecuteBit, missingScript, wrongOwner];
