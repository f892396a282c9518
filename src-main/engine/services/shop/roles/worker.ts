import type { Bytes } from '../../../text/bytes.ts';
import { MIB } from '../../../text/sizes.ts';
import { SECOND } from '../../../text/time.ts';
import { attempt } from '../../../world/errno.ts';
import { filesOf } from '../../service.ts';
import { jsonResponse } from '../../traffic/http.ts';
import {
  acknowledge,
  controlOf,
  deadLetter,
  firstPoison,
  oldestJob,
  QUEUE_LIMIT,
  setControl,
  UNTIL_EMPTY,
  USUAL_DRAIN_RATE,
  waitingJobs,
} from '../job-queue.ts';
import { logEvent, logEvery } from '../log.ts';
import { defineRole, type Member, unavailable } from '../role.ts';
import { whole } from '../settings.ts';
import type { Tick } from '../tick.ts';

const JOB_MS = 200;
const JOB_BYTES = 2 * MIB;

const SETTINGS = {
  prefetch: whole(1),
  job_timeout_seconds: whole(1),
  late_after_seconds: whole(1),
  max_attempts: { ...whole(0), otherwise: 0 },
};

/** Jobs that run together. They share the workers, so none is done until all are. */
interface Batch {
  size: number;
  ageMs: number;
  started: number;
  succeeded: number;
}

interface State {
  batch: Batch | null;
  /** Why the last jobs failed. Until one works again, it tries them singly. */
  stalledBy: string | null;
  timedOut: boolean;
  /** How often the job at the head of the queue has failed to decode. */
  attempts: number;
}

type Worker = Member<typeof SETTINGS, State>;

const durationOf = ({ config }: Worker, size: number): number => (size * JOB_MS) / config.workers;

/** The most jobs that can run together and still finish in time. */
const safeBatch = ({ config }: Worker): number => (config.job_timeout_seconds * SECOND * config.workers) / JOB_MS;

function runJobs(self: Worker, tick: Tick, count: number): number {
  const flow = tick.errand(count);
  flow.call('scheduler', 'GET /lease');
  flow.call('payment', 'POST /payments/capture');
  self.state.stalledBy = flow.alive === 0 ? (flow.failed[0]?.message ?? null) : null;
  return flow.alive;
}

/** Jobs are done in order, so one that cannot be decoded holds up all the others. It is tried once a second. */
function retryPoison(self: Worker, tick: Tick, name: Bytes): void {
  const { state, config } = self;
  state.attempts += tick.seconds;
  const failure = `${name}: cannot decode: customer is not a number (attempt ${Math.ceil(state.attempts)})`;
  if (config.max_attempts === 0 || state.attempts < config.max_attempts) {
    logEvery(self, 5 * SECOND, 'error', `${failure}; will retry`);
    return;
  }
  deadLetter(filesOf(self), name);
  state.attempts = 0;
  logEvent(self, 'error', `${failure}; moved to the dead letters`);
}

function takeBatch(self: Worker, tick: Tick): Batch | null {
  const files = filesOf(self);
  const { paused, drain } = controlOf(files);
  const waiting = waitingJobs(files).size;
  if (waiting === 0 && drain) attempt(() => setControl(files, { drain: null }));
  const allowed = drain ? Math.min(drain.perSecond, drain.left) : Number(!paused) * QUEUE_LIMIT;
  const offered = Math.min(waiting, self.config.prefetch, allowed);
  const blocking = firstPoison(self.world, self.host, Math.min(1, offered));
  if (blocking) retryPoison(self, tick, blocking.name);
  else self.state.attempts = 0;
  if (blocking || offered === 0 || (self.state.stalledBy !== null && runJobs(self, tick, 1) === 0)) return null;
  // Only now are the others read, since a stalled worker would read a full queue on every tick.
  const size = firstPoison(self.world, self.host, offered)?.ahead ?? offered;
  return { size, ageMs: 0, started: 0, succeeded: 0 };
}

function endBatch(self: Worker, { size, succeeded }: Batch, isDone: boolean): void {
  const { state, config } = self;
  const files = filesOf(self);
  const { drain } = controlOf(files);
  state.batch = null;
  state.timedOut = !isDone;
  const timeout = `the ${config.job_timeout_seconds} s job time-out`;
  if (isDone) acknowledge(self, succeeded);
  else logEvent(self, 'error', `${size} jobs in flight ran past ${timeout}; all go back to the queue`);
  if (isDone && drain)
    attempt(() => setControl(files, { drain: { ...drain, left: Math.max(0, drain.left - succeeded) } }));
}

