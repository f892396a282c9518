import type { Bytes } from '../../text/bytes.ts';
import { KIB, MIB } from '../../text/sizes.ts';
import { MINUTE } from '../../text/time.ts';
import { isNewPeriod } from '../../world/clock.ts';
import { readPlainSettings } from '../plain-settings.ts';
import { useCache } from '../redis/clients.ts';
import { report, type ServiceKind } from '../service.ts';

export const PRERENDER_CONFIG = '/etc/prerender.conf';
export const PAGE_PREFIX = 'page:';
const PAGES = { prefix: PAGE_PREFIX, population: 2_000_000, valueBytes: 180 * KIB, ttlSeconds: 0 };

const SETTINGS = {
  host: ['cache.internal', /^[\w.-]+$/],
  password: ['', /^\S*$/],
  pages_per_second: ['4', /^[1-9]\d{0,2}$/],
} as const;

/** Renders search pages ahead of time, and keeps them in Redis. There are far more pages than would ever fit. */
export const prerender: ServiceKind<Record<keyof typeof SETTINGS, Bytes>, { stored: number }> = {
  program: 'prerender',
  load: (placed) => readPlainSettings(placed, PRERENDER_CONFIG, SETTINGS),
  start({ process }) {
    process.memoryBytes = 120 * MIB;
    process.cpu = 0.2;
    return { stored: 0 };
  },
  tick(self, seconds) {
    const { world, daemon } = self;
    const { host, password, pages_per_second } = daemon.config;
    const count = Math.round(Number(pages_per_second) * seconds);
    const { error } = useCache(self, { host, port: 6379, password }, 'store', count, PAGES);
    if (!error) daemon.state.stored += count;
    if (!isNewPeriod(world, MINUTE)) return;
    report(self, error ?? `stored ${daemon.state.stored} pages as ${PAGE_PREFIX}N`);
    daemon.state.stored = 0;
  },
};
