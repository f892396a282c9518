import { expect, it } from 'vitest';
import { parseFleet } from '../fleets/fleet.ts';
import { fleetNamed, resource } from '../testing/sandbox.ts';
import { misstatementsIn } from './misstatements.ts';
import { quietWorld } from './scenario.ts';

it.each(['single-host', 'web-tier', 'shop', 'three-dc'])('finds none in %s', (name) => {
  expect(misstatementsIn(quietWorld(fleetNamed(name), 1))).toEqual([]);
});

it.each([
  ['port: 8005', 'port: 22', 'services.cache.port: port 22 on shop-1 is taken by sshd, and cache listens on 8005'],
  ['port: 8005', 'port: 9005', 'services.cache.port: port 9005 on shop-1 is not in use, and cache listens on 8005'],
  ['player:', 'like: shpo\nplayer:', 'like: there are no faults for a fleet "shpo"; the nearest are shop'],
])('finds %s changed to %j', (from, to, cause) => {
  const read = (name) =>
    name === 'mine.yaml' ? resource('fleets/shop.yaml').replace(from, to) : resource(`fleets/${name}`);
  expect(misstatementsIn(quietWorld(parseFleet('mine', read), 1))).toEqual([expect.stringContaining(cause)]);
});
