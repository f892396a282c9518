import { defineRole } from '../role.ts';

/** Answers customers' searches. */
export const search = defineRole({
  name: 'search',
  calls: ['config', 'storage'],
  settings: {},
  start: () => null,
  routes: {
    'GET /search': {
      cpuMs: 20,
      handle(_self, flow) {
        flow.call('config', 'GET /config');
        flow.call('storage', 'GET /uploads');
        return { hits: 24 };
      },
    },
  },
});
