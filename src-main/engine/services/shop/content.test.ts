import { describe, expect, it } from 'vitest';
import { fleetNamed, sandbox } from '../../testing/sandbox.ts';

function shop() {
  const { sh } = sandbox(1, fleetNamed('shop'));
  const run = (script: string) => sh(script).stdout;
  return {
    run,
    post: (address: string) => JSON.parse(run(`curl -s -X POST localhost:${address}`)),
    health: (port: number) => JSON.parse(run(`curl -s localhost:${port}/healthz`)),
    code: (request: string) => run(`curl -s -o /dev/null -w '%{http_code}' ${request}`),
  };
}

describe('search', () => {
  it('holds a rebuild until storage answers', () => {
    const { run, health } = shop();
    run('systemctl stop storage; rm /data/search/products.idx; sleep 40');
    expect(health(8007).error).toBe('cannot open the index: /data/search/products.idx does not exist');
    run('systemctl start storage; sleep 20');
    expect(health(8007).status).toBe('healthy');
  });

  it('refuses a checkpoint that was moved by hand', () => {
    const { run, health } = shop();
    run("sed -i 's/^checkpoint 4/checkpoint 5/' /data/search/commit; sleep 4");
    expect(health(8007).error).toBe('cannot open the index: /data/search/commit fails its checksum');
  });

  it('uses the shared settings that are current', () => {
    const { run, post } = shop();
    expect(post('8014/config/rollback')).toEqual({ current: 'v41.conf', was: 'v42.conf' });
    expect(JSON.parse(run('curl -s localhost:8016/search'))).toEqual({ hits: 20, currency: 'EUR' });
    expect(post('8014/config/rollback')).toEqual({ error: 'there is no version before v41.conf' });
  });
});

describe('storage', () => {
  it('agrees with sha256sum, and never restores from a bad replica', () => {
    const { run, post } = shop();
    run('cd /data; for pack in storage/packs/pack-0{1,2}.pack storage-replica/pack-02.pack; do echo >> $pack; done');
    expect(post('8010/storage/cleanup')).toMatchObject({
      packs_restored: ['pack-01.pack'],
      error: '1 of 6 packs in /data/storage/packs fail their checksum',
    });
    expect(run('cd /data/storage/packs; sha256sum -c --quiet SHA256SUMS')).toBe('pack-02.pack: FAILED\n');
  });

  it('goes on reading when any file fills its volume', () => {
    const { run, code } = shop();
    run('fallocate -l 90G /data/storage/ballast');
    expect([code('-X POST localhost:8010/uploads'), code('localhost:8016/search')]).toEqual(['507', '200']);
  });
});

describe('config', () => {
  it('answers 423 under a lock, which a rollback lifts without moving the link', () => {
    const { run, post, code } = shop();
    run('touch /data/config/publish.lock');
    expect([code('localhost:8014/config'), code('localhost:8014/healthz')]).toEqual(['423', '423']);
    expect(post('8014/config/rollback')).toEqual({ current: 'v42.conf', aborted_publish: true });
  });
});

describe('metrics_collector', () => {
  it('notices a service that has moved, stays healthy, and finds it again', () => {
    const { run, post, health } = shop();
    const down = () => run('curl -s localhost:8011/metrics | grep ^metrics_collector_targets_down');
    run('config cache port=8105; systemctl restart cache; sleep 70');
    expect([down(), health(8011).status]).toEqual(['metrics_collector_targets_down 1\n', 'healthy']);
    post('8011/metrics/scrape');
    run('sleep 10');
    expect(down()).toBe('metrics_collector_targets_down 0\n');
  });

  it('prunes the blocks that are past the retention', () => {
    const { run } = shop();
    run('config metrics_collector retention_days=2; sleep 10');
    expect(run('ls /data/metrics/blocks')).toBe('2026-03-28.block\n2026-03-29.block\n');
  });
});
