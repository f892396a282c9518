import { MIB } from '../../text/sizes.ts';
import { meterFor, record } from '../../world/meters.ts';
import { type Connection, connect } from '../../world/network/connect.ts';
import { addProcess } from '../../world/processes.ts';
import { instanceOf, type Placed } from '../service.ts';
import { postgres } from './postgres.ts';
import { clusterIn, type Postgres } from './state.ts';

const CONNECT_TIMEOUT_MS = 5000;
const READ_MS = 4;
const WRITE_MS = 9;

export interface DatabaseLogin {
  host: string;
  port: number;
  database: string;
  user: string;
  password: string;
  poolSize: number;
}

/** `count` alike statements from an application. */
export interface DatabaseWork {
  table: string;
  writes: boolean;
  count: number;
}

export interface DatabaseResult {
  ms: number;
  error?: string;
  /** The error was in connecting, not in the statement. */
  disconnected?: true;
}

function fillPool(server: Postgres, client: Placed, login: DatabaseLogin, { source }: Connection): void {
  const { config, state } = server.daemon;
  const open = state.sessions.filter((session) => session.client.pid === client.process.pid).length;
  for (let added = open; added < login.poolSize && state.sessions.length < config.maxConnections; added++) {
    const port = 40_000 + (server.host.nextPid % 20_000);
    const title = `postgres: 15/main: ${login.user} ${login.database} ${source}(${port}) idle`;
    const { pid } = addProcess(server.world, server.host, server.process, {
      role: 'worker',
      name: 'postgres',
      title,
      memoryBytes: 21 * MIB,
      cpu: 0.006,
    });
    state.sessions.push({
      pid,
      user: login.user,
      database: login.database,
      client: { host: client.host.name, pid: client.process.pid, address: source, port },
    });
  }
}

/** An application's traffic to the database, through its pool of connections. */
export function queryDatabase(client: Placed, login: DatabaseLogin, work: DatabaseWork): DatabaseResult {
  const { world } = client;
  const lost = (reason: string, ms = 0): DatabaseResult => ({
    ms,
    disconnected: true,
    error: `connection to server at ${login.host}, port ${login.port} failed: ${reason}`,
  });
  const connection = connect(world, client.host, login.host, login.port, work.count);
  if (connection === 'refused') return lost('Connection refused');
  const server = typeof connection === 'string' ? undefined : instanceOf(postgres, { world, ...connection });
  if (typeof connection === 'string' || !server || server.process.stopped)
    return lost('timeout expired', CONNECT_TIMEOUT_MS);
  if (server.daemon.state.readyAt !== null) return lost('FATAL: the database system is starting up');
  const cluster = clusterIn(server.host, server.daemon.config.dataDirectory);
  if (cluster.passwords.get(login.user) !== login.password)
    return lost(`FATAL: password authentication failed for user ${login.user}`);
  fillPool(server, client, login, connection);
  const table = cluster.tables.get(work.table);
  const ms = work.writes ? WRITE_MS : READ_MS;
  record(meterFor(world, server.process.unit ?? 'postgres'), work.count, ms, !table);
  if (!table) return { ms, error: `relation ${work.table} does not exist` };
  if (work.writes) table.rows += work.count;
  return { ms };
}
