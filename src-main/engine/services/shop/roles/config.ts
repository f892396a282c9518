import { defineRole } from '../role.ts';

/** Hands out the settings that several services share. */
export const config = defineRole({
  name: 'config',
  calls: [],
  settings: {},
  start: () => null,
  routes: {
    'GET /config': { cpuMs: 1, handle: () => ({ version: 1 }) },
  },
});
