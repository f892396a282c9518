import type { Bytes } from '../../text/bytes.ts';
import { SECOND } from '../../text/time.ts';
import { isLoopback } from '../../world/network/addresses.ts';
import type { Connection } from '../../world/network/connect.ts';
import { ephemeralPort } from '../../world/network/sockets.ts';
import type { Placed } from '../service.ts';
import { makeRoom } from './memory.ts';
import type { Client, Redis, Tally } from './state.ts';
import { quoted } from './words.ts';

/** A monitor that reads too slowly misses the rest. */
export const FEED_LINES = 200;

export const NOAUTH = 'NOAUTH Authentication required.';
const DENIED =
  'DENIED Redis is running in protected mode because protected mode is enabled and no password is set for the default user. In this mode connections are only accepted from the loopback interface.';
const OOM = "OOM command not allowed when used memory > 'maxmemory'.";
const MISCONF =
  "MISCONF Redis is configured to save RDB snapshots, but it's currently unable to persist to disk. Commands that may modify the data set are disabled, because this instance is configured to report errors during writes if RDB snapshotting fails (stop-writes-on-bgsave-error option). Please check the Redis logs for details about the RDB error.";

export const clientKey = ({ host, process }: Placed): string => `${host.name}:${process.pid}`;

/** Closes the connections of processes that have ended, and those that have been idle for too long. */
export function dropDeadClients({ world, daemon: { config, state } }: Redis): void {
  for (const [key, { host, pid, activeAt, feed }] of state.clients) {
    const isIdle = config.timeout !== '0' && !feed && world.now - activeAt > Number(config.timeout) * SECOND;
    if (isIdle || !world.hosts.get(host)?.processes.has(pid)) state.clients.delete(key);
  }
}

/** Takes a new connection, or gives the error with which it is closed. */
export function accept(self: Redis, from: Placed, { source, address }: Connection): Client | string {
  const { world, daemon } = self;
  const { config, state } = daemon;
  dropDeadClients(self);
  const isFull = state.clients.size >= Number(config.maxclients);
  if (isFull || (config['protected-mode'] === 'yes' && config.requirepass === '' && !isLoopback(source))) {
    state.stats.rejectedConnections++;
    return isFull ? 'ERR max number of clients reached' : DENIED;
  }
  const client: Client = {
    id: state.nextClientId++,
    host: from.host.name,
    pid: from.process.pid,
    address: `${source}:${ephemeralPort(world.seed, `${from.process.pid} ${self.process.pid}`)}`,
    serverAddress: `${address}:${config.port}`,
    name: '',
    database: 0,
    isAuthenticated: config.requirepass === '',
    connectedAt: world.now,
    activeAt: world.now,
    lastCommand: 'NULL',
    feed: null,
  };
  state.stats.connections++;
  state.clients.set(clientKey(from), client);
  return client;
}

/** Gives the error, if there is one. */
export function authenticate(
  { daemon: { config } }: Redis,
  client: Client,
  password: Bytes,
  user?: Bytes,
): string | undefined {
  if (config.requirepass === '' && user === undefined) {
    return 'ERR AUTH <password> called without any password configured for the default user. Are you sure your configuration is correct?';
  }
  if ((user ?? 'default') !== 'default' || (config.requirepass !== '' && password !== config.requirepass)) {
    return 'WRONGPASS invalid username-password pair or user is disabled.';
  }
  client.isAuthenticated = true;
  return undefined;
}

/** Why a write cannot be done now. One that only removes data is allowed when memory is full. */
export function writeRefusal(self: Redis, needsMemory: boolean): string | undefined {
  const { config, state } = self.daemon;
  if (!makeRoom(self) && needsMemory) return OOM;
  const stopsWrites = config.save !== '' && config['stop-writes-on-bgsave-error'] === 'yes';
  return stopsWrites && state.saveFailedAt !== null ? MISCONF : undefined;
}

export function countError({ daemon: { state } }: Redis, error: string, count: number): void {
  const code = error.split(' ', 1).join('');
  state.stats.errors.set(code, (state.stats.errors.get(code) ?? 0) + count);
}

/** Counts calls of one command, and gives its row of INFO commandstats. With a refusal, they never ran. */
export function countCalls(self: Redis, client: Client, name: string, count: number, refusal?: string): Tally {
  const { stats } = self.daemon.state;
  const tally = stats.calls.get(name) ?? { calls: 0, microseconds: 0, rejected: 0, failed: 0 };
  stats.calls.set(name, tally);
  client.activeAt = self.world.now;
  client.lastCommand = name;
  tally[refusal ? 'rejected' : 'calls'] += count;
  if (refusal) countError(self, refusal, count);
  else stats.commands += count;
  return tally;
}

export function monitorsOf({ daemon: { state } }: Redis): Bytes[][] {
  const feeds: Bytes[][] = [];
  for (const { feed } of state.clients.values()) if (feed && feed.length < FEED_LINES) feeds.push(feed);
  return feeds;
}

export const monitorLine = (at: number, { database, address }: Client, words: readonly Bytes[]): Bytes =>
  `${(at / SECOND).toFixed(6)} [${database} ${address}] ${words.map(quoted).join(' ')}`;
