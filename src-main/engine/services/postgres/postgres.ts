import type { Bytes } from '../../text/bytes.ts';
import { MIB } from '../../text/sizes.ts';
import { MINUTE } from '../../text/time.ts';
import { isNewPeriod } from '../../world/clock.ts';
import { attempt } from '../../world/errno.ts';
import { listen } from '../../world/network/sockets.ts';
import { addProcess, endProcess } from '../../world/processes.ts';
import { openLog } from '../logs.ts';
import { filesOf, type Placed, type ServiceKind, StartFailure } from '../service.ts';
import { emptyQueue } from '../work-queue.ts';
import { loadConfig } from './config.ts';
import { vacuumIfDue } from './freezing.ts';
import { logServer } from './log.ts';
import { reload } from './reload.ts';
import { CONTROL_FILE } from './replication/copies.ts';
import { follow, lagSeconds, standbyProblem } from './replication/standby.ts';
import { workOffScans } from './scans.ts';
import { BY_ADMINISTRATOR, cancelQuery, closeSession, sweepSessions, titleFor } from './sessions.ts';
import { openDataDirectory } from './startup.ts';
import { BANNER, clusterOf, type Postgres, type PostgresConfig, type PostgresState, PROGRAM } from './state.ts';
import { checkpoint, checkpointIfDue, extendWal } from './wal.ts';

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

/** With no room for its log the server cannot commit, and recovery fails for the same reason. */
function panic(self: Postgres, failure: Bytes): void {
  logServer(self, `PANIC:  ${failure}\nLOG:  terminating any other active server processes\n${RECOVERING}`);
  logServer(self, `FATAL:  ${failure}\nLOG:  shutting down due to startup process failure`);
  endProcess(self.host, self.process, { status: 1 });
}

/** Once a minute the postmaster checks that its directory is still there. */
function hasLostDirectory(self: Postgres): boolean {
  const { world, daemon } = self;
  if (!isNewPeriod(world, MINUTE)) return false;
  return ['postmaster.pid', CONTROL_FILE].every(
    (name) => !filesOf(self).peek(`${daemon.config.dataDirectory}/${name}`),
  );
}

export const postgres: ServiceKind<PostgresConfig, PostgresState> = {
  program: PROGRAM,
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
    const state: PostgresState = {
      readyAt: world.now + (crashed ? RECOVERY_MS : CLEAN_START_MS),
      loadedAt: world.now,
      pendingRestart: [],
      sessions: [],
      lockRequests: 0,
      scans: emptyQueue(),
      receiver: null,
      reconnectsAt: 0,
      isReplayPaused: false,
      conflictSince: null,
    };
    const refusal = openDataDirectory({ ...placed, daemon: { kind: PROGRAM, build: '', argv: [], config, state } });
    if (refusal) {
      logServer(placed, refusal);
      throw new StartFailure(refusal);
    }
    process.memoryBytes = 1060 * MIB;
    for (const helper of HELPERS) {
      const title = titleFor(config.settings.get('cluster_name') ?? '', helper);
      addProcess(world, host, process, { role: 'worker', name: 'postgres', title, memoryBytes: 9 * MIB });
    }
    return state;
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
    extendWal(self);
    checkpoint(self, 'shutdown immediate');
    logServer(self, 'LOG:  database system is shut down');
    for (const path of [`${config.dataDirectory}/postmaster.pid`, socketPath(config.port)])
      attempt(() => filesOf(self).unlink(path));
  },
  tick(self, seconds) {
    const { state } = self.daemon;
    const { recovery } = clusterOf(self);
    if (state.readyAt !== null && state.readyAt <= self.world.now) {
      state.readyAt = null;
      logServer(self, `LOG:  database system is ready to accept ${recovery ? 'read-only ' : ''}connections`);
    }
    if (hasLostDirectory(self)) {
      logServer(self, 'LOG:  performing immediate shutdown because data directory lock file is invalid');
      return endProcess(self.host, self.process, { status: 1 });
    }
    sweepSessions(self);
    workOffScans(self, seconds);
    if (recovery) follow(self, seconds);
    else vacuumIfDue(self);
    const failure = extendWal(self);
    if (failure) panic(self, failure);
    else checkpointIfDue(self);
  },
  problem: standbyProblem,
  gauges: (self) =>
    clusterOf(self).recovery ? [{ name: 'lag', value: lagSeconds(self), unit: 's', limit: null }] : [],
  saturation: ({ daemon }) => daemon.state.sessions.length / daemon.config.maxConnections,
};
