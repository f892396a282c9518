import { CONFIG_FAULTS } from './config/index.ts';
import { DATABASE_FAULTS } from './database/index.ts';
import { DEPLOY_FAULTS } from './deploy/index.ts';
import { debugLog } from './disk/debug-log.ts';
import { FALSE_ALARMS } from './false-alarms/index.ts';
import type { FaultKind } from './fault.ts';
import { lostExecuteBit } from './files/lost-execute-bit.ts';
import { missingScript } from './files/missing-script.ts';
import { HOST_FAULTS } from './host/index.ts';
import { memoryLeak } from './host/memory-leak.ts';
import { runawayJob } from './host/runaway-job.ts';
import { LOAD_FAULTS } from './load/index.ts';
import { NETWORK_FAULTS } from './network/index.ts';
import { passwordGuessing } from './security/password-guessing.ts';
import { SHOP_FAULTS } from './shop/index.ts';
import { THREE_DC_FAULTS } from './three-dc/index.ts';
import { briefOutage } from './units/brief-outage.ts';
import { deadAcceptor } from './units/dead-acceptor.ts';
import { serviceDown } from './units/service-down.ts';

const ALL = [
  briefOutage,
  deadAcceptor,
  debugLog,
  lostExecuteBit,
  memoryLeak,
  missingScript,
  passwordGuessing,
  runawayJob,
  serviceDown,
  ...CONFIG_FAULTS,
  ...DEPLOY_FAULTS,
  ...DATABASE_FAULTS,
  ...FALSE_ALARMS,
  ...HOST_FAULTS,
  ...LOAD_FAULTS,
  ...NETWORK_FAULTS,
  ...SHOP_FAULTS,
  ...THREE_DC_FAULTS,
];

export const FAULT_KINDS: ReadonlyMap<string, FaultKind> = new Map(ALL.map((kind) => [kind.name, kind]));
