import { meterFor, record } from '../../world/meters.ts';
import { connect } from '../../world/network/connect.ts';
import { instanceOf, type Placed } from '../service.ts';
import { redis } from './redis.ts';

const TIMEOUT_MS = 250;
const COMMAND_MS = 0.3;

export interface CacheResult {
  ms: number;
  /** The share of lookups that the cache answered. */
  hitShare: number;
  error?: string;
}

/** An application's traffic to the cache. */
export function useCache(
  client: Placed,
  at: { host: string; port: number },
  _use: 'lookup' | 'store',
  count: number,
): CacheResult {
  const { world } = client;
  const lost = (reason: string, ms: number): CacheResult => ({
    ms,
    hitShare: 0,
    error: `redis ${at.host}:${at.port}: ${reason}`,
  });
  const connection = connect(world, client.host, at.host, at.port, count);
  if (connection === 'refused') return lost('Connection refused', 0);
  const server = typeof connection === 'string' ? undefined : instanceOf(redis, { world, ...connection });
  if (!server || server.process.stopped) return lost('timed out', TIMEOUT_MS);
  record(meterFor(world, server.process.unit ?? 'redis'), count, COMMAND_MS, false);
  return { ms: COMMAND_MS, hitShare: server.daemon.state.hitShare };
}
