import type { Bytes } from '../../../text/bytes.ts';
import { SECOND } from '../../../text/time.ts';
import type { Host } from '../../../world/world.ts';
import { jsonResponse } from '../../traffic/http.ts';
import { offer } from '../../work-queue.ts';
import { logEvent, logEvery } from '../log.ts';
import { defineRole, type Member, stored, unavailable } from '../role.ts';
import { whole } from '../settings.ts';
import type { Tick } from '../tick.ts';

const WEBHOOKS_PER_SECOND = 1;
/** How long posting one to a partner takes a worker. */
const WEBHOOK_MS = 250;
const USUAL_DRAIN_RATE = 60;
const MOST_AT_ONCE = 10_000;

const SETTINGS = { webhook_concurrency: whole(1), webhook_timeout_ms: whole(1) };

interface Outbox {
  pending: number;
  /** While this is set, no more than this many start in a second. It ends when none is pending. */
  drainRate: number | null;
}

/** Whether the workers are all taken by deliveries that time out and start again. */
type Notification = Member<typeof SETTINGS, { isSwamped: boolean }>;

export const outboxOf = (host: Host): Outbox =>
  stored({ host }, '/data/notification', () => ({ pending: 0, drainRate: null }));

/** Deliveries that run together share the workers, so none is done until all are. */
const timesOut = ({ config }: Notification, inFlight: number): boolean =>
  (Math.max(inFlight, config.workers) * WEBHOOK_MS) / config.workers > config.webhook_timeout_ms;

function attemptsIn(self: Notification, { seconds }: Tick, inFlight: number): number {
  const { workers, webhook_concurrency, webhook_timeout_ms } = self.config;
  const { pending, drainRate } = outboxOf(self.host);
  if (timesOut(self, inFlight)) return Math.ceil((inFlight * seconds * SECOND) / Math.max(SECOND, webhook_timeout_ms));
  const perSecond = (Math.min(workers, webhook_concurrency) * SECOND) / WEBHOOK_MS;
  return Math.min(pending, Math.ceil(Math.min(perSecond, drainRate ?? perSecond) * seconds));
}

/** Tries all that it may, with no back-off, and gives the reason if none got through. */
function deliver(self: Notification, tick: Tick): Bytes | undefined {
  const { config, state, runtime } = self;
  const outbox = outboxOf(self.host);
  const inFlight = Math.min(outbox.pending, config.webhook_concurrency, outbox.drainRate ?? outbox.pending);
  const attempts = attemptsIn(self, tick, inFlight);
  const flow = tick.errand(attempts);
  flow.call('payment', 'GET /payments/status');
  flow.call('email', 'POST /send');
  offer(runtime.queue, flow.alive, WEBHOOK_MS);
  state.isSwamped = flow.alive > 0 && timesOut(self, (inFlight * flow.alive) / attempts);
  if (state.isSwamped) return `${inFlight} in flight ran past ${config.webhook_timeout_ms} ms; trying all again now`;
  outbox.pending -= Math.min(outbox.pending, flow.alive);
  if (outbox.pending === 0) outbox.drainRate = null;
  return flow.alive === 0 ? flow.failed[0]?.message : undefined;
}

/** Tells customers what became of an order, and partners too, by webhook. One pool of workers does both. */
export const notification = defineRole({
  name: 'notification',
  calls: ['email', 'worker', 'payment'],
  settings: SETTINGS,
  start: () => ({ isSwamped: false }),
  routes: {
    'POST /notifications': {
      cpuMs: 8,
      handle({ state, config }, flow) {
        if (state.isSwamped)
          flow.fail(unavailable(`no worker came free in ${config.timeout_ms} ms`), flow.alive, config.timeout_ms);
        flow.call('worker', 'GET /jobs');
        flow.call('email', 'POST /send');
        return { sent: true };
      },
    },
  },
  controls: {
    '/webhooks/drain'({ host }, query) {
      const rate = whole(1, MOST_AT_ONCE).read(query.get('rate') ?? String(USUAL_DRAIN_RATE));
      if (!rate) return jsonResponse(400, { error: `rate must be from 1 to ${MOST_AT_ONCE} webhooks a second` });
      outboxOf(host).drainRate = rate;
      return jsonResponse(202, { draining: outboxOf(host).pending, rate });
    },
    '/webhooks/replay'(self, query) {
      const events = whole(1, MOST_AT_ONCE).read(query.get('events') ?? '');
      if (!events) return jsonResponse(400, { error: `events must be from 1 to ${MOST_AT_ONCE}` });
      outboxOf(self.host).pending += events;
      logEvent(self, 'info', `put the last ${events} events in the outbox again`);
      return jsonResponse(202, { pending: outboxOf(self.host).pending });
    },
  },
  tick(self, tick) {
    const outbox = outboxOf(self.host);
    outbox.pending += tick.due(WEBHOOKS_PER_SECOND);
    const failure = deliver(self, tick);
    if (failure) logEvery(self, 4 * SECOND, 'error', `${outbox.pending} webhooks are pending: ${failure}`);
  },
  problem: ({ host, state }) =>
    state.isSwamped
      ? unavailable(`overloaded: deliveries time out, and ${outboxOf(host).pending} webhooks are pending`)
      : undefined,
  gauges: ({ host }) => [{ name: 'Webhooks pending', value: outboxOf(host).pending, unit: 'webhooks', limit: null }],
});
