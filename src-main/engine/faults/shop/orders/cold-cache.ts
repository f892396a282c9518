import { hitShareOf } from '../../../services/shop/roles/cache.ts';
import { firstHost, type World } from '../../../world/world.ts';
import { defineFault, type Fault, NO_PARAMS } from '../../fault.ts';
import { inLog, inStatus, passesItsCheck, post } from '../props.ts';

/** Below this, the misses alone are more than the database can do. */
const TOO_COLD = 0.25;

function coldCache(world: World, origin: string): Fault {
  return {
    components: ['cache'],
    causes: ['overload'],
    involves: ['cache', 'frontend'],
    repair: passesItsCheck('cache'),
    clues: [
      inStatus('cache', { finding: 'Most lookups miss the cache', line: /of lookups hit|cache_hit_ratio [0-5]?\d$/m }),
      inLog('frontend', { finding: 'The queries that would fill it again fail in the database', line: /sqlite: / }),
    ],
    fixHint:
      'The cache cannot fill while every miss times out. Fill it some cheaper way, or let fewer customers in until it has.',
    fix: [{ command: `${post(world, 'cache', '/cache/warmup')}; sleep 15`, why: 'Load every page with one scan.' }],
    moves: [
      { kind: 'useless', command: 'restart_service cache' },
      { kind: 'useless', command: post(world, 'cache', '/cache/flush') },
    ],
    chain: [
      origin,
      'Every product page now needs a query, which is more than the database can do.',
      'The queries time out, so nothing is put back in the cache, and payments wait behind them.',
    ],
    lesson:
      'A cache that a database cannot live without is capacity, not a speed-up. When it is cold, the load that it causes keeps it cold. Warm it directly or shed load until it fills, and never flush it to be safe.',
  };
}

export const cacheInvalidation = defineFault({
  name: 'cache_invalidation',
  fleet: 'shop',
  canWait: true,
  params: NO_PARAMS,
  inject(stage) {
    stage.strike(post(stage.world, 'cache', '/cache/flush'));
    const fault = coldCache(stage.world, 'A price update flushed the whole cache at once.');
    // Turning customers away is harmless only here, where most of them fail anyway.
    const shedding = 'config gateway rate_limit=20; sleep 180; config gateway rate_limit=400';
    return { ...fault, moves: [{ kind: 'fix', command: shedding }, ...fault.moves] };
  },
});

/** It breaks nothing. The page comes late, and by then an earlier fault has kept the cache from being filled. */
export const cacheExpiry = defineFault({
  name: 'cache_expiry',
  fleet: 'shop',
  params: NO_PARAMS,
  inject(stage) {
    stage.passUntil('the cache is cold', () => hitShareOf(firstHost(stage.world)) < TOO_COLD);
    return coldCache(stage.world, 'While no page could be rendered, those in the cache expired one by one.');
  },
});
