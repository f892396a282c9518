import { describe, expect, it } from 'vitest';
import { sandbox } from '../../testing/sandbox.ts';
import { copyWorld, firstHost } from '../../world/world.ts';
import { differsFromDisk } from '../drift.ts';
import { instancesOf } from '../service.ts';
import { redis } from './redis.ts';

const CART = "curl -s -o /dev/null -w '%{http_code}' -X POST localhost/api/cart";

function shop() {
  const { sh, world, host } = sandbox();
  const out = (script: string) => sh(script).stdout.trim();
  const field = (name: string) => Number(out(`redis-cli info | grep ^${name}:`).split(':')[1]);
  const hitShare = () => {
    sh('redis-cli config resetstat; sleep 20');
    return field('keyspace_hits') / (field('keyspace_hits') + field('keyspace_misses'));
  };
  const differs = () => instancesOf(redis, world, host).some(differsFromDisk);
  return { sh, out, field, hitShare, differs, world };
}

describe('the cache', () => {
  it('stays warm and fails nobody on a healthy fleet', () => {
    const { sh, field, hitShare, world } = shop();
    sh('sleep 1200');
    expect([world.tally.failed, field('total_error_replies'), field('evicted_keys')]).toEqual([0, 0, 0]);
    expect(field('rdb_saves')).toBeGreaterThan(3);
    expect(hitShare()).toBeCloseTo(0.9, 1);
  });

  it.each([
    'redis-cli flushall',
    'redis-cli flushall; systemctl restart redis',
    'systemctl stop redis; rm /var/lib/redis/dump.rdb; systemctl start redis',
  ])('is cold after %s, until traffic warms it', (script) => {
    const { sh, hitShare } = shop();
    sh(script);
    expect(hitShare()).toBeLessThan(0.15);
    sh('sleep 600');
    expect(hitShare()).toBeGreaterThan(0.8);
  });

  it('shares nothing that changes with a copy of the world', () => {
    const { sh, world } = shop();
    sh('redis-cli rpush jobs a');
    const copy = copyWorld(world);
    const [server] = instancesOf(redis, copy, firstHost(copy));
    const before = structuredClone(server?.daemon);
    sh('redis-cli rpush jobs b; redis-cli del cart:9000; redis-cli config set hz 5; sleep 4');
    expect(server?.daemon).toEqual(before);
  });
});

describe('snapshots', () => {
  it('keep keys over a restart, and lose what came after the last one in a crash', () => {
    const { out, hitShare } = shop();
    out("redis-cli -n 2 hset h f $'\\xff\\n'; redis-cli del cart:9000; systemctl restart redis; redis-cli set late 1");
    out('pkill -9 redis-server; sleep 3');
    expect(out('redis-cli --no-raw -n 2 hget h f; redis-cli exists late cart:9000; redis-cli exists cart:9001')).toBe(
      '"\\xff\\n"\n0\n1',
    );
    expect(hitShare()).toBeGreaterThan(0.8);
  });

  it.each([
    ['chown root /var/lib/redis', 'chown redis /var/lib/redis', 'for saving: Permission denied'],
    ['fallocate -l $(df -B1 --output=avail / | tail -1) /big', 'rm /big', 'No space left on device'],
  ])('stop writes after %s', (breakIt, mendIt, logged) => {
    const { out } = shop();
    out(`${breakIt}; sleep 320`);
    expect(out('redis-cli ping')).toMatch(/^MISCONF/);
    expect(out('tail -2 /var/log/redis/redis-server.log')).toContain(logged);
    expect([out(CART), out('ls /var/lib/redis'), out('redis-cli exists cart:9000')]).toEqual(['500', 'dump.rdb', '1']);
    expect(out('redis-cli shutdown')).toContain('Errors trying to SHUTDOWN');
    expect(out(`${mendIt}; sleep 10; ${CART}`)).toBe('200');
  });

  it('cannot hold up systemd for ever', () => {
    expect(shop().out('chown root /var/lib/redis; systemctl stop redis; pgrep -c redis-server')).toBe('0');
  });

  it.each([
    ['echo junk >', 'Wrong signature'],
    ['truncate -s 40', 'Short read'],
    ['chmod 0', 'Permission denied'],
  ])('prevent a start after %s', (damage, logged) => {
    const script = `systemctl stop redis; ${damage} /var/lib/redis/dump.rdb; systemctl start redis`;
    expect(shop().out(`${script}; tail -1 /var/log/redis/redis-server.log`)).toContain(logged);
  });
});

describe('settings', () => {
  it.each([
    ['maxmemroy 1gb', 'Bad directive or wrong number of arguments'],
    ['maxmemory lots', 'argument must be a memory value'],
    ['dir /nowhere', 'No such file or directory'],
    ['requirepass "a', 'Unbalanced quotes'],
    ['appendonly yes', 'the append-only file is not simulated'],
  ])('refuse to start with %s', (line, reason) => {
    const { sh, out } = shop();
    expect(sh(`echo '${line}' >> /etc/redis/redis.conf; systemctl restart redis`).status).toBe(1);
    expect(out('journalctl -u redis')).toContain(reason);
  });

  it('last over a restart only when they were written back', () => {
    const { out, differs } = shop();
    const change = "redis-cli config set maxmemory 1gb save '' requirepass ''";
    const after = 'systemctl restart redis; redis-cli config get maxmemory';
    out(change);
    expect(differs()).toBe(true);
    expect(out(after)).toBe('maxmemory\n536870912');
    out(`${change}; redis-cli config rewrite`);
    expect(differs()).toBe(false);
    expect(out(after)).toBe('maxmemory\n1073741824');
  });

  it('evict down to maxmemory, or refuse writes under noeviction', () => {
    const { out, field } = shop();
    out('redis-cli config set maxmemory-policy noeviction maxmemory 10mb');
    expect([out('redis-cli set a 1').slice(0, 3), out(CART), out('redis-cli del cart:9000')]).toEqual([
      'OOM',
      '500',
      '1',
    ]);
    expect(out(`redis-cli config set maxmemory-policy volatile-lru > /dev/null; sleep 4; ${CART}`)).toBe('200');
    expect(field('used_memory') / field('maxmemory')).toBeCloseTo(1, 2);
    expect(field('evicted_keys')).toBeGreaterThan(15_000);
  });

  it('ask a password of new connections only', () => {
    const { out } = shop();
    expect(out(`redis-cli config set requirepass pw; ${CART}`)).toBe('OK\n200');
    expect(out('redis-cli ping')).toBe('NOAUTH Authentication required.');
    expect(out(`redis-cli -a pw client kill type normal; ${CART}`)).toBe('1\n500');
    out("sed -i '/^.cache/a password = pw' $(grep -rl '^.cache' /etc /opt/app); systemctl restart app; sleep 20");
    expect(out(CART)).toBe('200');
  });

  it('turn away clients beyond maxclients', () => {
    expect(shop().out('redis-cli config set maxclients 1; redis-cli ping')).toBe(
      'OK\nERR max number of clients reached',
    );
  });
});
