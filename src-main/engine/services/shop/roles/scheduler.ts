import { SECOND } from '../../../text/time.ts';
import { attempt } from '../../../world/errno.ts';
import { parseOnce } from '../../../world/files/disk.ts';
import type { Host } from '../../../world/world.ts';
import { filesOf } from '../../service.ts';
import { jsonResponse } from '../../traffic/http.ts';
import { enqueue } from '../job-queue.ts';
import { logEvent, logEvery } from '../log.ts';
import { defineRole, type Member, type Problem, stored, unavailable } from '../role.ts';
import { SWITCH } from '../settings.ts';

export const LOCK_FILE = '/data/scheduler/leader.lock';
/** While this exists, the lock binds even a scheduler that is set to ignore it. */
export const FENCE_FILE = '/data/scheduler/fence';
const RENEWALS_PER_SECOND = 0.5;

const SETTINGS = { ignore_lock: { ...SWITCH, otherwise: false } };

type Scheduler = Member<typeof SETTINGS>;

interface Renewals {
  /** When renewals were last queued, and by whom. */
  queuedAt: number;
  queuedBy: number;
  /** How many have been queued a second time, and when that last happened. */
  repeats: number;
  repeatedAt: number;
}

export const renewalsOf = (host: Host): Renewals =>
  stored({ host }, '/data/scheduler', () => ({ queuedAt: 0, queuedBy: 0, repeats: 0, repeatedAt: 0 }));

function holderOf(self: Scheduler): number | undefined {
  const lock = filesOf(self).peek(LOCK_FILE);
  return lock && parseOnce(lock, Number.parseInt);
}

function waiting(self: Scheduler): Problem | undefined {
  const holder = holderOf(self);
  if (holder === self.process.pid || (self.config.ignore_lock && !filesOf(self).peek(FENCE_FILE))) return undefined;
  return unavailable(holder === undefined ? 'not the leader yet' : `not the leader: ${LOCK_FILE} names pid ${holder}`);
}

function repeating({ world, host }: Scheduler): Problem | undefined {
  const { repeats, repeatedAt } = renewalsOf(host);
  return repeatedAt >= world.tickedAt ? unavailable(`${repeats} renewals have been queued twice`) : undefined;
}

function takeLock(self: Scheduler): void {
  filesOf(self).write(LOCK_FILE, `${self.process.pid}\n`);
  logEvent(self, 'info', 'took the leader lock');
}

function queueRenewals(self: Scheduler, due: number): void {
  const { world, host, process } = self;
  const renewals = renewalsOf(host);
  const queued = enqueue(self, 'renew_subscription', due);
  if (renewals.queuedAt === world.now) {
    renewals.repeats += queued;
    renewals.repeatedAt = world.now;
    logEvery(
      self,
      10 * SECOND,
      'warn',
      `the same renewals were queued by pid ${renewals.queuedBy} and pid ${process.pid}`,
    );
  }
  renewals.queuedAt = world.now;
  renewals.queuedBy = process.pid;
}

/** Queues subscription renewals as they fall due, and leases jobs to the worker. Only the holder of its lock should. */
export const scheduler = defineRole({
  name: 'scheduler',
  calls: [],
  settings: SETTINGS,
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
      filesOf(self).write(FENCE_FILE, 'Only the holder of leader.lock may queue jobs.\n');
      return jsonResponse(200, { leader: self.process.pid, was, others: 'fenced' });
    },
  },
  tick(self, tick) {
    if (!self.config.ignore_lock && holderOf(self) === undefined) attempt(() => takeLock(self));
    const problem = waiting(self);
    if (!problem) queueRenewals(self, tick.due(RENEWALS_PER_SECOND));
    else if (!self.config.ignore_lock) logEvery(self, 10 * SECOND, 'warn', problem.message);
  },
  problem: (self) => waiting(self) ?? repeating(self),
  shutDown(self) {
    if (holderOf(self) === self.process.pid) attempt(() => filesOf(self).unlink(LOCK_FILE));
  },
});
