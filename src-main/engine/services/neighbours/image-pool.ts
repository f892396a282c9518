import { MIB } from '../../text/sizes.ts';
import { cpuQuotaOf, noteThrottling, unitOf } from '../../world/control-groups.ts';
import { addProcess, childrenOf, endProcess } from '../../world/processes.ts';
import { thrashing } from '../../world/resources.ts';
import { flagValue, report, type ServiceKind, StartFailure } from '../service.ts';

export const IMAGE_WORKER_BYTES = 520 * MIB;
const GROWTH_PER_SECOND = 8 * MIB;
const MOST_WORKERS = 64;

/** Works through a backlog of images with a pool of processes. It carries on without a worker that dies. */
export const imagePool: ServiceKind<{ workers: number }, { workers: number }> = {
  program: 'image-pool',
  load(_, argv) {
    const workers = Number(flagValue(argv, '--workers'));
    if (!Number.isInteger(workers) || workers < 1 || workers > MOST_WORKERS)
      throw new StartFailure(`--workers must be a number from 1 to ${MOST_WORKERS}`);
    return { workers };
  },
  start(placed, { workers }) {
    const { world, host, process } = placed;
    const { name } = process;
    for (let index = 1; index <= workers; index++)
      addProcess(world, host, process, { role: 'worker', name, title: `${name}: worker ${index}` });
    report(placed, `started ${workers} workers; each needs about ${IMAGE_WORKER_BYTES / MIB} MB`);
    return { workers };
  },
  tick(self, seconds) {
    const { host, process, daemon } = self;
    const workers = childrenOf(host, process.pid);
    if (workers.length < daemon.state.workers) report(self, `lost a worker; carrying on with ${workers.length}`);
    daemon.state.workers = workers.length;
    if (workers.length === 0) endProcess(host, process, { status: 1 });
    const wanted = Math.min(workers.length, host.cores / 2);
    const quota = cpuQuotaOf(unitOf(host, process));
    const cores = Math.min(wanted, quota) / Math.sqrt(thrashing(host));
    if (quota < wanted) noteThrottling(process, quota / wanted, seconds);
    for (const worker of workers) {
      worker.memoryBytes = Math.min(IMAGE_WORKER_BYTES, worker.memoryBytes + GROWTH_PER_SECOND * seconds);
      worker.cpu = cores / workers.length;
    }
  },
};
