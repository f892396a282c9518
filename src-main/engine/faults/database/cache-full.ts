import { PAGE_PREFIX, PRERENDER_CONFIG } from '../../services/neighbours/prerender.ts';
import { usedBytes } from '../../services/redis/memory.ts';
import { redis } from '../../services/redis/redis.ts';
import { instancesOf } from '../../services/service.ts';
import { DAY, MINUTE } from '../../text/time.ts';
import { hostNamed, type World } from '../../world/world.ts';
import { defineFault, NO_PARAMS, unlessFlawed } from '../fault.ts';
import { noteChange } from '../props/changes.ts';
import { installDaemon } from '../props/install.ts';
import { on } from '../props/shell-text.ts';
import { WEB_HOSTS } from '../props/web-tier.ts';
import { startsAtBoot } from '../signs.ts';
import { appLogSays, changeLogSays, PRIMARY } from './props.ts';

const CLI = 'redis-cli -a example-only --no-auth-warning';

const cache = (...commands: string[]): string => on(PRIMARY, commands.map((command) => `${CLI} ${command}`).join('; '));

/** Redis is safe if it may evict the pages, or if they no longer come and there is room. */
function shortfallIn(world: World, host: string): string | undefined {
  const [server] = instancesOf(redis, world, hostNamed(world, PRIMARY));
  if (!server) return 'Redis is down';
  const { config, state } = server.daemon;
  const limit = Number(config.maxmemory);
  if (limit === 0 || limit > server.host.memoryBytes / 2) return 'Redis may take the memory that PostgreSQL needs';
  if (config['maxmemory-policy'].startsWith('allkeys')) return undefined;
  const isFed =
    hostNamed(world, host).units.get('prerender')?.state === 'active' || startsAtBoot(world, host, 'prerender');
  return isFed || usedBytes(state.data) > 0.9 * limit
    ? 'it will fill again, and may not evict what fills it'
    : undefined;
}

export const cacheFull = defineFault({
  name: 'cache_full',
  fleet: 'web-tier',
  params: NO_PARAMS,
  inject(stage) {
    const { dice } = stage;
    const db = stage.on(PRIMARY);
    const host = dice.pick(WEB_HOSTS);
    const web = stage.on(host);
    db.sh(
      `sed -i 's/^maxmemory-policy.*/maxmemory-policy noeviction/' /etc/redis/redis.conf; ${CLI} config set maxmemory-policy noeviction`,
    );
    noteChange(db, 'redis: never evict, since carts are kept nowhere else', 2 * DAY);
    web.files.write(
      PRERENDER_CONFIG,
      `# prerender reads this file only when it starts. Any page can be rendered again.\nhost = cache.internal\npassword = example-only\npages_per_second = ${dice.between(4, 6)}\n`,
    );
    noteChange(web, 'new service prerender, to make search pages quicker');
    installDaemon(web, 'prerender', 'Renders search pages ahead of time', '/usr/local/bin/prerender');
    stage.passUntilFiring('HighErrorRate');
    const evict = 'config set maxmemory-policy allkeys-lfu';
    return {
      components: ['redis', PRIMARY, host],
      causes: ['limit', 'bad-config', 'resource-hog'],
      involves: ['redis'],
      repair: {
        ...unlessFlawed('Redis has room for carts, and will keep it', (world) => shortfallIn(world, host)),
        returnsWithinMs: 5 * MINUTE,
      },
      clues: [
        appLogSays('Redis refuses to store carts, for lack of memory', /OOM command not allowed/),
        {
          command: cache("info memory | grep -E 'used_memory_human|maxmemory'"),
          why: 'See the limit, and what Redis may do when it gets there.',
          finding: 'Redis is at its limit of 512 MB, and may evict nothing',
          hint: 'A cache is usually full. Why does this one refuse writes?',
          sources: ['redis', '/etc/redis/'],
          line: /noeviction/,
        },
        {
          command: cache('--bigkeys | tail -n 14', `ttl ${PAGE_PREFIX}1`),
          why: 'Find out what fills it before you let anything go.',
          finding: `Large ${PAGE_PREFIX} keys that never expire take nearly all of it`,
          hint: 'Which keys take the room, and which could not be made again?',
          sources: ['redis'],
          line: /page:\d/,
        },
        changeLogSays(`They come from prerender, which is new on ${host}`, /new service prerender/),
      ],
      fixHint:
        'Stop what writes the pages and delete only those, or let Redis evict its least used keys. Carts are nowhere else, so do not flush.',
      fix: [
        {
          command: on(host, 'sudo systemctl disable --now prerender'),
          why: 'Stop the inflow, until it has a cache of its own.',
        },
        {
          command: on(
            PRIMARY,
            `${CLI} --scan --pattern "${PAGE_PREFIX}*" | xargs -r -n 500 ${CLI} unlink; ${CLI} save`,
          ),
          why: 'Remove the pages and nothing else, in batches, so that Redis goes on answering.',
        },
      ],
      moves: [
        { kind: 'fix', command: cache(evict, 'config rewrite') },
        { kind: 'stopgap', command: cache('config set maxmemory 1gb') },
        { kind: 'useless', command: cache(evict) },
        { kind: 'useless', command: on(PRIMARY, 'sudo systemctl restart redis') },
        { kind: 'harmful', command: cache('flushall') },
      ],
      chain: [
        'Redis was told never to evict, because it holds the only copy of every cart.',
        `A new service on ${host} stores large pages in the same Redis, with no expiry.`,
        'Redis reached its limit. Reads still work, and every write is refused, so nothing can be put in a cart.',
      ],
      lesson:
        'What may be lost and what must be kept need opposite eviction policies, so they do not belong in one Redis. When it is full, see which keys fill it before you flush or pick a policy: the volatile ones evict only keys that expire, which here are the carts. CONFIG SET is forgotten at a restart unless you also write it to the file.',
    };
  },
});
