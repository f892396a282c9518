import type { FaultKind } from '../fault.ts';
import { briefOutage } from './brief-outage.ts';
import { deadAcceptor } from './dead-acceptor.ts';
import { eagerWatchdog } from './eager-watchdog.ts';
import { portConflict } from './port-conflict.ts';
import { serviceDown } from './service-down.ts';
import { stalePidfile } from './stale-pidfile.ts';
import { unitNotReloaded } from './unit-not-reloaded.ts';

export const UNIT_FAULTS: readonly FaultKind[] = [
  briefOutage,
  deadAcceptor,
  eagerWatchdog,
  portConflict,
  serviceDown,
  stalePidfile,
  unitNotReloaded,
];
