import type { FaultKind } from '../../fault.ts';
import { configLocked, configPoisoned } from './config.ts';
import { retentionFull, scrapeFailure } from './metrics.ts';
import { indexCorruption, indexLag } from './search.ts';
import { dataCorruption, diskFull } from './storage.ts';

export const CONTENT_FAULTS: readonly FaultKind[] = [
  configLocked,
  configPoisoned,
  dataCorruption,
  diskFull,
  indexCorruption,
  indexLag,
  retentionFull,
  scrapeFailure,
];
