import { expect, it } from 'vitest';
import { fleetNamed, sandbox } from '../../testing/sandbox.ts';

const ZONE = '/data/dns/internal.zone';
const SEARCH = 'curl -s localhost:8016/search';

function shop() {
  const { sh } = sandbox(1, fleetNamed('shop'));
  sh('sleep 10');
  return (script) => sh(script).stdout;
}

it('keeps the old zone when a reload fails, and has none after a restart', () => {
  const sh = shop();
  expect(sh(`echo nonsense >> ${ZONE}; systemctl reload dns; sleep 2; ${SEARCH}`)).toContain('hits');
  expect(sh('tail -n 3 /var/log/dns/error.log')).toContain(`keeping the old one: ${ZONE}:18`);
  expect(sh('restart_service dns; sleep 2; status dns')).toContain('SERVFAIL');
});

it('gives a cached answer until its TTL is over', () => {
  const sh = shop();
  expect(sh(`sed -i '/^search/s/0.10$/0.77/' ${ZONE}; systemctl reload dns; sleep 2; ${SEARCH}`)).toContain('hits');
  expect(sh(`sleep 125; ${SEARCH}`)).toContain('10.1.0.77:8007: no route to host');
});

it('overloads auth with logins while the session table is damaged', () => {
  const sh = shop();
  expect(sh("sed -i '3s/shop/shoe/' /data/loadbalancer/sessions; sleep 10; status auth")).toContain('overloaded');
  expect(sh('rm /data/loadbalancer/sessions; sleep 40; status auth loadbalancer')).not.toMatch(/unhealthy|degraded/);
});

it('needs as many connections as arrivals times the time that each is held', () => {
  const sh = shop();
  expect(sh('config payment db_pool_size=2; sleep 10; status payment')).toContain('pool exhausted');
  expect(sh('config payment db_pool_size=6; sleep 10; status payment')).toMatch(/ healthy/);
});
