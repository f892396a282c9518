import type { Bytes } from '../../text/bytes.ts';
import { MIB } from '../../text/sizes.ts';
import { attempt } from '../../world/errno.ts';
import { listen } from '../../world/network/sockets.ts';
import { addProcess } from '../../world/processes.ts';
import { openLog } from '../logs.ts';
import { filesOf, type Placed, type ServiceKind, StartFailure } from '../service.ts';
import { loadConfig } from './config.ts';
import { logServer } from './log.ts';
import { reload } from './reload.ts';
import { BY_ADMINISTRATOR, cancelQuery, closeSession, sweepSessions, titleFor } from './sessions.ts';
import { BANNER, type Postgres, type PostgresConfig, type PostgresState } from './state.ts';

export const SOCKET_DIRECTORY = '/var/run/postgresql';
export const HELPERS = [
  'checkpointer',
  'background writer',
  'walwriter',
  'autovacuum launcher',
  'logical replication launcher',
];

const CLEAN_START_MS = 500;
const RECOVERY_MS = 3000;
const BACKLOG = 244;
const RECOVERING = 'LOG:  database system was not properly shut down; automatic recovery in progress';

export const socketPath = (port: number, directory = SOCKET_DIRECTORY): Bytes => `${directory}/.s.PGSQL.${port}`;

function openSockets(placed: Placed, { addresses, port }: PostgresConfig): void {
  const failures = addresses.flatMap((address) => {
    const unbound = attempt(() => listen(placed.host, placed.process, { address, port }, BACKLOG));
    if (!unbound) logServer(placed, `LOG:  listening on IPv4 address "${address}", port ${port}`);
    return unbound ? `LOG:  could not bind IPv4 address "${address}": ${unbound.message}\n` : [];
  });
  if (failures.length > 0 && failures.length === addresses.length)
    throw new StartFailure(`${failures.join('')}FATAL:  could not create any TCP/IP sockets`);
  const unmade = attempt(() => filesOf(placed).write(socketPath(port), '', 'truncate', 0o777));
  if (unmade)
    throw new StartFailure(`FATAL:  could not create lock file "${socketPath(port)}.lock": ${unmade.message}`);
  logServer(placed, `${failures.join('')}LOG:  listening on Unix socket "${socketPath(port)}"`);
}

/** A backend that dies may have left shared memory in any state, so all sessions end and recovery runs. */
function recoverFromKill(self: Postgres, pid: number): void {
  logServer(self, `LOG:  server process (PID ${pid}) was terminated by signal 9: Killed`);
  logServer(self, 'LOG:  terminating any other active server processes');
  for (const session of self.daemon.state.sessions) closeSession(self, session);
  logServer(self, `LOG:  all server processes terminated; reinitializing\n${RECOVERING}`);
  self.daemon.state.readyAt = self.world.now + RECOVERY_MS;
}

export const postgres: ServiceKind<PostgresConfig, PostgresState> = {
  program: 'postgres',
  load: loadConfig,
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
    logServer(placed, `LOG:  starting ${BANNER}`);
    openSockets(placed, config);
    if (crashed) logServer(placed, RECOVERING);
    process.memoryBytes = 1060 * MIB;
    for (const helper of HELPERS) {
      const title = titleFor(config.settings.get('cluster_name') ?? '', helper);
      addProcess(world, host, process, { role: 'worker', name: 'postgres', title, memoryBytes: 9 * MIB });
    }
    const readyAt = world.now + (crashed ? RECOVERY_MS : CLEAN_START_MS);
    return { readyAt, loadedAt: world.now, pendingRestart: [], sessions: [], lockRequests: 0 };
  },
  isReady: ({ daemon }) => daemon.state.readyAt === null,
  onSignal(self, signal) {
    if (signal === 'HUP') reload(self);
    return signal === 'HUP';
  },
  onWorkerSignal(self, { pid }, signal) {
    const session = self.daemon.state.sessions.find((open) => open.pid === pid);
    if (signal === 'KILL') recoverFromKill(self, pid);
    if (session && signal === 'TERM') closeSession(self, session, BY_ADMINISTRATOR);
    if (session && signal === 'INT') cancelQuery(self, session);
    return ['KILL', 'TERM', 'INT', 'HUP'].includes(signal);
  },
  shutDown(self) {
    const { config, state } = self.daemon;
    logServer(self, 'LOG:  received fast shutdown request\nLOG:  aborting any active transactions');
    for (const session of state.sessions) closeSession(self, session, BY_ADMINISTRATOR);
    logServer(self, 'LOG:  database system is shut down');
    for (const path of [`${config.dataDirectory}/postmaster.pid`, socketPath(config.port)])
      attempt(() => filesOf(self).unlink(path));
  },
  tick(self) {
    const { state } = self.daemon;
    if (state.readyAt !== null && state.readyAt <= self.world.now) {
      state.readyAt = null;
      logServer(self, 'LOG:  database system is ready to accept connections');
    }
    sweepSessions(self);
  },
  saturation: ({ daemon }) => daemon.state.sessions.length / daemon.config.maxConnections,
};
