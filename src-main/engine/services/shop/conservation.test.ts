import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { Frame } from '#shared/panels.ts';
import { fleetNamed, sandbox } from '../../testing/sandbox.ts';
import { filesAsRoot } from '../../world/files/files.ts';
import { CUSTOMERS } from '../../world/meters.ts';
import { frameOf } from '../monitoring/health.ts';
import { send } from '../traffic/send.ts';
import { DEAD_DIRECTORY, ledgerOf, lostJobs, QUEUE_LIMIT, waitingJobs } from './job-queue.ts';
import { ROLES } from './roles/index.ts';

const shop = fleetNamed('shop');
const service = fc.constantFrom(...ROLES.keys());
const number = fc.constantFrom(0, 1, 2, 50, 1000, 1_000_000);

const setting = service.chain((name) => {
  const keys = [
    'workers',
    'queue_length',
    'timeout_ms',
    'retries',
    'inject_latency_ms',
    ...Object.keys(ROLES.get(name).settings),
  ];
  return fc.tuple(fc.constantFrom(...keys), number).map(([key, value]) => `config ${name} ${key}=${value}`);
});
const controls = [...ROLES.values()].flatMap(({ name, controls = {} }) =>
  Object.keys(controls).map((path) => `curl -s -m 2 -X POST localhost:${shop.services.get(name).port}${path}`),
);
const command = fc.oneof(
  setting,
  fc.constantFrom(...controls),
  fc
    .tuple(fc.constantFrom('stop', 'start', 'restart', 'kill -s KILL', 'kill -s STOP'), service)
    .map(([verb, name]) => `systemctl ${verb} ${name}`),
  fc.constantFrom(
    'queue pause; sleep 60',
    'queue resume',
    'queue drain all',
    'queue drain 7 rate=1',
    'rm -f /data/queue/*[05].json',
    'mv /data/queue/*1.json /data/queue-dead/',
    'touch /data/queue/stray',
    'dd if=/dev/zero of=/data/filler bs=1G',
    'rm -rf /data/*',
    'config payment auth_address=127.0.0.1:8016',
    'iptables -I INPUT -p tcp --dport 8002 -j DROP',
    'sleep 45',
  ),
);

it('accounts for every request and every job, whatever an operator does', async () => {
  const property = fc.property(fc.array(command, { minLength: 3, maxLength: 9 }), (lines) => {
    const { machine, world, host, sh } = sandbox(1, shop);
    let counted = world.tally.served + world.tally.failed;
    machine.onTick = () => {
      counted += world.meters.get(CUSTOMERS)?.requests ?? 0;
    };
    for (const line of lines) {
      sh(`${line}; sleep 4`);
      expect(world.tally.served + world.tally.failed).toBe(counted);
      for (const { method, path } of shop.traffic.routes) {
        const target = { name: shop.traffic.site, port: shop.traffic.port, tls: false, timeoutMs: 30_000 };
        const replies = send(world, shop.traffic.through, target, {
          method,
          path,
          headers: new Map(),
          body: '',
          count: 37,
          windowMs: 0,
          hops: 0,
        });
        expect(replies.every(({ count, ms }) => Number.isInteger(count) && count > 0 && ms >= 0)).toBe(true);
        expect(replies.reduce((sum, reply) => sum + reply.count, 0)).toBe(37);
      }

      const files = filesAsRoot(world, host);
      const { accepted, done } = ledgerOf(host);
      const kept = [...waitingJobs(files), ...(files.peek(DEAD_DIRECTORY)?.entries ?? [])].filter(([name]) =>
        name.startsWith('job-'),
      );
      expect(done + kept.length + lostJobs(host)).toBe(accepted);
      expect(waitingJobs(files).size).toBeLessThanOrEqual(QUEUE_LIMIT + 1);

      // The schema refuses NaN and infinities.
      const frame = Frame.parse(frameOf(world, 0));
      expect(frame.services.flatMap((each) => each.gauges).filter((gauge) => gauge.value < 0)).toEqual([]);
      expect(frame.hosts.flatMap((each) => each.disks).filter((disk) => disk.used < 0 || disk.used > 1)).toEqual([]);
    }
  });
  await fc.assert(property, { seed: 4, numRuns: 60 });
});
