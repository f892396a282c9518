import { probe } from '../services/monitoring/health.ts';
import type { World } from '../world/world.ts';

export const SYSTEM_LOGS = ['journal', '/var/log/syslog'];
export const APP_LOG = '/var/log/app.log';

export function isUp(world: World, service: string): boolean {
  const spec = world.fleet.services.get(service);
  return spec !== undefined && probe(world, service, spec) !== undefined;
}

export const isFiring = (world: World, name: string): boolean =>
  [...world.alerts.values()].some((alert) => alert.name === name && alert.since <= world.now);

/** The services that call this one. */
export const callersOf = (world: World, service: string): string[] =>
  [...world.fleet.services].filter(([, spec]) => spec.needs.includes(service)).map(([name]) => name);
