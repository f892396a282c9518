import type { FaultKind } from '../fault.ts';
import { configDrift } from './config-drift.ts';
import { envShadowing } from './env-shadowing.ts';
import { latentBadConfig } from './latent-bad-config.ts';
import { oversizeConfig } from './oversize-config.ts';
import { upstreamPort } from './upstream-port.ts';

export const CONFIG_FAULTS: readonly FaultKind[] = [
  configDrift,
  envShadowing,
  latentBadConfig,
  oversizeConfig,
  upstreamPort,
];
