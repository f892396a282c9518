import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { expect, onTestFinished, test } from 'vitest';
import { temporaryFolder } from '../../history/testing/samples.ts';
import { served } from '../testing/served.ts';

const rpc = (method: string, params?: object) => ({ jsonrpc: '2.0', id: 1, method, params });

async function clientOn(transport) {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(transport);
  onTestFinished(() => client.close());
  return async (name: string, args = {}) => (await client.callTool({ name, arguments: args })).content[0].text;
}

const overHttp = async (url?: string) =>
  new StreamableHTTPClientTransport(new URL(`${url ?? (await served()).url}/mcp`));
const overStdio = () =>
  new StdioClientTransport({
    command: process.execPath,
    args: [join(import.meta.dirname, '../../../bin/brownout.js'), 'mcp'],
    env: { BROWNOUT_HOME: temporaryFolder() },
  });

test.each([overHttp, overStdio])('the official client solves a drill: %o', async (transport) => {
  const call = await clientOn(await transport());
  expect(await call('run', { command: 'ls' })).toContain('no episode yet');
  const listed = await call('list_drills');
  expect(listed).toMatch(/^1\. .* \(single-host, level 1\)$/m);
  expect(listed).not.toContain('process_recovery');
  expect(await call('start_drill', { drill: 1 })).toContain('episode_id: ');
  expect(await call('start_drill', { drill: 'warmup_process_crash', seed: 2 })).toContain('on-call engineer');
  expect(await call('run', { command: 'sudo systemctl start worker' })).toContain('[exit status 0]');
  expect(await call('diagnose', { component: 'worker; reboot', cause: 'crashed' })).not.toContain('recorded');
  expect(await call('diagnose', { component: 'worker', cause: 'crashed' })).toContain('Diagnosis recorded');
  expect(await call('resolve')).toMatch(/^The drill is over: solved, with a score of \d+/);
});

test('two clients each have their own latest drill', async () => {
  const { url } = await served();
  const [first, second] = [await clientOn(await overHttp(url)), await clientOn(await overHttp(url))];
  await first('start_drill', { drill: 'disk_space_crisis' });
  await second('start_drill', { drill: 'warmup_process_crash' });
  expect(await first('run', { command: 'hostname' })).toMatch(/^sre-lab/);
});

test("OpenEnv's form needs no handshake, and gives its errors with status 200", async () => {
  const { post, connect } = await served();
  const codeOf = async (body: unknown) => {
    const { status, body: reply } = await post('/mcp', body);
    expect([status, reply.jsonrpc]).toEqual([200, '2.0']);
    return reply.error?.code;
  };
  expect(await codeOf('{nope')).toBe(-32700);
  expect(await codeOf({})).toBe(-32600);
  expect(await codeOf(rpc('dance'))).toBe(-32601);
  expect(await codeOf(rpc('tools/list', { session_id: 'none' }))).toBe(-32602);
  const { session_id } = (await post('/mcp', rpc('openenv/session/create'))).body.result;
  const call = (name: string, args: object) => post('/mcp', rpc('tools/call', { name, arguments: args, session_id }));
  await call('start_drill', { drill: 'disk_space_crisis' });
  expect((await call('run', { command: 'hostname' })).body.result.content[0].text).toMatch(/^sre-lab/);
  expect(await codeOf(rpc('openenv/session/close', { session_id }))).toBeUndefined();
  expect((await call('run', { command: 'ls' })).body.error.code).toBe(-32602);

  const wrapped = await (await connect('/ws')).ask({ type: 'mcp', data: rpc('tools/list') });
  const bare = await (await connect('/mcp')).ask(rpc('tools/list'));
  expect(wrapped).toEqual({ type: 'mcp', data: bare });
  expect(bare.result.tools.map(({ name }) => name)).toEqual([
    'list_drills',
    'start_drill',
    'run',
    'diagnose',
    'resolve',
  ]);
});
