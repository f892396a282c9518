import { jsonIn } from '../../traffic/http.ts';
import { DATABASE_SETTINGS, query } from '../database.ts';
import { defineRole } from '../role.ts';

const PAGE_QUERY = { ms: 60, writes: false };

/** Renders product pages: from the cache if it can, else from the database, and then it fills the cache. */
export const frontend = defineRole({
  name: 'frontend',
  calls: ['gateway', 'auth', 'cache'],
  settings: DATABASE_SETTINGS,
  start: () => null,
  routes: {
    'GET /products': {
      cpuMs: 10,
      handle(self, flow) {
        flow.call('gateway', 'GET /route');
        flow.call('auth', 'GET /verify');
        const found = flow.call('cache', 'GET /cache/get');
        const misses = flow.share(1 - Number(jsonIn(found).hit_ratio ?? 0), 'cache misses');
        flow.call('cache', 'PUT /cache/set', query(self, flow, PAGE_QUERY, misses));
        return { products: [{ id: 1041, name: 'Enamel mug', price_cents: 1400 }] };
      },
    },
  },
});
