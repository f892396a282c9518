import { SECOND } from '../../../text/time.ts';
import { jsonResponse } from '../../traffic/http.ts';
import { logEvent } from '../log.ts';
import { defineRole, type Member, type Problem, unavailable } from '../role.ts';
import { whole } from '../settings.ts';
import type { Tick } from '../tick.ts';

const TRIP_AFTER_MS = 6 * SECOND;
const SETTINGS = { rate_limit: whole(0), breaker_reset_seconds: whole(0) };

interface State {
  /** Customers' requests in this tick so far, and in a second of the last. */
  arrivals: number;
  perSecond: number;
  lookupError: string | null;
  failingSince: number | null;
  openedAt: number | null;
}

type Gateway = Member<typeof SETTINGS, State>;

function routingProblem({ state }: Gateway): Problem | undefined {
  if (state.openedAt !== null) return unavailable('the circuit breaker for dns is open');
  return state.lookupError ? unavailable(`cannot look up routes: ${state.lookupError}`) : undefined;
}

const shedShare = ({ config, state }: Gateway): number =>
  Math.max(0, 1 - config.rate_limit / Math.max(1, state.perSecond));

const overLimit = ({ config }: Gateway): Problem => ({
  status: 429,
  message: `over the rate limit of ${config.rate_limit} requests a second`,
});

function closeBreaker(self: Gateway): void {
  if (self.state.openedAt !== null) logEvent(self, 'info', 'circuit breaker for dns closed');
  Object.assign(self.state, { openedAt: null, failingSince: null, lookupError: null });
}

function refreshRoutes(self: Gateway, tick: Tick): void {
  const { world, config, state } = self;
  const resetMs = config.breaker_reset_seconds * SECOND;
  if (state.openedAt !== null && (resetMs === 0 || world.now < state.openedAt + resetMs)) return;
  const flow = tick.errand(Math.ceil(tick.seconds));
  flow.call('dns', 'GET /resolve?name=gateway.us-east-1.internal');
  if (flow.alive > 0) {
    closeBreaker(self);
    return;
  }
  state.lookupError = flow.failed[0]?.message ?? null;
  state.failingSince ??= world.now;
  if (world.now - state.failingSince < TRIP_AFTER_MS) return;
  const next =
    resetMs === 0 ? 'it stays open until it is reset by hand' : `next try in ${config.breaker_reset_seconds} s`;
  logEvent(self, 'error', `circuit breaker for dns opened after repeated failures; ${next}`);
  state.openedAt = world.now;
}

/** Decides whether a request may go on: it limits customers' rate, and knows the routes, which it looks up in dns. */
export const gateway = defineRole({
  name: 'gateway',
  calls: ['dns'],
  settings: SETTINGS,
  start: (): State => ({ arrivals: 0, perSecond: 0, lookupError: null, failingSince: null, openedAt: null }),
  routes: {
    'GET /admit': {
      cpuMs: 1,
      handle(self, flow) {
        self.state.arrivals += flow.alive;
        if (shedShare(self) > 0) flow.fail(overLimit(self), flow.share(shedShare(self), `shed ${self.state.arrivals}`));
        flow.fail(routingProblem(self));
        return { admitted: true };
      },
    },
    'GET /route': {
      cpuMs: 1,
      handle(self, flow) {
        flow.fail(routingProblem(self));
        return { routed: true };
      },
    },
  },
  controls: {
    '/gateway/reset_circuit'(self) {
      const was = self.state.openedAt === null ? 'closed' : 'open';
      closeBreaker(self);
      return jsonResponse(200, { breaker: 'closed', was });
    },
  },
  tick(self, tick) {
    self.state.perSecond = self.state.arrivals / tick.seconds;
    self.state.arrivals = 0;
    refreshRoutes(self, tick);
  },
  problem: (self) =>
    (self.state.openedAt !== null ? routingProblem(self) : undefined) ??
    (shedShare(self) > 0 ? overLimit(self) : undefined),
});
