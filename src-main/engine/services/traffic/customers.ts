import { MINUTE } from '../../text/time.ts';
import { chance } from '../../world/chance.ts';
import { CUSTOMERS, meterFor, record } from '../../world/meters.ts';
import type { World } from '../../world/world.ts';
import { portion } from './http.ts';
import { send } from './send.ts';

const PATIENCE_MS = 30_000;
const HTTPS_PORT = 443;
/** The others use the shop's mobile app or its API. */
const BROWSER_SHARE = 0.7;
const SWELL_MS = 3 * MINUTE;

/** Demand drifts by up to a fifth over minutes, and jitters a little from tick to tick. */
function demand({ seed, now, fleet, surge }: World): number {
  const swell = Math.floor(now / SWELL_MS);
  const along = now / SWELL_MS - swell;
  const drift = chance(seed, 'swell', swell) * (1 - along) + chance(seed, 'swell', swell + 1) * along;
  const perSecond = fleet.traffic.perSecond * (surge && now <= surge.until ? surge.times : 1);
  return perSecond * (0.8 + 0.4 * drift) * (0.96 + 0.08 * chance(seed, 'jitter', now));
}

/** Customers come whatever the player does, so turning traffic away serves nobody. */
export function serveCustomers(world: World, seconds: number): void {
  const { site: mainSite, port, through, routes } = world.fleet.traffic;
  const meter = meterFor(world, CUSTOMERS);
  const total = Math.ceil(demand(world) * seconds);
  for (const { method, path, share, https, site = mainSite } of routes) {
    const count = portion(world, total, share, path);
    if (count === 0) continue;
    const target = {
      name: site,
      port: https ? HTTPS_PORT : port,
      tls: https,
      timeoutMs: PATIENCE_MS,
      certifiedName: https ? site : undefined,
      browserShare: BROWSER_SHARE,
    };
    const headers = new Map([['host', site]]);
    const request = { method, path, headers, body: '', count, windowMs: seconds * 1000, hops: 0 };
    for (const reply of send(world, through, target, request)) {
      const isServed = 'response' in reply && reply.response.fulfilled === true;
      record(meter, reply.count, reply.ms, !isServed);
      world.tally[isServed ? 'served' : 'failed'] += reply.count;
    }
  }
}
