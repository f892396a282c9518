import { once } from 'node:events';
import { MessageChannel } from 'node:worker_threads';
import { expect, it } from 'vitest';
import { lend, ProcessLimiter } from './limiter.ts';

it('takes back the slot of a thread that has died', async () => {
  const limiter = new ProcessLimiter();
  const capacity = { server: 'one', concurrency: 1 };
  const { port1, port2 } = new MessageChannel();
  lend(limiter, { ...capacity, port: port2 });
  await once(port1, 'message');
  const order = [];
  const next = limiter.run(capacity, async () => order.push('next'));
  await limiter.run({ ...capacity, server: 'other' }, async () => order.push('elsewhere'));
  port1.close();
  await next;
  expect(order).toEqual(['elsewhere', 'next']);
});
