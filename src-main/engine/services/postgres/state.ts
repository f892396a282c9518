import type { Bytes } from '../../text/bytes.ts';
import type { Host } from '../../world/world.ts';
import type { Instance } from '../service.ts';

export interface PostgresConfig {
  dataDirectory: Bytes;
  address: string;
  port: number;
  maxConnections: number;
  logFile: Bytes;
}

/** A client's connection. `pid` is its backend process. */
export interface Session {
  pid: number;
  user: string;
  database: string;
  client: { host: string; pid: number; address: string; port: number };
}

export interface PostgresState {
  /** When it will have recovered and take connections. Null once it does. */
  readyAt: number | null;
  sessions: Session[];
}

export type Postgres = Instance<PostgresConfig, PostgresState>;

/** What a data directory holds. It outlives the server. */
export interface Cluster {
  tables: Map<string, { rows: number }>;
  passwords: Map<string, Bytes>;
  /** The dumps that `pg_dump` has finished. A backup is real if it holds one's key. */
  dumps: { key: string; at: number }[];
}

export function clusterIn(host: Host, dataDirectory: Bytes): Cluster {
  const known = host.stores.get(dataDirectory) as Cluster | undefined;
  if (known) return known;
  const tables = new Map([
    ['customers', { rows: 48_210 }],
    ['orders', { rows: 391_774 }],
    ['products', { rows: 1840 }],
  ]);
  const cluster = { tables, passwords: new Map([['app', 'example-only']]), dumps: [] };
  host.stores.set(dataDirectory, cluster);
  return cluster;
}
