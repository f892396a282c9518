import { SECOND } from '../../../text/time.ts';
import type { Host } from '../../../world/world.ts';
import { jsonResponse } from '../../traffic/http.ts';
import { isLocked } from '../database.ts';
import { logEvent } from '../log.ts';
import { defineRole, stored, unavailable } from '../role.ts';
import { whole } from '../settings.ts';

const PRODUCTS = 1200;
const WARM_UP_MS = 8 * SECOND;
const COLD_BELOW = 0.6;

/** It is written to disk as it changes, so a restart neither empties nor fills it. */
const contentsOf = (host: Host): { keys: number } => stored({ host }, '/data/cache', () => ({ keys: 0.9 * PRODUCTS }));

export const hitShareOf = (host: Host): number => contentsOf(host).keys / PRODUCTS;

/** Holds rendered product pages for the frontend, each until it expires. */
export const cache = defineRole({
  name: 'cache',
  calls: [],
  settings: { ttl_seconds: whole(1) },
  start: (): { warmAt: number | null } => ({ warmAt: null }),
  routes: {
    'GET /cache/get': { cpuMs: 1, handle: ({ host }) => ({ hit_ratio: Number(hitShareOf(host).toFixed(3)) }) },
    'PUT /cache/set': {
      cpuMs: 1,
      handle({ host }, flow) {
        const contents = contentsOf(host);
        contents.keys = Math.min(PRODUCTS, contents.keys + flow.alive);
        return { stored: true };
      },
    },
  },
  controls: {
    '/cache/flush'(self) {
      const dropped = Math.round(contentsOf(self.host).keys);
      contentsOf(self.host).keys = 0;
      logEvent(self, 'warn', `flushed all ${dropped} keys`);
      return jsonResponse(200, { dropped });
    },
    // One scan of the table costs the database far less than a query for each page.
    '/cache/warmup'({ world, host, state }) {
      if (isLocked(host, false)) return jsonResponse(503, { error: 'sqlite: database is locked' });
      state.warmAt ??= world.now + WARM_UP_MS;
      return jsonResponse(202, { loading: PRODUCTS, seconds: Math.ceil((state.warmAt - world.now) / SECOND) });
    },
  },
  tick(self, { seconds }) {
    const { world, host, config, state } = self;
    contentsOf(host).keys *= config.ttl_seconds / (config.ttl_seconds + seconds);
    if (state.warmAt === null || state.warmAt > world.now) return;
    state.warmAt = null;
    contentsOf(host).keys = PRODUCTS;
    logEvent(self, 'info', `warm-up loaded ${PRODUCTS} keys`);
  },
  problem: ({ host }) =>
    hitShareOf(host) < COLD_BELOW
      ? unavailable(`cold: only ${Math.round(hitShareOf(host) * 100)}% of lookups hit`)
      : undefined,
  gauges: ({ host }) => [{ name: 'Hit ratio', value: Math.round(hitShareOf(host) * 100), unit: '%', limit: 100 }],
});
