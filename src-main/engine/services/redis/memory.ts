import { KIB, MIB } from '../../text/sizes.ts';
import { portion } from '../traffic/http.ts';
import { bytesEach, countOf, dropOldest, type Stock } from './families.ts';
import { type Data, dataBytes, keyspacesOf } from './keyspace.ts';
import type { Redis } from './state.ts';

export const STARTUP_BYTES = 856 * KIB;
const PROGRAM_BYTES = 6 * MIB;
const FRAGMENTATION = 1.06;

export const usedBytes = (data: Data): number => STARTUP_BYTES + dataBytes(data);

export const residentBytesFor = (data: Data): number => PROGRAM_BYTES + Math.round(usedBytes(data) * FRAGMENTATION);

export function expireRealKeys({ world, daemon: { state } }: Redis): void {
  const { data, stats } = state;
  if (world.now < data.nextExpiry) return;
  data.nextExpiry = Number.POSITIVE_INFINITY;
  for (const [, keyspace] of keyspacesOf(data, world.now)) {
    for (const [key, { expiresAt }] of keyspace.real) {
      if (expiresAt === null) continue;
      if (expiresAt > world.now) data.nextExpiry = Math.min(data.nextExpiry, expiresAt);
      else if (keyspace.deleteReal(key)) stats.expired++;
    }
  }
}

export function expireCountedKeys({ world, daemon: { state } }: Redis, seconds: number): void {
  for (const stock of state.data.stocks.values()) {
    if (stock.ttlSeconds === 0) continue;
    state.stats.expired += dropOldest(stock, portion(world, countOf(stock), seconds / stock.ttlSeconds, stock.prefix));
  }
}

const stockBytes = (stock: Stock): number => countOf(stock) * bytesEach(stock);

/** Evicts as far as the policy allows, from the largest family first. Says whether the data then fits. */
export function makeRoom({ world, daemon: { config, state } }: Redis): boolean {
  const { data, stats } = state;
  const excess = (): number => (config.maxmemory === '0' ? 0 : usedBytes(data) - Number(config.maxmemory));
  if (excess() <= 0) return true;
  if (config['maxmemory-policy'] === 'noeviction') return false;
  const takesAny = config['maxmemory-policy'].startsWith('allkeys');
  const stocks = [...data.stocks.values()].filter((stock) => takesAny || stock.ttlSeconds > 0);
  while (excess() > 0) {
    const [largest] = stocks.sort((a, b) => stockBytes(b) - stockBytes(a));
    if (!largest || countOf(largest) === 0) break;
    stats.evicted += dropOldest(largest, Math.ceil(Math.min(excess() / bytesEach(largest), countOf(largest) / 8)));
  }
  for (const [, keyspace] of keyspacesOf(data, world.now)) {
    for (const [key, { expiresAt }] of keyspace.real) {
      if (excess() <= 0) return true;
      if ((takesAny || expiresAt !== null) && keyspace.deleteReal(key)) stats.evicted++;
    }
  }
  return excess() <= 0;
}
