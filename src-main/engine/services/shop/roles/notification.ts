import { defineRole } from '../role.ts';

/** Tells customers and partners what became of an order. */
export const notification = defineRole({
  name: 'notification',
  calls: ['email', 'worker'],
  settings: {},
  start: () => null,
  routes: {
    'POST /notifications': {
      cpuMs: 8,
      handle(_self, flow) {
        flow.call('worker', 'GET /jobs');
        flow.call('email', 'POST /send');
        return { sent: true };
      },
    },
  },
});
