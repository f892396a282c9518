import { CONFIG_FAULTS } from './config/index.ts';
import { DATABASE_FAULTS } from './database/index.ts';
import { DEPLOY_FAULTS } from './deploy/index.ts';
import { DISK_FAULTS } from './disk/index.ts';
import { FALSE_ALARMS } from './false-alarms/index.ts';
import type { FaultKind } from './fault.ts';
import { FILE_FAULTS } from './files/index.ts';
import { HOST_FAULTS } from './host/index.ts';
import { LOAD_FAULTS } from './load/index.ts';
import { NETWORK_FAULTS } from './network/index.ts';
import { SECURITY_FAULTS } from './security/index.ts';
import { SHOP_FAULTS } from './shop/index.ts';
import { THREE_DC_FAULTS } from './three-dc/index.ts';
import { UNIT_FAULTS } from './units/index.ts';

const ALL = [
  CONFIG_FAULTS,
  DATABASE_FAULTS,
  DEPLOY_FAULTS,
  DISK_FAULTS,
  FALSE_ALARMS,
  FILE_FAULTS,
  HOST_FAULTS,
  LOAD_FAULTS,
  NETWORK_FAULTS,
  SECURITY_FAULTS,
  SHOP_FAULTS,
  THREE_DC_FAULTS,
  UNIT_FAULTS,
].flat();

export const FAULT_KINDS: ReadonlyMap<string, FaultKind> = new Map(ALL.map((kind) => [kind.name, kind]));
