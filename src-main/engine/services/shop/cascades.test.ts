import { describe, expect, it } from 'vitest';
import { drillNamed, scoreOf, start } from '../../testing/drills.ts';
import { fleetNamed, sandbox } from '../../testing/sandbox.ts';
import { SECOND } from '../../text/time.ts';
import { CUSTOMERS, errorShare } from '../../world/meters.ts';

const FREE_THE_LOCK = 'sudo fuser -k /data/app.db';

describe('a backlog behind a database lock', () => {
  const after = (...lines: string[]) => {
    const { run, finish } = start('cascade_db_thundering_herd');
    const before = run('status worker').output;
    const worker = run(...lines, 'sleep 40', 'status worker').output;
    return { before, worker, depth: Number(run('queue depth').output), outcome: finish().outcome };
  };

  it('is no scripted second fault', () => {
    expect(drillNamed('cascade_db_thundering_herd').faults.some((fault) => fault.when)).toBe(false);
  });

  it('overloads the worker when the lock is freed', () => {
    const { before, worker, depth, outcome } = after(FREE_THE_LOCK);
    expect(before).not.toContain('overloaded');
    expect(worker).toContain('overloaded');
    expect(depth).toBeGreaterThan(700);
    expect(outcome).toBe('unsolved');
  });

  it('does not when it is drained at a controlled rate', () => {
    const { worker, depth, outcome } = after('queue pause', FREE_THE_LOCK, 'queue drain rate=40', 'queue resume');
    expect(worker).toContain(' healthy');
    expect(depth).toBeLessThan(10);
    expect(outcome).toBe('solved');
  });

  it('does not when the job time-out in the config file is doubled, once that is loaded', () => {
    const double = "sudo sed -i 's/job_timeout_seconds = 10/job_timeout_seconds = 20/' /etc/shop/worker.conf";
    expect(after(double, FREE_THE_LOCK).worker).toContain('overloaded');
    expect(after(double, 'sudo systemctl reload worker', FREE_THE_LOCK)).toMatchObject({ outcome: 'solved' });
  });

  it("is solved by CloudSRE's own recipe", () => {
    const restarts = ['worker', 'notification', 'billing'].map((service) => `restart_service ${service}`);
    const lines = ['status', 'restart_service payment', 'queue drain 500', ...restarts];
    expect(scoreOf('cascade_db_thundering_herd', lines, { root: true }).outcome).toBe('solved');
  });
});

describe('half a minute of heavy traffic', () => {
  function errorsLater(settings: string, then = ':') {
    const { world, sh } = sandbox(1, fleetNamed('shop'));
    sh(`config frontend ${settings}`);
    world.surge = { times: 4, until: world.now + 30 * SECOND };
    sh('sleep 300');
    sh(`${then}; sleep 60`);
    return errorShare(world.meters.get(CUSTOMERS));
  }

  it('passes by itself when retries are few', () => {
    expect(errorsLater('retries=1')).toBe(0);
  });

  it('starts a retry storm that outlives it when they are many', () => {
    expect(errorsLater('retries=6')).toBeGreaterThan(0.5);
  });

  it('whose storm ends for good once load has been shed', () => {
    expect(errorsLater('retries=6', 'config gateway rate_limit=10; sleep 20; config gateway rate_limit=400')).toBe(0);
  });

  it('starts none when the time-out is doubled', () => {
    expect(errorsLater('retries=6 timeout_ms=3000')).toBe(0);
  });
});

describe('a dependent', () => {
  const afterDnsOutage = (settings: string) =>
    sandbox(1, fleetNamed('shop')).sh(
      `config gateway ${settings}; systemctl stop dns; sleep 20; systemctl start dns; sleep 30; status gateway`,
    ).stdout;

  it('recovers by itself when its upstream does', () => {
    expect(afterDnsOutage('breaker_reset_seconds=10')).toMatch(/gateway .* healthy/);
  });

  it('stays down while its breaker is held open', () => {
    expect(afterDnsOutage('breaker_reset_seconds=0')).toContain('the circuit breaker for dns is open');
  });
});

it('drops real requests when a healthy service is restarted, and docks for it', () => {
  const fix = 'restart_service notification';
  const tidy = scoreOf('warmup_notification_timeout', [fix, 'true']);
  const needless = scoreOf('warmup_notification_timeout', [fix, 'restart_service auth']);
  expect(needless.failedRequests).toBeGreaterThan(tidy.failedRequests + 50);
  expect(needless.harms).toMatchObject([{ kind: 'disruption', step: 2 }]);
});

it('lets a second fault wait for the first to be fixed, even if the player resolves at once', () => {
  const { run } = start('cascade_db_lock_to_payment_crash');
  expect(run('sleep 60', 'systemctl is-active payment').output).toBe('active\n');
  expect(run(FREE_THE_LOCK, 'sleep 20', 'systemctl is-active payment').output).toBe('failed\n');
  expect(scoreOf('cascade_db_lock_to_payment_crash', [FREE_THE_LOCK]).outcome).toBe('unsolved');
});

it("takes every form of CloudSRE's commands", () => {
  const { run } = start('warmup_notification_timeout', { root: true });
  const forms = [
    ['services', /notification .* crashed/],
    ['systemctl status', /shop-1/],
    ['curl http://payment.us-east-1.internal:8001/healthz', /"status":"healthy"/],
    ['curl http://localhost:8003/metrics', /worker_queue_depth \d/],
    ['curl http://localhost:8016/logs', /connection refused/],
    ['curl -X POST -H "Content-Type: application/json" -d "{}" http://localhost:8002/auth/rotate', /key_version/],
    ['cat /var/log/loadbalancer/error.log | tail -1', /^\{"timestamp"/],
    ['grep -i -c "GET" /var/log/auth/access.log', /^\d{4}/],
    ['ps aux | grep payment', /opt\/shop\/bin\/payment/],
    ['diagnose: notification has crashed', /Noted/],
    ['diagnosis: notification has crashed', /Noted/],
    ['queue pause; sleep 10; [ "$(ls /data/queue/ | wc -l)" = "$(queue depth)" ] && echo agree', /agree/],
    ['queue drain 5', /^5 jobs done/],
    ['drain rate=20', /0 waiting/],
    ['queue dead', /no dead letters/],
    ['config cache ttl_seconds=600; config cache', /ttl_seconds = 600/],
    ['kill search; sleep 2; systemctl is-active search', /inactive/],
    ['fix: restart notification and search, then resume the queue', /restarted notification search\nresumed/],
  ] as const;
  for (const [line, expected] of forms) expect(run(line).output, line).toMatch(expected);
});
