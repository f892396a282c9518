import { childrenOf, endProcess } from '../../../world/processes.ts';
import { jsonResponse } from '../../http.ts';
import { DATABASE_SETTINGS, query } from '../database.ts';
import type { Flow } from '../flow.ts';
import { enqueue } from '../job-queue.ts';
import { defineRole, unavailable } from '../role.ts';

const CARD_PROCESSOR_MS = 180;

function authorise(flow: Flow): void {
  flow.call('gateway', 'GET /route');
  flow.call('auth', 'GET /verify');
}

/** Takes money. Each checkout leaves a job for the worker: to capture the payment, or to try it again. */
export const payment = defineRole({
  name: 'payment',
  calls: ['auth', 'gateway'],
  settings: DATABASE_SETTINGS,
  start: () => null,
  routes: {
    'POST /checkout': {
      cpuMs: 25,
      handle(self, flow) {
        const arrived = flow.alive;
        flow.fail(unavailable('the job queue is full'), arrived - enqueue(self, 'capture_payment', arrived));
        authorise(flow);
        flow.ms += CARD_PROCESSOR_MS;
        query(self, flow, { ms: 8, writes: true, adds: 'payments' });
        return { status: 'authorised' };
      },
    },
    'GET /payments': {
      cpuMs: 12,
      handle(self, flow) {
        authorise(flow);
        query(self, flow, { ms: 6, writes: true, adds: 'audit_log' });
        return { payments: [] };
      },
    },
    'POST /payments/capture': {
      cpuMs: 10,
      handle(self, flow) {
        authorise(flow);
        query(self, flow, { ms: 6, writes: true });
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
});
