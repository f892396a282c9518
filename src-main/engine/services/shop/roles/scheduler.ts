import { SECOND } from '../../../text/time.ts';
import { attempt } from '../../../world/errno.ts';
import { parseOnce } from '../../../world/files/disk.ts';
import { jsonResponse } from '../../http.ts';
import { filesOf } from '../../service.ts';
import { enqueue } from '../job-queue.ts';
import { logEvent, logEvery } from '../log.ts';
import { defineRole, type Member, type Problem, unavailable } from '../role.ts';

export const LOCK_FILE = '/data/scheduler/leader.lock';
const RENEWALS_PER_SECOND = 0.5;

function holderOf(self: Member): number | undefined {
  const lock = filesOf(self).peek(LOCK_FILE);
  return lock && parseOnce(lock, Number.parseInt);
}

function waiting(self: Member): Problem | undefined {
  const holder = holderOf(self);
  if (holder === self.process.pid) return undefined;
  return unavailable(holder === undefined ? 'not the leader yet' : `not the leader: ${LOCK_FILE} names pid ${holder}`);
}

function takeLock(self: Member): void {
  filesOf(self).write(LOCK_FILE, `${self.process.pid}\n`);
  logEvent(self, 'info', 'took the leader lock');
}

/** Queues subscription renewals as they fall due, and leases jobs to the worker. Only the holder of its lock may. */
export const scheduler = defineRole({
  name: 'scheduler',
  calls: [],
  settings: {},
  start: () => null,
  routes: {
    'GET /lease': {
      cpuMs: 2,
      handle(self, flow) {
        flow.fail(waiting(self));
        return { leased: true };
      },
    },
  },
  controls: {
    '/scheduler/unstick'(self) {
      const was = holderOf(self) ?? null;
      takeLock(self);
      return jsonResponse(200, { leader: self.process.pid, was });
    },
  },
  tick(self, tick) {
    if (holderOf(self) === undefined) attempt(() => takeLock(self));
    const problem = waiting(self);
    if (problem) logEvery(self, 10 * SECOND, 'warn', problem.message);
    else enqueue(self, 'renew_subscription', tick.due(RENEWALS_PER_SECOND));
  },
  problem: waiting,
  shutDown(self) {
    if (!waiting(self)) attempt(() => filesOf(self).unlink(LOCK_FILE));
  },
});
