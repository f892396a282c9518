import type { Bytes } from '../../text/bytes.ts';
import { strftime } from '../../text/time.ts';
import { attempt } from '../../world/errno.ts';
import { absolutePath } from '../../world/files/paths.ts';
import { filesOf, type Instance, type Placed, report } from '../service.ts';
import { type Data, emptyData } from './keyspace.ts';
import type { RedisConfig } from './settings.ts';

export interface Client {
  id: number;
  host: string;
  pid: number;
  /** Its own end and the server's, each as `address:port`. */
  address: string;
  serverAddress: string;
  name: Bytes;
  database: number;
  isAuthenticated: boolean;
  connectedAt: number;
  activeAt: number;
  lastCommand: string;
  /** After MONITOR, the lines that it has yet to read. */
  feed: Bytes[] | null;
}

export interface SlowCommand {
  id: number;
  at: number;
  microseconds: number;
  words: Bytes[];
  address: string;
  name: Bytes;
}

export interface Tally {
  calls: number;
  microseconds: number;
  rejected: number;
  failed: number;
}

type Counter = 'connections' | 'rejectedConnections' | 'commands' | 'expired' | 'evicted' | 'hits' | 'misses' | 'saves';
type Stats = Record<Counter, number> & { calls: Map<string, Tally>; errors: Map<string, number> };

export const blankStats = (): Stats => ({
  connections: 0,
  rejectedConnections: 0,
  commands: 0,
  expired: 0,
  evicted: 0,
  hits: 0,
  misses: 0,
  saves: 0,
  calls: new Map(),
  errors: new Map(),
});

export interface RedisState {
  data: Data;
  /** By `host:pid`, since a process has one connection. */
  clients: Map<string, Client>;
  nextClientId: number;
  stats: Stats;
  commandsAtLastTick: number;
  commandsPerSecond: number;
  peakBytes: number;
  unsavedChanges: number;
  savedAt: number;
  /** When the last background save failed, unless one has worked since. */
  saveFailedAt: number | null;
  slowLog: SlowCommand[];
  nextSlowId: number;
}

export type Redis = Instance<RedisConfig, RedisState>;

export const blankState = (now: number): RedisState => ({
  data: emptyData(),
  clients: new Map(),
  nextClientId: 3,
  stats: blankStats(),
  commandsAtLastTick: 0,
  commandsPerSecond: 0,
  peakBytes: 0,
  unsavedChanges: 0,
  savedAt: now,
  saveFailedAt: null,
  slowLog: [],
  nextSlowId: 0,
});

/** Redis opens its log for each line, so it never holds a deleted one. `child` is the process of a background save. */
export function logServer(placed: Placed, config: RedisConfig, message: Bytes, child?: number): void {
  const writer = child === undefined ? `${placed.process.pid}:M` : `${child}:C`;
  const line = `${writer} ${strftime('%d %b %Y %T.%3N', placed.world.now)} ${message}`;
  if (config.logfile === '') report(placed, line);
  else attempt(() => filesOf(placed).write(absolutePath(config.dir, config.logfile), `${line}\n`, 'append'));
}

export const log = (self: Redis, message: Bytes): void => logServer(self, self.daemon.config, message);
