import type { Bytes } from '../../text/bytes.ts';
import { hash } from '../../world/chance.ts';
import { meterFor, record } from '../../world/meters.ts';
import { type Connection, connect } from '../../world/network/connect.ts';
import { instanceOf, type Placed, serviceNameOf } from '../service.ts';
import { connectProblem } from '../traffic/connect-problems.ts';
import { portion } from '../traffic/http.ts';
import {
  accept,
  authenticate,
  clientKey,
  countCalls,
  FEED_LINES,
  monitorLine,
  monitorsOf,
  NOAUTH,
  writeRefusal,
} from './connections.ts';
import { addKeys, type KeyFamily, keyAt, type Stock, valueFor, warmthOf } from './families.ts';
import { Keyspace } from './keyspace.ts';
import { redis } from './redis.ts';
import type { Client, Redis } from './state.ts';

const TIMEOUT_MS = 250;
const COMMAND_MS = 0.3;
const SERVER_MICROSECONDS = 4;
const SHOWN_VALUE_BYTES = 48;
const PLAIN_ENTRIES: KeyFamily = { prefix: 'cache:', population: 200, valueBytes: 512, ttlSeconds: 3600 };

export interface CacheResult {
  ms: number;
  /** The share of lookups that the cache answered. */
  hitShare: number;
  error?: string;
}

/** The connection that an application keeps, or the error that it gets. */
function sessionOf(server: Redis, from: Placed, connection: Connection, password?: Bytes): Client | string {
  const { clients } = server.daemon.state;
  const known = clients.get(clientKey(from));
  if (known?.isAuthenticated) return known;
  const client = known ?? accept(server, from, connection);
  if (typeof client === 'string') return client;
  const error = password ? authenticate(server, client, password) : undefined;
  if (error) clients.delete(clientKey(from));
  return error ?? client;
}

function stockOf({ daemon: { state } }: Redis, family: KeyFamily): Stock {
  const known = state.data.stocks.get(family.prefix);
  if (known?.population === family.population) return known;
  const stock = { ...family, first: 0, end: 0, holes: new Set<number>() };
  state.data.stocks.set(family.prefix, stock);
  return stock;
}

/** Counts commands that ran, and shows them to whoever monitors. */
function ran(server: Redis, client: Client, name: 'get' | 'set', stock: Stock, count: number): void {
  const { seed, now } = server.world;
  countCalls(server, client, name, count).microseconds += count * SERVER_MICROSECONDS;
  for (const feed of monitorsOf(server)) {
    for (let index = 0; index < count && feed.length < FEED_LINES; index++) {
      const key = keyAt(stock, hash(seed, `${stock.prefix}${index}`, now));
      const value = `${valueFor(stock, key).slice(0, SHOWN_VALUE_BYTES)}...`;
      const expiry = stock.ttlSeconds > 0 ? ['EX', String(stock.ttlSeconds)] : [];
      const words = name === 'get' ? ['GET', key] : ['SET', key, value, ...expiry];
      feed.push(monitorLine(now + (feed.length * COMMAND_MS) / 10, client, words));
    }
  }
}

/** Writes `count` keys, of which `missing` are new. Gives the error, if there is one. */
function store(server: Redis, client: Client, stock: Stock, count: number, missing: number): string | undefined {
  const { state } = server.daemon;
  const refusal = writeRefusal(server, true);
  if (refusal) {
    countCalls(server, client, 'set', count, refusal);
    return refusal;
  }
  const byHand = state.data.realBytes > 0 ? new Keyspace(state.data, 0, server.world.now) : undefined;
  addKeys(stock, missing, byHand && ((position) => byHand.deleteReal(keyAt(stock, position))));
  state.unsavedChanges += count;
  ran(server, client, 'set', stock, count);
  return undefined;
}

function serve(server: Redis, client: Client, use: 'lookup' | 'store', family: KeyFamily, count: number): CacheResult {
  if (!client.isAuthenticated) {
    countCalls(server, client, use === 'store' ? 'set' : 'get', count, NOAUTH);
    return { ms: COMMAND_MS, hitShare: 0, error: NOAUTH };
  }
  const { stats } = server.daemon.state;
  const stock = stockOf(server, family);
  const hitShare = warmthOf(stock);
  const missing = count - portion(server.world, count, hitShare, 'cache hits');
  if (use === 'store') return { ms: COMMAND_MS, hitShare, error: store(server, client, stock, count, missing) };
  stats.hits += count - missing;
  stats.misses += missing;
  ran(server, client, 'get', stock, count);
  // The application has its answer from elsewhere, so it does not mind if this is refused.
  if (missing > 0) store(server, client, stock, missing, missing);
  return { ms: COMMAND_MS, hitShare };
}

/** An application's traffic to the cache. A lookup that misses stores its key, which is how a cold cache warms. */
export function useCache(
  from: Placed,
  at: { host: string; port: number; password?: Bytes },
  use: 'lookup' | 'store',
  count: number,
  family: KeyFamily = PLAIN_ENTRIES,
): CacheResult {
  const { world } = from;
  const lost = (reason: string, ms: number): CacheResult => ({
    ms,
    hitShare: 0,
    error: `redis ${at.host}:${at.port}: ${reason}`,
  });
  const connection = connect(world, from.host, at.host, at.port, count);
  if (typeof connection === 'string') {
    const { reason, ms } = connectProblem(connection, TIMEOUT_MS);
    return lost(reason, ms);
  }
  if (connection.roundTripMs > TIMEOUT_MS) return lost('timed out', TIMEOUT_MS);
  const server = instanceOf(redis, { world, host: connection.host, process: connection.process });
  if (!server || server.process.stopped) return lost('timed out', TIMEOUT_MS);
  const client = sessionOf(server, from, connection, at.password);
  const result =
    typeof client === 'string'
      ? { ms: COMMAND_MS, hitShare: 0, error: client }
      : serve(server, client, use, family, count);
  result.ms += connection.roundTripMs;
  record(meterFor(world, serviceNameOf(server)), count, result.ms, result.error !== undefined);
  return result.error === undefined ? result : lost(result.error, result.ms);
}
