import { accountTime } from '../world/resources.ts';
import type { Host, World } from '../world/world.ts';

export const TICK_MS = 2000;

export function settle(_world: World, host: Host, _isTask: (pid: number) => boolean): void {
  host.signals = [];
  host.exits = [];
  host.unforwarded = [];
}

export function tick(world: World): void {
  const seconds = (world.now - world.tickedAt) / 1000;
  for (const host of world.hosts.values()) accountTime(host, seconds);
  world.tickedAt = world.now;
}
