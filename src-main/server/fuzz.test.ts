import { expect, it, onTestFinished, vi } from 'vitest';
import { damaged, samples, warped } from '#engine/testing/fuzz.ts';
import type { Dice } from '#engine/world/chance.ts';
import { served } from './testing/served.ts';

const reset = { task_id: 'process_recovery', seed: 1, episode_id: 'one' };
const step = { action: { command: 'uptime' }, episode_id: 'one' };
const rpc = (method: string, params: object) => ({ jsonrpc: '2.0', id: 1, method, params });
const RPCS = [
  rpc('initialize', { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'a', version: '1' } }),
  rpc('tools/list', {}),
  rpc('tools/call', { name: 'run', arguments: { command: 'uptime' } }),
  rpc('openenv/session/close', { session_id: 'a' }),
];
const BODIES = [
  reset,
  step,
  { episode_id: 'one', action: 1 },
  [{ method: 'POST', path: '/step', body: step }],
  ...RPCS,
];
const FRAMES = [
  { type: 'reset', data: reset },
  { type: 'step', data: step.action },
  { type: 'state' },
  ...RPCS.map((data) => ({ type: 'mcp', data })),
];

function spoiled(dice: Dice, messages: unknown[]): string {
  const message = dice.pick(messages);
  return dice.fraction() < 0.3 ? damaged(dice, JSON.stringify(message)) : JSON.stringify(warped(dice, message));
}

it('answers every damaged message, on each route that takes one, with no fault of its own', async () => {
  const faults = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => faults.mockRestore());
  const newFaults = () => faults.mock.calls.splice(0).map(([error]) => error.stack);
  const server = await served();
  const { paths } = (await server.get('/openapi.json')).body;
  const routes = Object.keys(paths).filter((path) => paths[path].post);
  expect((await server.post('/reset', reset)).status).toBe(200);
  for (const [path, body] of samples('http', 200, (dice) => [dice.pick(routes), spoiled(dice, BODIES)])) {
    const { status } = await server.post(path, body);
    const wantsModel = status === 503 && path === '/split-brain/agent/step';
    expect.soft([status < 500 || wantsModel, newFaults()], `${path} ${body.slice(0, 300)}`).toEqual([true, []]);
  }
  const socket = await server.connect('/ws');
  for (const frame of samples('frames', 60, (dice) => spoiled(dice, FRAMES))) {
    expect
      .soft([await socket.ask(frame), newFaults()], frame.slice(0, 300))
      .toMatchObject([{ type: expect.any(String) }, []]);
  }
  expect((await server.get('/health')).body).toEqual({ status: 'healthy' });
});
