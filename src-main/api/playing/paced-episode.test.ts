import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { stepsOf } from '#shared/events.ts';
import { Client } from '../testing/client.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function waited({ events }: Client): number {
  const inputs = events.flatMap((event) => (event.type === 'input' ? [event.input] : []));
  return inputs.reduce((total, input) => total + (input.kind === 'wait' ? input.ms : 0), 0);
}

test('on the turn clock, thinking is free and leaves no timer running', async () => {
  const client = new Client();
  await client.start();
  await client.send('ls');
  await vi.advanceTimersByTimeAsync(60_000);
  expect(stepsOf(client.events)).toHaveLength(1);
  expect(waited(client)).toBe(0);
  expect(vi.getTimerCount()).toBe(0);
});

test('on the turn clock, a long sleep is short', async () => {
  const client = new Client();
  await client.start();
  await client.send('sleep 120');
  await vi.advanceTimersByTimeAsync(399);
  expect(stepsOf(client.events)).toEqual([]);
  await vi.advanceTimersByTimeAsync(600);
  expect(stepsOf(client.events)[0]?.at).toBeGreaterThanOrEqual(120_000);
});

test('following a log runs at real pace, also on the turn clock', async () => {
  const client = new Client();
  await client.start();
  await vi.advanceTimersByTimeAsync(3000);
  await client.send('tail -f /var/log/nginx/access.log');
  await vi.advanceTimersByTimeAsync(5000);
  expect(waited(client)).toBe(5000);
});

test('the live clock runs through inputs, and stops only for a pause', async () => {
  const client = new Client();
  const { id } = (await client.start('on-call')).summary;
  const resize = () =>
    client.call('episode.input', { id, input: { kind: 'resize', terminal: 1, columns: 90, rows: 30 } });
  for (let count = 0; count < 10; count++) {
    await resize();
    await vi.advanceTimersByTimeAsync(300);
  }
  expect(waited(client)).toBe(3000);

  await client.call('episode.pause', { id, paused: true });
  await resize();
  expect(vi.getTimerCount()).toBe(0);
  await vi.advanceTimersByTimeAsync(2500);
  await client.send('');
  await vi.advanceTimersByTimeAsync(1000);
  expect(waited(client)).toBe(4000);
  expect(client.pushes.flatMap((push) => (push.kind === 'paused' ? [push.paused] : []))).toEqual([true, false]);
});

test('time that the machine slept is not credited', async () => {
  const client = new Client();
  await client.start('on-call');
  const now = vi.spyOn(performance, 'now').mockReturnValue(performance.now() + 3_600_000);
  await vi.advanceTimersToNextTimerAsync();
  now.mockRestore();
  expect(waited(client)).toBe(1000);
});
