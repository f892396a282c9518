import { describe, expect, it } from 'vitest';
import { fleetNamed, sandbox } from '../../../testing/sandbox.ts';
import { driftOf } from './billing.ts';
import { outboxOf } from './notification.ts';

function shop() {
  const box = sandbox(1, fleetNamed('shop'));
  const health = (port: number) => JSON.parse(box.sh(`curl -s localhost:${port}/healthz`).stdout);
  const post = (port: number, path: string) => JSON.parse(box.sh(`curl -s -X POST 'localhost:${port}${path}'`).stdout);
  return { ...box, health, post };
}

describe('email', () => {
  it('moves only to a relay that answers', () => {
    const { sh, post, health } = shop();
    sh('ssh mail-2 systemctl stop postfix');
    expect(post(8012, '/email/reconnect_smtp').relay).toBe('mail-1.internal:25');
    sh('ssh mail-1 systemctl stop postfix; sleep 4');
    expect(post(8012, '/email/reconnect_smtp').error).toMatch(/^no relay answers/);
    expect(health(8012).error).toBe('smtp: connect to mail-1.internal:25: connection refused');
  });

  it('sends a campaign that fits at its bulk rate', () => {
    const { sh } = shop();
    const where = 'cd /data/email; ls */small.batch spool/*/small.batch 2>/dev/null';
    expect(sh(`echo 'Recipients: 60' > /data/email/spool/bulk/small.batch; sleep 20; ${where}`).stdout).toBe(
      'spool/bulk/small.batch\n',
    );
    expect(sh(`sleep 20; ${where}`).stdout).toBe('sent/small.batch\n');
  });
});

describe('webhooks', () => {
  it('catch up by themselves after seven minutes without payment', () => {
    const { sh, host, health } = shop();
    sh('systemctl stop payment; sleep 420');
    expect(outboxOf(host).pending).toBeGreaterThan(400);
    sh('systemctl start payment; sleep 20');
    expect([outboxOf(host).pending, health(8006).status]).toEqual([0, 'healthy']);
  });

  it('storm after ten, until the time-out is doubled', () => {
    const { sh, host, health } = shop();
    sh('systemctl stop payment; sleep 600; systemctl start payment; sleep 60');
    expect(health(8006).error).toMatch(/^overloaded: deliveries time out/);
    sh('config notification webhook_timeout_ms=8000; sleep 20');
    expect([outboxOf(host).pending, health(8006).status]).toEqual([0, 'healthy']);
  });
});

describe('billing', () => {
  it('reconciles only once payment answers', () => {
    const { sh, host, post } = shop();
    sh('echo 1,7,300000 > /data/billing/inbox/a.csv; systemctl stop payment; sleep 4');
    expect(post(8013, '/billing/reconcile').drift_cents).toBe(300_000);
    sh('sleep 10');
    expect(driftOf(host)).toBe(300_000);
    sh('systemctl start payment; sleep 6');
    expect(driftOf(host)).toBe(0);
  });

  it('bears a second scheduler for eight minutes, and not for ten', () => {
    const { sh, health } = shop();
    sh(`sed 's/8009/8109/; $a ignore_lock = true' /etc/shop/scheduler.conf > /etc/shop/second.conf
      sed 's/scheduler.conf/second.conf/' /etc/systemd/system/scheduler.service > /etc/systemd/system/second.service
      systemctl start second; sleep 480`);
    expect(health(8013).status).toBe('healthy');
    sh('sleep 120');
    expect(health(8013).error).toMatch(/^the ledger is \d+ cents below the payments$/);
  });
});
