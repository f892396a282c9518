import type { FaultKind } from '../fault.ts';
import { announcedScan } from './announced-scan.ts';
import { cacheAsUsed } from './cache-as-used.ts';
import { deadExporter } from './dead-exporter.ts';
import { probePassword } from './probe-password.ts';
import { thinRatio } from './thin-ratio.ts';

export const FALSE_ALARMS: readonly FaultKind[] = [announcedScan, cacheAsUsed, deadExporter, probePassword, thinRatio];
