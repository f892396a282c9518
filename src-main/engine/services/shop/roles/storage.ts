import { defineRole } from '../role.ts';

/** Holds product photos and customers' uploads. */
export const storage = defineRole({
  name: 'storage',
  calls: [],
  settings: {},
  start: () => null,
  routes: {
    'GET /uploads': { cpuMs: 8, handle: () => ({ objects: 1 }) },
  },
});
