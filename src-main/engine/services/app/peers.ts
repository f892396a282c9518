import type { World } from '../../world/world.ts';
import type { App } from './state.ts';

export const APP_PROGRAM = 'shop-app';

/** Every copy of the app that runs in the fleet. */
export function appsIn(world: World): App[] {
  const apps: App[] = [];
  for (const host of world.hosts.values()) {
    for (const process of host.processes.values()) {
      if (process.daemon?.kind === APP_PROGRAM)
        apps.push({ world, host, process, daemon: process.daemon as App['daemon'] });
    }
  }
  return apps;
}
