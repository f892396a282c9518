import { expect, test } from 'vitest';
import { INTERFACE_SOCKET } from '#shared/local-server.ts';
import { served } from './testing/served.ts';

test("the interface's socket opens only with this launch's key, from its own page", async () => {
  const [server, other] = [await served({ allowedOrigins: ['*'] }), await served()];
  const pathFor = ({ pageUrl }) => `${INTERFACE_SOCKET}?${new URL(pageUrl).hash.slice(1)}`;
  const own = { origin: server.url };
  await expect(server.connect(INTERFACE_SOCKET, own)).rejects.toThrow('403');
  await expect(server.connect(pathFor(other), own)).rejects.toThrow('403');
  await expect(server.connect(pathFor(server), { origin: other.url })).rejects.toThrow('403');

  const { send, ask } = await server.connect(pathFor(server), own);
  send({ id: 1, method: 'history.list', request: { limit: 1 } });
  expect(await ask('')).toMatchObject({ id: 1, result: { value: { episodes: [] } } });
});

test('a batch answers each request by itself, and reaches nothing but episodes', async () => {
  const { post } = await served();
  const reset = { path: '/discrete/reset', body: { episode_id: 'a', task_id: 'process_recovery', seed: 1 } };
  const step = (episode_id: string) => ({ path: '/discrete/step', body: { episode_id, action: 0 } });
  const { body } = await post('/batch', [reset, step('b'), step('a')]);
  expect(body.map(({ status }) => status)).toEqual([200, 404, 200]);
  expect((await post('/batch', [{ path: '/batch', body: [] }])).status).toBe(422);
});
