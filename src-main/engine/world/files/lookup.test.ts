import { expect, it } from 'vitest';
import { installedWorld } from '../../fleets/template.ts';
import { fleetNamed } from '../../testing/sandbox.ts';
import { firstHost } from '../world.ts';
import { filesAsRoot } from './files.ts';

it('finds no file at a path that a service was given without its first slash', () => {
  const world = installedWorld(fleetNamed('single-host'), 1);
  const files = filesAsRoot(world, firstHost(world));
  expect(['x', 'x/y'].map((path) => files.peek(path))).toEqual([undefined, undefined]);
  expect(files.peek('/etc/hosts')?.kind).toBe('file');
});
