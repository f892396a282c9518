import { type Bytes, linesOf } from '../../text/bytes.ts';
import { MIB } from '../../text/sizes.ts';
import { strftime } from '../../text/time.ts';
import { attempt, SystemError } from '../../world/errno.ts';
import { ANY_ADDRESS, LOOPBACK } from '../../world/network/addresses.ts';
import { listen } from '../../world/network/sockets.ts';
import { addProcess, endProcess } from '../../world/processes.ts';
import { openLog, writeLog } from '../logs.ts';
import { filesOf, flagValue, type Placed, readSettings, type ServiceKind, StartFailure } from '../service.ts';
import type { PostgresConfig, PostgresState } from './state.ts';

const CLEAN_START_MS = 500;
const RECOVERY_MS = 3000;
const HELPERS = [
  'checkpointer',
  'background writer',
  'walwriter',
  'autovacuum launcher',
  'logical replication launcher',
];

export function logServer(placed: Placed, config: PostgresConfig, message: Bytes): void {
  writeLog(
    placed,
    config.logFile,
    `${strftime('%F %T.%3N UTC', placed.world.now)} [${placed.process.pid}] ${message}\n`,
  );
}

function load(placed: Placed, argv: readonly Bytes[]): PostgresConfig {
  const path = flagValue(argv, '-c')?.replace('config_file=', '') ?? '/etc/postgresql/15/main/postgresql.conf';
  const text = attempt(() => readSettings(placed, path));
  if (text instanceof SystemError)
    throw new StartFailure(`postgres: could not access the server configuration file "${path}": ${text.message}`);
  const settings = new Map(
    linesOf(text).flatMap((line) => {
      const [, key, quoted, bare] = /^(\w+) ?= ?(?:'([^']*)'|([^ \t#]+))/.exec(line) ?? [];
      return key ? [[key, quoted ?? bare ?? '']] : [];
    }),
  );
  const dataDirectory = settings.get('data_directory') ?? '/var/lib/postgresql/15/main';
  if (!filesOf(placed).peek(`${dataDirectory}/global/pg_control`)?.size) {
    throw new StartFailure(
      `postgres: could not find the database system\nExpected to find it in the directory "${dataDirectory}"`,
    );
  }
  return {
    dataDirectory,
    address: settings.get('listen_addresses') === '*' ? ANY_ADDRESS : LOOPBACK,
    port: Number(settings.get('port') ?? 5432),
    maxConnections: Number(settings.get('max_connections') ?? 100),
    logFile: '/var/log/postgresql/postgresql-15-main.log',
  };
}

export const postgres: ServiceKind<PostgresConfig, PostgresState> = {
  program: 'postgres',
  load,
  start(placed, config) {
    const { world, host, process } = placed;
    const files = filesOf(placed);
    const lockFile = `${config.dataDirectory}/postmaster.pid`;
    const crashed = files.peek(lockFile) !== undefined;
    attempt(() => openLog(placed, config.logFile));
    const unlocked = attempt(() =>
      files.write(lockFile, `${process.pid}\n${config.dataDirectory}\n`, 'truncate', 0o600),
    );
    if (unlocked) throw new StartFailure(`FATAL:  could not create lock file "postmaster.pid": ${unlocked.message}`);
    const unbound = attempt(() => listen(host, process, config, 244));
    if (unbound)
      throw new StartFailure(
        `LOG:  could not bind IPv4 address "${config.address}": ${unbound.message}\nFATAL:  could not create any TCP/IP sockets`,
      );
    logServer(placed, config, 'LOG:  starting PostgreSQL 15.13 (Debian 15.13-0+deb12u1) on x86_64-pc-linux-gnu');
    logServer(placed, config, `LOG:  listening on IPv4 address "${config.address}", port ${config.port}`);
    if (crashed)
      logServer(placed, config, 'LOG:  database system was not properly shut down; automatic recovery in progress');
    process.memoryBytes = 1060 * MIB;
    for (const helper of HELPERS)
      addProcess(world, host, process, {
        role: 'worker',
        name: 'postgres',
        title: `postgres: 15/main: ${helper}`,
        memoryBytes: 9 * MIB,
      });
    return { readyAt: world.now + (crashed ? RECOVERY_MS : CLEAN_START_MS), sessions: [] };
  },
  isReady: ({ daemon }) => daemon.state.readyAt === null,
  onSignal(self, signal) {
    if (signal === 'HUP') logServer(self, self.daemon.config, 'LOG:  received SIGHUP, reloading configuration files');
    return signal === 'HUP';
  },
  shutDown(self) {
    const { config } = self.daemon;
    logServer(self, config, 'LOG:  received fast shutdown request');
    logServer(self, config, 'LOG:  database system is shut down');
    attempt(() => filesOf(self).unlink(`${config.dataDirectory}/postmaster.pid`));
  },
  tick(self) {
    const { world, host, daemon } = self;
    const { config, state } = daemon;
    if (state.readyAt !== null && state.readyAt <= world.now) {
      state.readyAt = null;
      logServer(self, config, 'LOG:  database system is ready to accept connections');
    }
    state.sessions = state.sessions.filter(({ pid, client }) => {
      const backend = host.processes.get(pid);
      if (backend && !world.hosts.get(client.host)?.processes.has(client.pid)) endProcess(host, backend, { status: 0 });
      return host.processes.has(pid);
    });
  },
  saturation: ({ daemon }) => daemon.state.sessions.length / daemon.config.maxConnections,
};
