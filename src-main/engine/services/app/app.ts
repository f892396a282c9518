import { MIB } from '../../text/sizes.ts';
import { MINUTE } from '../../text/time.ts';
import { isNewPeriod } from '../../world/clock.ts';
import { noteThrottling } from '../../world/control-groups.ts';
import { attempt } from '../../world/errno.ts';
import { closeListeners, listen } from '../../world/network/sockets.ts';
import { endProcess } from '../../world/processes.ts';
import { thrashing } from '../../world/resources.ts';
import { openLog, writeLines } from '../logs.ts';
import { report, type ServiceKind, StartFailure } from '../service.ts';
import { emptyQueue, workOff } from '../work-queue.ts';
import { signalsPanic } from './bot-signals.ts';
import { type AppConfig, loadConfig } from './config.ts';
import { CORES_PER_WORKER, claimPidFile, releasePidFile, runnableWorkers, runRenderers } from './host-use.ts';
import { logEvent, reconnectLines } from './log.ts';
import { APP_PROGRAM } from './peers.ts';
import { serve } from './serve.ts';
import type { App, AppState } from './state.ts';

const BOOT_MS = 1500;
const PRELOAD_MS = 7;
const BASE_BYTES = 380 * MIB;
const BYTES_PER_WORKER = 12 * MIB;
/** The pool reconnects with no back-off and logs every failure, so a dead database floods the log. */
const RECONNECTS_PER_SECOND = 900;
const PANIC_STATUS = 101;

const bootMs = (config: AppConfig): number => BOOT_MS + (config['server.preload_products'] - 1) * PRELOAD_MS;

function die(self: App, message: string, status: number): void {
  report(self, message, { priority: 'err' });
  endProcess(self.host, self.process, { status });
}

function openPort(self: App): void {
  const { config, state } = self.daemon;
  const endpoint = { address: config['server.bind'], port: config['server.port'] };
  const place = `${endpoint.address}:${endpoint.port}`;
  const failure = attempt(() => listen(self.host, self.process, endpoint, config['server.backlog']));
  state.listensAt = null;
  if (failure) die(self, `fatal: listen on ${place}: ${failure.message}`, 1);
  else logEvent(self, config, 'info', `[main] listening on ${place} workers=${config['server.workers']}`);
}

function reconnect(self: App, problem: string, seconds: number): void {
  const { config } = self.daemon;
  const attempts = Math.round(RECONNECTS_PER_SECOND * Math.min(8, config['database.pool_size']) * seconds);
  if (writeLines(self, config['log.file'], reconnectLines(problem), attempts, seconds * 1000)) return;
  die(self, `thread 'db-pool' panicked: write ${config['log.file']}: No space left on device`, PANIC_STATUS);
}

/** The thread that accepts connections dies and takes the socket with it. The rest of the process lives on. */
export function loseAcceptor(self: App, reason: string): void {
  const message = `thread 'acceptor' panicked: accept: ${reason}`;
  closeListeners(self.host, self.process);
  logEvent(self, self.daemon.config, 'error', `[main] ${message}`);
  report(self, message, { priority: 'err' });
}

/** The shop's own web application. */
export const app: ServiceKind<AppConfig, AppState> = {
  program: APP_PROGRAM,
  load: loadConfig,
  start(placed, config, version) {
    const path = config['log.file'];
    claimPidFile(placed, config['server.pid_file']);
    const failure = attempt(() => openLog(placed, path));
    if (failure) throw new StartFailure(`fatal: open ${path}: ${failure.message}`);
    const greeting = `[main] starting shop-app version=${version} pid=${placed.process.pid}`;
    if (!logEvent(placed, { ...config, 'log.level': 'info' }, 'info', greeting))
      throw new StartFailure(`fatal: write ${path}: No space left on device`);
    placed.process.memoryBytes = BASE_BYTES;
    const listensAt = placed.world.now + bootMs(config);
    const preloaded = config['server.preload_products'];
    if (preloaded > 1) logEvent(placed, config, 'info', `[main] preloading ${preloaded} products before listening`);
    return {
      version,
      listensAt,
      queue: emptyQueue(),
      leakedBytes: 0,
      responses: new Map(),
      databaseError: null,
      logFailing: false,
      openPhotos: 0,
      cannotFork: false,
      computedMs: 0,
      connectedPhones: 0,
    };
  },
  isReady: ({ daemon }) => daemon.state.listensAt === null,
  startUpMs: ({ daemon }) => bootMs(daemon.config),
  onSignal(self, signal) {
    if (signal !== 'HUP') return false;
    const { config } = self.daemon;
    const failure = attempt(() => openLog(self, config['log.file']));
    if (failure) report(self, `error: reopen ${config['log.file']}: ${failure.message}`, { priority: 'err' });
    else logEvent(self, config, 'info', '[main] SIGHUP: log reopened; other settings need a restart');
    return true;
  },
  shutDown(self) {
    releasePidFile(self);
    logEvent(self, self.daemon.config, 'info', '[main] SIGTERM: shutting down');
  },
  tick(self, seconds) {
    const { world, host, process, daemon } = self;
    const { config, state } = daemon;
    const workers = config['server.workers'];
    const runnable = runnableWorkers(self);
    runRenderers(self);
    workOff(state.queue, runnable, config['server.backlog'], seconds);
    const isThrottled = runnable < workers && state.queue.utilisation === 1;
    const computing = isThrottled ? runnable : Math.min(runnable, state.computedMs / (seconds * 1000));
    if (isThrottled) noteThrottling(process, runnable / workers, seconds);
    state.computedMs = 0;
    process.memoryBytes = BASE_BYTES + workers * BYTES_PER_WORKER + state.leakedBytes;
    process.cpu = Math.min(host.cores, (computing / Math.sqrt(thrashing(host))) * CORES_PER_WORKER);
    if (isNewPeriod(world, MINUTE)) {
      logEvent(
        self,
        config,
        'info',
        `[stats] heap=${Math.round(process.memoryBytes / MIB)}MB busy_workers=${Math.round(state.queue.utilisation * workers)}/${workers}`,
      );
    }
    const problem = state.databaseError;
    state.databaseError = null;
    const panic = signalsPanic(self);
    if (panic) die(self, panic, PANIC_STATUS);
    else if (state.listensAt !== null && state.listensAt <= world.now) openPort(self);
    else if (problem) reconnect(self, problem, seconds);
  },
  serve,
  saturation: ({ daemon }) => daemon.state.queue.utilisation,
};
