import type { Bytes } from '../../text/bytes.ts';
import { MIB } from '../../text/sizes.ts';
import { strftime } from '../../text/time.ts';
import { Accounts } from '../../world/accounts.ts';
import { attempt, SystemError } from '../../world/errno.ts';
import { ANY_ADDRESS } from '../../world/network/addresses.ts';
import { closeListeners, listen } from '../../world/network/sockets.ts';
import { addProcess, endProcess, type Process, releaseFile, releaseFiles } from '../../world/processes.ts';
import { openLog, writeLog } from '../logs.ts';
import { filesOf, flagValue, type Instance, type Placed, type ServiceKind, StartFailure } from '../service.ts';
import { describeErrno, loadConfig, type NginxConfig } from './config.ts';
import { ERROR_STAMP } from './log-lines.ts';
import { serverFor } from './matching.ts';
import { serve } from './serve.ts';
import { ConfigError } from './syntax.ts';

const BACKLOG = 511;
const BIND_TRIES = 5;

interface State {
  workers: number[];
  requests: number;
  /** Connections that were open on average in the last tick, and the time that this tick's have taken so far. */
  active: number;
  busyMs: number;
}

type Nginx = Instance<NginxConfig, State>;

export function logLine({ world, process }: Placed, level: string, message: Bytes): Bytes {
  return `${strftime(ERROR_STAMP, world.now)} [${level}] ${process.pid}#${process.pid}: ${message}\n`;
}

export function logPaths(config: NginxConfig): Set<Bytes> {
  const locations = config.servers.flatMap((server) => server.locations);
  return new Set([
    config.errorLog,
    ...locations.flatMap(({ accessLog, errorLog }) => [errorLog, accessLog ?? errorLog]),
  ]);
}

/** Throws `ConfigError`. */
function openLogs(master: Placed, config: NginxConfig): void {
  const paths = logPaths(config);
  for (const path of paths) {
    const failure = attempt(() => openLog(master, path, 0o644));
    if (failure) throw new ConfigError(`open() "${path}" failed ${describeErrno(failure)}`);
  }
  for (const file of master.process.files) if (!paths.has(file.path)) releaseFile(master.host, master.process, file);
}

function bind({ host, process }: Placed, config: NginxConfig): void {
  const wanted = config.servers.flatMap((server) => server.listens);
  const isCovered = ({ address, port }: (typeof wanted)[number]): boolean =>
    address !== ANY_ADDRESS && wanted.some((other) => other.port === port && other.address === ANY_ADDRESS);
  const before = host.listeners;
  closeListeners(host, process);
  for (const [place, endpoint] of new Map(
    wanted.filter((each) => !isCovered(each)).map((each) => [`${each.address}:${each.port}`, each]),
  )) {
    const failure = attempt(() => listen(host, process, endpoint, BACKLOG));
    if (!failure) continue;
    host.listeners = before;
    throw new ConfigError(`bind() to ${place} failed ${describeErrno(failure)}`);
  }
}

function shareLogs({ host, process }: Placed, worker: Process): void {
  releaseFiles(host, worker);
  worker.files = process.files.map((file) => ({ ...file }));
}

function addWorker(master: Placed, config: NginxConfig): number {
  const { world, host, process } = master;
  const accounts = new Accounts(world, host);
  const user = accounts.user(config.user);
  const own = {
    name: 'nginx',
    title: 'nginx: worker process',
    memoryBytes: 7 * MIB,
    ...(user && accounts.credentials(user)),
  };
  const worker = addProcess(world, host, process, { role: 'worker', ...own });
  shareLogs(master, worker);
  return worker.pid;
}

const workersOf = ({ host, daemon }: Nginx): Process[] =>
  daemon.state.workers.map((pid) => host.processes.get(pid)).filter((worker) => worker !== undefined);

/** A configuration that does not load leaves the old one serving. */
function reload(self: Nginx): void {
  const config = loadConfig(self, flagValue(self.daemon.argv, '-c'));
  openLogs(self, config);
  bind(self, config);
  for (const worker of workersOf(self)) endProcess(self.host, worker, { status: 0 });
  self.daemon.config = Object.freeze(config);
  self.daemon.state.workers = Array.from({ length: config.workers }, () => addWorker(self, config));
}

