import { COMMANDS } from '../commands/index.ts';
import { buildNetwork } from '../world/network/links.ts';
import { copyWorld, type World } from '../world/world.ts';
import type { Fleet } from './fleet.ts';
import { installHost } from './install.ts';

/** Every drill happens on this day. */
export const DRILL_DAY = Date.UTC(2026, 2, 30);

const templates = new WeakMap<Fleet, World>();

function install(fleet: Fleet): World {
  const world: World = {
    fleet,
    seed: 0,
    now: DRILL_DAY,
    tickedAt: DRILL_DAY,
    tickSeconds: 1,
    hosts: new Map(),
    network: buildNetwork(fleet),
    builds: new Map(),
    guessers: [],
    surge: null,
    pending: [],
    tally: { served: 0, failed: 0, lostRows: 0 },
    meters: new Map(),
    alerts: new Map(),
  };
  for (const [name, spec] of fleet.hosts) installHost(world, name, spec, COMMANDS.values());
  return world;
}

/** The fleet, installed and switched off. It is built once, and every world shares its files. */
export function installedWorld(fleet: Fleet, seed: number): World {
  const template = templates.get(fleet) ?? install(fleet);
  templates.set(fleet, template);
  return { ...copyWorld(template), seed };
}
