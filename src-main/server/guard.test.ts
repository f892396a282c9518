import { once } from 'node:events';
import { request } from 'node:http';
import { expect, test } from 'vitest';
import { served } from './testing/served.ts';

/** `fetch` will not send a Host of one's own. */
async function statusAs(url: string, host: string) {
  const [response] = await once(request(`${url}/tasks`, { headers: { host } }).end(), 'response');
  response.resume();
  return response.statusCode;
}

test('a web page cannot drive the server, by its own origin or by a name that points here', async () => {
  const { url, post, connect } = await served();
  for (const origin of ['https://example.test', 'null', 'http://127.0.0.1:1'])
    expect((await post('/reset', {}, { origin })).status).toBe(403);
  await expect(connect('/ws', { origin: 'https://example.test' })).rejects.toThrow('403');
  expect(await statusAs(url, 'example.test')).toBe(403);
  expect(await statusAs(url, '127.0.0.1.example.test')).toBe(403);
  expect(await statusAs(url, 'localhost:7860')).toBe(200);
});

test('an allowed origin gets in, with the headers that a browser needs', async () => {
  const origin = 'https://example.test';
  const { get, request } = await served({ allowedOrigins: [origin] });
  expect((await get('/tasks', { origin })).headers.get('access-control-allow-origin')).toBe(origin);
  expect(
    (await request('OPTIONS', '/step', undefined, { origin, 'access-control-request-method': 'POST' })).status,
  ).toBe(204);
  expect((await get('/tasks', { origin: 'https://other.test' })).status).toBe(403);
});

test('an address that others can reach needs a token', async () => {
  await expect(served({ host: '0.0.0.0' })).rejects.toThrow('needs a token');
});

test('a token is asked of all but the health check', async () => {
  const { get, connect } = await served({ token: 'open:sesame' });
  expect((await get('/health')).status).toBe(200);
  for (const authorization of ['', 'Bearer open', 'Basic'])
    expect((await get('/tasks', { authorization })).status).toBe(401);
  await expect(connect('/ws')).rejects.toThrow('401');
  for (const authorization of ['Bearer open:sesame', `Basic ${btoa('me:open:sesame')}`])
    expect((await get('/tasks', { authorization })).status).toBe(200);
  expect((await (await connect('/ws?token=open:sesame')).ask({ type: 'state' })).type).toBe('state');
});

test('a port that is taken is explained', async () => {
  const { url } = await served();
  await expect(served({ port: Number(new URL(url).port) })).rejects.toThrow(/Cannot listen.*Choose another port/);
});
