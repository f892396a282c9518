import { defineRole } from '../role.ts';

/** Scrapes the other services and keeps their figures. */
export const metricsCollector = defineRole({
  name: 'metrics_collector',
  calls: ['config'],
  settings: {},
  start: () => null,
  routes: {
    'GET /query': {
      cpuMs: 8,
      handle(_self, flow) {
        flow.call('config', 'GET /config');
        return { series: 0 };
      },
    },
  },
});