/** The master gives each log to the workers' user, since they open it again too. */
function reopenLogs(self: Nginx): void {
  const { config } = self.daemon;
  const uid = new Accounts(self.world, self.host).user(config.user)?.uid;
  const files = filesOf(self);
  openLogs(self, config);
  for (const path of logPaths(config)) if (files.peek(path)?.kind === 'file') attempt(() => files.chown(path, { uid }));
  for (const worker of workersOf(self)) shareLogs(self, worker);
}

function asStartFailure<Value>(step: () => Value): Value {
  try {
    return step();
  } catch (error) {
    if (!(error instanceof ConfigError)) throw error;
    const line = `nginx: [emerg] ${error.message}\n`;
    const keptTrying = error.message.includes('Address already in use');
    throw new StartFailure(keptTrying ? `${line.repeat(BIND_TRIES)}nginx: [emerg] still could not bind()` : line);
  }
}

function statusPage({ active, requests }: State): Bytes {
  const open = Math.ceil(active) + 1;
  return `Active connections: ${open} \nserver accepts handled requests\n ${requests} ${requests} ${requests} \nReading: 0 Writing: ${open} Waiting: 0 \n`;
}

export const nginx: ServiceKind<NginxConfig, State> = {
  program: 'nginx',
  load: (placed, argv) => asStartFailure(() => loadConfig(placed, flagValue(argv, '-c'))),
  start(placed, config) {
    const { process } = placed;
    asStartFailure(() => {
      openLogs(placed, config);
      bind(placed, config);
      const failure = attempt(() => filesOf(placed).write(config.pidFile, `${process.pid}\n`));
      if (failure instanceof SystemError)
        throw new ConfigError(`open() "${config.pidFile}" failed ${describeErrno(failure)}`);
    });
    process.title = `nginx: master process ${process.title}`;
    process.memoryBytes = 8 * MIB;
    return {
      workers: Array.from({ length: config.workers }, () => addWorker(placed, config)),
      requests: 0,
      active: 0,
      busyMs: 0,
    };
  },
  onSignal(self, signal) {
    if (signal !== 'HUP' && signal !== 'USR1') return false;
    try {
      if (signal === 'HUP') reload(self);
      else reopenLogs(self);
    } catch (error) {
      if (!(error instanceof ConfigError)) throw error;
      writeLog(self, self.daemon.config.errorLog, logLine(self, 'emerg', error.message));
    }
    return true;
  },
  shutDown(self) {
    attempt(() => filesOf(self).unlink(self.daemon.config.pidFile));
  },
  tick(self, seconds) {
    const { config, state } = self.daemon;
    state.active = state.busyMs / (seconds * 1000);
    state.busyMs = 0;
    state.workers = state.workers.map((pid) => {
      if (self.host.processes.has(pid)) return pid;
      writeLog(self, config.errorLog, logLine(self, 'alert', `worker process ${pid} exited`));
      return addWorker(self, config);
    });
    const perWorker = (self.world.meters.get(self.process.unit ?? 'nginx')?.requests ?? 0) / seconds / config.workers;
    for (const worker of workersOf(self)) worker.cpu = perWorker * 0.0005;
  },
  serve(self, arrival, send) {
    const { config, state } = self.daemon;
    const { count } = arrival.request;
    const process = workersOf(self).find((worker) => !worker.stopped);
    if (!process) return [{ count, ms: Number.MAX_SAFE_INTEGER, failure: 'no-answer' }];
    const replies = serve({ world: self.world, host: self.host, process }, config, arrival, send, () =>
      statusPage(state),
    );
    state.requests += count;
    for (const reply of replies) state.busyMs += reply.count * reply.ms;
    return replies;
  },
  chainFor({ daemon: { config } }, connection, name) {
    const { server, tls } = serverFor(config.servers, connection, name);
    // A server with no certificate of its own leaves the handshake to the port's default one.
    const shown = server?.chain.length ? server : serverFor(config.servers, connection, '').server;
    return tls ? shown?.chain : undefined;
  },
  saturation: ({ daemon: { config, state } }) =>
    Math.min(1, (2 * state.active) / (config.workers * config.connections)),
};
