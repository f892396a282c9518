import { SECOND } from '../../../text/time.ts';
import { childrenOf, endProcess } from '../../../world/processes.ts';
import { jsonResponse } from '../../traffic/http.ts';
import { DATABASE_SETTINGS, type Query, query } from '../database.ts';
import type { Flow } from '../flow.ts';
import { enqueue } from '../job-queue.ts';
import { defineRole, type Member, unavailable } from '../role.ts';
import { whole } from '../settings.ts';

const CHARGE_MS = 180;
const STATEMENT_MS = 300;
const SETTINGS = { ...DATABASE_SETTINGS, db_pool_size: whole(1, 1024) };

interface State {
  /** How long this tick's requests have asked to hold a connection, in all. */
  askedMs: number;
  /** The connections that the last tick needed at once: by Little's law, arrivals times the time that each is held. */
  needed: number;
}

type Payment = Member<typeof SETTINGS, State>;

const isPoolShort = ({ config, state }: Payment): boolean => state.needed > config.db_pool_size;

/** A transaction keeps its connection while it waits for the card processor. */
function transact(self: Payment, flow: Flow, processorMs: number, statement: Query): void {
  const { config, state } = self;
  state.askedMs += flow.alive * (processorMs + statement.ms);
  if (isPoolShort(self)) {
    const message = `no database connection came free in ${config.db_timeout_ms} ms (pool of ${config.db_pool_size})`;
    const unserved = flow.share(1 - config.db_pool_size / state.needed, `pool ${state.askedMs}`);
    flow.fail({ status: 500, message }, unserved, config.db_timeout_ms);
  }
  flow.ms += processorMs;
  query(self, flow, statement);
}

function authorise(flow: Flow): void {
  flow.call('gateway', 'GET /route');
  flow.call('auth', 'GET /verify');
}

/** Takes money. Each checkout leaves a job for the worker: to capture the payment, or to try it again. */
export const payment = defineRole({
  name: 'payment',
  calls: ['auth', 'gateway'],
  settings: SETTINGS,
  start: (): State => ({ askedMs: 0, needed: 0 }),
  routes: {
    'POST /checkout': {
      cpuMs: 25,
      handle(self, flow) {
        const arrived = flow.alive;
        flow.fail(unavailable('the job queue is full'), arrived - enqueue(self, 'capture_payment', arrived));
        authorise(flow);
        transact(self, flow, CHARGE_MS, { ms: 8, writes: true, adds: 'payments' });
        return { status: 'authorised' };
      },
    },
    'GET /payments': {
      cpuMs: 12,
      handle(self, flow) {
        authorise(flow);
        transact(self, flow, STATEMENT_MS, { ms: 6, writes: true, adds: 'audit_log' });
        return { payments: [] };
      },
    },
    'POST /payments/capture': {
      cpuMs: 10,
      handle(self, flow) {
        authorise(flow);
        transact(self, flow, 0, { ms: 6, writes: true });
        return { status: 'captured' };
      },
    },
    'GET /payments/status': { cpuMs: 2, handle: () => ({ accepting: true }) },
  },
  controls: {
    /** Gives up every transaction that is still open. Their jobs stay in the queue, and so are tried again. */
    '/payments/retry'({ host, process }) {
      const open = childrenOf(host, process.pid);
      for (const child of open) endProcess(host, child, { signal: 'TERM' });
      return jsonResponse(200, { rolled_back: open.length });
    },
  },
  tick({ state }, { seconds }) {
    state.needed = state.askedMs / (seconds * SECOND);
    state.askedMs = 0;
  },
  problem: (self) =>
    isPoolShort(self)
      ? unavailable(`connection pool exhausted: all ${self.config.db_pool_size} in use, and requests wait`)
      : undefined,
  gauges: ({ config, state }) => [
    { name: 'Connections wanted', value: Math.ceil(state.needed), unit: '', limit: config.db_pool_size },
  ],
});
