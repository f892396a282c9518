import { defineRole } from '../role.ts';

/** Sends mail. */
export const email = defineRole({
  name: 'email',
  calls: [],
  settings: {},
  start: () => null,
  routes: {
    'POST /send': { cpuMs: 6, handle: () => ({ queued: true }) },
  },
});
