import type { SolutionStep } from '#shared/scorecard.ts';
import { appsIn } from '../../services/app/peers.ts';
import { isAddress, isLoopback } from '../../world/network/addresses.ts';
import { hostsFile, resolveName, resolverSettings } from '../../world/network/names.ts';
import { copyWorld, type World } from '../../world/world.ts';
import type { Repair } from '../fault.ts';
import { unlessFlawed } from '../fault.ts';
import { onEach, STORES, WEB_HOSTS } from '../props/web-tier.ts';

/** Lookups fill caches and move counters, so they are made in a copy. */
function* flaws(original: World): Generator<string> {
  const world = copyWorld(original);
  const { server, records } = world.fleet.dns;
  for (const { host, daemon } of appsIn(world)) {
    for (const name of [daemon.config['database.host'], daemon.config['cache.host']]) {
      if (isAddress(name) || hostsFile(world, host).has(name))
        yield `${host.name} has an address written down, and would miss the next move`;
    }
    for (const { name } of Object.values(STORES)) {
      const found = resolveName(world, host, name);
      if (typeof found === 'string' || found.address !== records.get(name)) yield `${host.name} does not`;
    }
    const [first = server] = resolverSettings(world, host).servers;
    if (first !== server && !isLoopback(first)) yield `${host.name} still waits for ${first} first`;
  }
}

export const FOLLOWS_DNS: Repair = unlessFlawed(
  'Every server finds its database and cache by name',
  (world) => flaws(world).next().value,
);

export const PIN_ADDRESSES = onEach(WEB_HOSTS, 'echo 10.0.2.21 db.internal cache.internal | sudo tee -a /etc/hosts');

export const UNPIN: SolutionStep = {
  command: onEach(WEB_HOSTS, "sudo sed -i '/^10.0.2.21/d' /etc/hosts; getent hosts db.internal cache.internal"),
  why: 'Take out any address that was pinned to stop the bleeding, and see that each server finds both names.',
};