/** Works on a batch for at most `ms`, and gives how long it did. A drain starts one batch a second. */
function advance(self: Worker, tick: Tick, batch: Batch, ms: number): number {
  const neededMs = durationOf(self, batch.size);
  const pacedMs = controlOf(filesOf(self)).drain ? Math.max(SECOND, neededMs) : neededMs;
  const endsAtMs = Math.min(pacedMs, self.config.job_timeout_seconds * SECOND);
  const spentMs = Math.max(0, Math.min(ms, endsAtMs - batch.ageMs));
  const isOver = spentMs < ms || batch.ageMs + spentMs >= endsAtMs;
  batch.ageMs += spentMs;
  const isDone = isOver && neededMs <= endsAtMs;
  const due =
    (isDone ? batch.size : Math.min(batch.size, Math.floor((batch.size * batch.ageMs) / neededMs))) - batch.started;
  if (due > 0) batch.succeeded += runJobs(self, tick, due);
  batch.started += Math.max(0, due);
  if (self.state.stalledBy !== null) self.state.batch = null;
  else if (isOver) endBatch(self, batch, isDone);
  return spentMs;
}

function lateBy(self: Worker): number {
  const { world, host } = self;
  return world.now - (oldestJob(host, filesOf(self))?.modifiedAt ?? world.now);
}

/** Finishes orders in the background: it takes jobs from the queue and has each payment captured. */
export const worker = defineRole({
  name: 'worker',
  calls: ['scheduler', 'payment'],
  settings: SETTINGS,
  start: (): State => ({ batch: null, stalledBy: 'starting', timedOut: false, attempts: 0 }),
  routes: {
    'GET /orders': {
      cpuMs: 30,
      handle(self, flow) {
        const { config, state } = self;
        flow.ms *= Math.max(1, (state.batch?.size ?? 0) / config.workers);
        const isLate = lateBy(self) > config.late_after_seconds * SECOND;
        if (isLate) flow.fail(unavailable('the order is still waiting in the job queue'));
        return { order: 'confirmed' };
      },
    },
    'GET /jobs': { cpuMs: 5, handle: (self) => ({ waiting: waitingJobs(filesOf(self)).size }) },
  },
  controls: {
    '/queue/drain'(self, query) {
      const perSecond = whole(1, QUEUE_LIMIT).read(query.get('rate') ?? String(USUAL_DRAIN_RATE));
      if (!perSecond) return jsonResponse(400, { error: `rate must be from 1 to ${QUEUE_LIMIT} jobs a second` });
      setControl(filesOf(self), { drain: { perSecond, left: UNTIL_EMPTY } });
      return jsonResponse(202, { draining: waitingJobs(filesOf(self)).size, rate: perSecond });
    },
  },
  tick(self, tick) {
    const { state, runtime } = self;
    const { paused, drain } = controlOf(filesOf(self));
    // A pause or a drain calls back what was handed out beyond it.
    if ((state.batch?.size ?? 0) > (drain?.perSecond ?? (paused ? 0 : self.config.prefetch))) state.batch = null;
    let largest = 0;
    for (let leftMs = tick.seconds * SECOND; leftMs > 0; ) {
      state.batch ??= takeBatch(self, tick);
      if (!state.batch) break;
      largest = Math.max(largest, state.batch.size);
      leftMs -= Math.max(JOB_MS, advance(self, tick, state.batch, leftMs));
      if (state.stalledBy !== null) break;
    }
    runtime.heldBytes = largest * JOB_BYTES;
    if (largest === 0) state.timedOut = false;
    if (state.stalledBy && state.stalledBy !== 'starting')
      logEvery(self, 10 * SECOND, 'error', `jobs fail and stay in the queue: ${state.stalledBy}`);
  },
  problem(self) {
    const files = filesOf(self);
    const depth = waitingJobs(files).size;
    if (self.state.timedOut) return unavailable(`overloaded: jobs time out, and ${depth} wait`);
    if (self.state.attempts > 0) return unavailable(`${depth} jobs wait behind one that keeps failing`);
    if (controlOf(files).paused) return unavailable(`the queue is paused with ${depth} jobs waiting`);
    return depth > safeBatch(self) ? unavailable(`${depth} jobs wait in the queue`) : undefined;
  },
  gauges: (self) => [
    { name: 'Queue depth', value: waitingJobs(filesOf(self)).size, unit: 'jobs', limit: QUEUE_LIMIT },
    { name: 'Oldest job', value: Math.round(lateBy(self) / SECOND), unit: 's', limit: null },
  ],
});
