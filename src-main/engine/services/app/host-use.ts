import { PROCESSES_PER_HOST } from '../../limits.ts';
import { SECOND } from '../../text/time.ts';
import { hash, hex32 } from '../../world/chance.ts';
import { periodsBegun } from '../../world/clock.ts';
import { cpuQuotaOf, isAtTasksLimit, unitOf } from '../../world/control-groups.ts';
import { attempt, SystemError } from '../../world/errno.ts';
import { addProcess, holdFile } from '../../world/processes.ts';
import { filesOf, type Placed, StartFailure } from '../service.ts';
import type { Request } from '../traffic/http.ts';
import type { AppConfig } from './config.ts';
import type { App } from './state.ts';

/** The share of a core that a busy worker uses. */
export const CORES_PER_WORKER = 0.8;
/** The standard streams, the listener and the connection to the cache. */
const FIXED_DESCRIPTORS = 5;
const RENDERER_LIFE_MS = 4 * SECOND;
/** Zombies stop short of the simulation's own limit, so that the player can still run commands. */
const MOST_PROCESSES = PROCESSES_PER_HOST - 100;

/** The setting that names the directory in which a route writes a file, if it is set. */
const WRITES_TO: Readonly<Record<string, readonly Extract<keyof AppConfig, `storage.${string}`>[]>> = {
  '/api/cart': ['storage.sessions', 'storage.scratch'],
  '/api/orders': ['storage.sessions'],
  '/api/checkout': ['storage.sessions', 'storage.scratch', 'storage.invoices'],
};

/** Under a CPU quota, more workers only share the same time. */
export const runnableWorkers = ({ host, process, daemon }: App): number =>
  Math.min(daemon.config['server.workers'], cpuQuotaOf(unitOf(host, process)) / CORES_PER_WORKER);

/** Like most daemons, it asks only whether some process has the number, not whether that is itself. */
export function claimPidFile(placed: Placed, path: string): void {
  if (path === '') return;
  const files = filesOf(placed);
  const pid = Number(attempt(() => files.read(path)));
  if (pid !== placed.process.pid && placed.host.processes.has(pid))
    throw new StartFailure(`fatal: already running as pid ${pid}, according to ${path}`);
  const failure = attempt(() => files.write(path, `${placed.process.pid}\n`));
  if (failure) throw new StartFailure(`fatal: write ${path}: ${failure.message}`);
}

export function releasePidFile(self: App): void {
  const path = self.daemon.config['server.pid_file'];
  if (path !== '') attempt(() => filesOf(self).unlink(path));
}

/** The descriptors that it needs once its photo cache is full. */
export const descriptorsWanted = (config: AppConfig): number =>
  FIXED_DESCRIPTORS + 1 + config['database.pool_size'] + config['photos.keep_open'];

function openPhotos(self: App, count: number): string | undefined {
  const { process, daemon } = self;
  const { 'photos.directory': directory, 'photos.keep_open': most, 'database.pool_size': pool } = daemon.config;
  const { state } = daemon;
  if (directory === '' || state.openPhotos >= most) return undefined;
  const photos = [...(filesOf(self).peek(directory)?.entries ?? [])];
  for (const [name, inode] of photos.slice(state.openPhotos, Math.min(most, state.openPhotos + count))) {
    const path = `${directory}/${name}`;
    if (FIXED_DESCRIPTORS + pool + process.files.length >= process.openFilesLimit)
      return `open ${path}: Too many open files`;
    holdFile(process, { inode, path, access: 'r' });
    state.openPhotos++;
  }
  return undefined;
}

function writeTemporary(self: App, directory: string): string | undefined {
  const files = filesOf(self);
  const path = `${directory}/${hex32(hash(self.world.seed, directory, self.process.pid))}.tmp`;
  const failure = attempt(() => {
    files.write(path, '{}\n');
    files.unlink(path);
  });
  return failure instanceof SystemError ? `create ${path}: ${failure.message}` : undefined;
}

/** Why the host cannot give these requests the files and processes that they need, if it cannot. */
export function hostRefusal(self: App, { path: whole, count }: Request): string | undefined {
  const { config, state } = self.daemon;
  const path = whole.includes('?') ? whole.slice(0, whole.indexOf('?')) : whole;
  if (path === '/api/products') return openPhotos(self, Math.ceil(count / 5));
  if (path === '/api/checkout' && state.cannotFork) return 'spawn receipt renderer: Resource temporarily unavailable';
  for (const key of WRITES_TO[path] ?? []) {
    const directory = config[key];
    const problem = directory === '' ? undefined : writeTemporary(self, directory);
    if (problem) return problem;
  }
  return undefined;
}

/** A renderer does one batch of receipts and exits. One that was detached is never waited for, and stays a zombie. */
export function runRenderers(self: App): void {
  const { world, host, process, daemon } = self;
  if (daemon.config['receipts.renderer'] !== 'detached') return;
  const due = periodsBegun(world, RENDERER_LIFE_MS);
  for (let left = due; left > 0; left--) {
    daemon.state.cannotFork = isAtTasksLimit(host, process) || host.processes.size >= MOST_PROCESSES;
    if (daemon.state.cannotFork) return;
    const name = 'render-receipt';
    addProcess(world, host, process, {
      role: 'worker',
      name,
      title: `[${name}] <defunct>`,
      memoryBytes: 0,
      zombie: true,
    });
  }
}
