import type { Host, World } from './world.ts';

/** What a host takes the time to be. */
export const timeOn = (world: World, host: Host): number => world.now + host.clockErrorMs;

export function setClock(world: World, host: Host, time: number): void {
  host.clockErrorMs = Math.round(time - world.now);
}
