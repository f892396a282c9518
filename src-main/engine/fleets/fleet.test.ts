import { expect, it } from 'vitest';
import { resource } from '../testing/sandbox.ts';
import { parseFleet } from './fleet.ts';

const SHOP = resource('fleets/shop.yaml');
const lineOf = (text: string) => SHOP.slice(0, SHOP.indexOf(text)).split('\n').length;
const parseWith = (from: string, to: string) => () =>
  parseFleet('mine', (name) => (name === 'mine.yaml' ? SHOP.replace(from, to) : resource(`fleets/${name}`)));

it.each([
  ['port: 8002 }', 'port: 8002, needs: [payment] }', 'need each other in a cycle: payment -> auth -> payment'],
  ['port: 8002 }', 'port: 8002, needs: [auth] }', 'need each other in a cycle: auth -> auth'],
  ['needs: [dns] }', 'needs: [dsn] }', 'there is no service "dsn"; the nearest are dns'],
  ['port: 8005', 'port: 8004', 'port 8004 on shop-1 is taken by frontend'],
  ['cache: { host: shop-1', 'cache: { host: shop-2', 'there is no host "shop-2"; the nearest are shop-1'],
])('refuses %s changed to %s, with file, line and cause', (from, to, cause) => {
  expect(parseWith(from, to)).toThrow(new RegExp(`^mine\\.yaml:${lineOf(from)}: .*${cause}`));
});
