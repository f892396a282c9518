import type { Edits } from '../../sql/counted.ts';
import type { Bytes } from '../../text/bytes.ts';
import type { Host } from '../../world/world.ts';
import type { Instance } from '../service.ts';
import type { WorkQueue } from '../work-queue.ts';
import { type Cluster, createCluster, type Settings } from './cluster.ts';
import type { AccessRule } from './hba.ts';
import type { Lock } from './locks.ts';

export const PROGRAM = 'postgres';
export const VERSION = '15.13 (Debian 15.13-0+deb12u1)';
export const BANNER = `PostgreSQL ${VERSION} on x86_64-pc-linux-gnu, compiled by gcc (Debian 12.2.0-14+deb12u1) 12.2.0, 64-bit`;

export interface PostgresConfig {
  dataDirectory: Bytes;
  addresses: readonly string[];
  port: number;
  maxConnections: number;
  logFile: Bytes;
  /** What the files set. */
  settings: ReadonlyMap<string, Bytes>;
  access: readonly AccessRule[];
}

/** What a transaction has done to one table. Others see none of it before the commit. */
export interface Pending {
  edits: Edits;
  destroyed: number;
  inserted: number;
  updated: number;
  deleted: number;
  fate?: 'truncated' | 'dropped';
}

export interface Transaction {
  startedAt: number;
  /** It was opened by BEGIN, not just for one query. */
  explicit: boolean;
  failed: boolean;
  pending: Map<Bytes, Pending>;
  /** What SET LOCAL changed, and what SET did, which outlasts a commit. */
  local: Settings;
  lasting: Settings;
}

/** What a replication connection gives as its database. */
export const REPLICATION = '';

/** A backend that sends the log, or a base backup. */
export interface Sender {
  state: 'catchup' | 'streaming' | 'backup';
  slot: Bytes;
  /** What its standby last reported. */
  progress?: { receivedLsn: number; replayLsn: number; replayLagMs: number; at: number };
}

/** A client's connection. `pid` is its backend process. */
export interface Session {
  pid: number;
  user: string;
  database: string;
  /** On the Unix socket, the address is '' and the port -1. */
  client: { host: string; pid: number; address: string; port: number };
  /** Set for a connection of an application's pool, whose statements are a flow: the password that opened it. */
  pooledWith?: Bytes;
  /** The application has lost track of it, and never uses it again. */
  isLeaked?: true;
  /** Until then, the pool's scans follow one another on it with hardly a pause. */
  scansUntil?: number;
  sender?: Sender;
  startedAt: number;
  active: boolean;
  sleeping: boolean;
  changedAt: number;
  query: Bytes;
  /** The part of the query that is running, if it was taken apart. */
  statement?: Bytes;
  queryAt: number | null;
  /** Its role's and database's settings when it connected, and what it has SET since. */
  defaults: Settings;
  settings: Settings;
  transaction: Transaction | null;
  locks: Lock[];
  /** The backend whose transaction holds a row that this one wants. */
  waitsForRowOf: number | null;
  cancelled: boolean;
  /** The last thing that its client was told. */
  farewell?: Bytes;
}

export interface PostgresState {
  /** When it will have recovered and take connections. Null once it does. */
  readyAt: number | null;
  loadedAt: number;
  /** Parameters that a reload found changed, and that only a restart applies. */
  pendingRestart: string[];
  sessions: Session[];
  /** Puts lock requests in order. */
  lockRequests: number;
  /** The applications' scans, which share the host's cores. */
  scans: WorkQueue;
  /** On a standby, the process that receives the log, with the settings that it connected by. */
  receiver: { pid: number; senderPid: number; host: string; settings: Bytes } | null;
  reconnectsAt: number;
  isReplayPaused: boolean;
  /** Since when replay has waited for a query. */
  conflictSince: number | null;
}

export type Postgres = Instance<PostgresConfig, PostgresState>;

/** A directory that the fleet does not describe holds what `initdb` leaves. */
export function clusterIn(host: Host, dataDirectory: Bytes): Cluster {
  if (!host.stores.has(dataDirectory)) host.stores.set(dataDirectory, createCluster({ roles: {}, databases: {} }, 0));
  return host.stores.get(dataDirectory) as Cluster;
}

export const clusterOf = ({ host, daemon }: Postgres): Cluster => clusterIn(host, daemon.config.dataDirectory);
