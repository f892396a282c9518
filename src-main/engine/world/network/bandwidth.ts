import type { Host, World } from '../world.ts';
import { type Path, reach } from './connect.ts';
import { bulkLimit } from './links.ts';
import type { Endpoint } from './sockets.ts';

export const LAN_MBPS = 1000;
/** What one more flow wins on a link that is already full. */
const LEAST_SHARE = 0.05;

/**
 * Pushes a bulk flow for this tick, and gives the megabits a second that arrive: none without a path there and back.
 * Flows share a full link in proportion to what they offer. Call it from a service's `tick`.
 */
export function offer(world: World, from: Host, { address, port }: Endpoint, mbps: number): number {
  const path = reach(world, from, { protocol: 'tcp', destination: address, port }, 0);
  if (typeof path === 'string' || !(mbps > 0)) return 0;
  let passing = mbps;
  for (const { link, near } of path.hops) {
    const limit = bulkLimit(link, near);
    const share = near.lastFlow.offered > limit ? limit / near.lastFlow.offered : 1;
    near.flow.offered += passing;
    passing = Math.max(0, Math.min(passing * share, limit - near.flow.carried));
    near.flow.carried += passing;
  }
  return passing;
}

/** The megabits a second that are left on a path for one copy by hand. */
export function spareMbps({ hops }: Path): number {
  const spare = hops.map(({ link, near }) => {
    const limit = bulkLimit(link, near);
    return Math.max(limit * LEAST_SHARE, limit - near.lastFlow.carried);
  });
  return Math.min(LAN_MBPS, ...spare);
}
