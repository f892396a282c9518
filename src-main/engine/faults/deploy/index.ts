import type { FaultKind } from '../fault.ts';
import { badFlag } from './bad-flag.ts';
import { badRelease } from './bad-release.ts';
import { mixedVersions } from './mixed-versions.ts';

export const DEPLOY_FAULTS: readonly FaultKind[] = [badFlag, badRelease, mixedVersions];
