import { defineRole } from '../role.ts';

/** Makes invoices from payments. */
export const billing = defineRole({
  name: 'billing',
  calls: ['payment', 'auth'],
  settings: {},
  start: () => null,
  routes: {
    'GET /invoices': {
      cpuMs: 14,
      handle(_self, flow) {
        flow.call('auth', 'GET /verify');
        flow.call('payment', 'GET /payments');
        return { invoices: [] };
      },
    },
  },
});
