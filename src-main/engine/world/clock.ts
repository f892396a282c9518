import type { Host, World } from './world.ts';

/** What a host takes the time to be. */
export const timeOn = (world: World, host: Host): number => world.now + host.clockErrorMs;

export function setClock(world: World, host: Host, time: number): void {
  host.clockErrorMs = Math.round(time - world.now);
}

/** How many periods of that length have begun since the last tick. */
export const periodsBegun = ({ now, tickedAt }: World, periodMs: number): number =>
  Math.floor(now / periodMs) - Math.floor(tickedAt / periodMs);

/** For what a service's `tick` does once in each period. */
export const isNewPeriod = (world: World, periodMs: number): boolean => periodsBegun(world, periodMs) > 0;
