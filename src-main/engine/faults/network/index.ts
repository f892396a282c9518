import type { FaultKind } from '../fault.ts';
import { certExpired } from './cert-expired.ts';
import { chainMissing } from './chain-missing.ts';
import { checkCascade } from './check-cascade.ts';
import { clockSkew } from './clock-skew.ts';
import { conntrackFull } from './conntrack-full.ts';
import { dnsCached } from './dns-cached.ts';
import { ephemeralPorts } from './ephemeral-ports.ts';
import { firewallDrop } from './firewall-drop.ts';
import { loopbackBind } from './loopback-bind.ts';
import { lossyLink } from './lossy-link.ts';
import { resolverBroken } from './resolver-broken.ts';
import { shallowCheck } from './shallow-check.ts';

export const NETWORK_FAULTS: readonly FaultKind[] = [
  certExpired,
  chainMissing,
  checkCascade,
  clockSkew,
  conntrackFull,
  dnsCached,
  ephemeralPorts,
  firewallDrop,
  loopbackBind,
  lossyLink,
  resolverBroken,
  shallowCheck,
];
