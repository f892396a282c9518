import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { preparePython } from '../scripts/setup/python.js';
import { served } from '../src-main/server/testing/served.ts';
import { PACKAGE, pythonWith, SCRIPTS } from './python.ts';

beforeAll(async () => {
  for (const list of ['clients', 'old-client']) await preparePython(list);
}, 600_000);

it("OpenEnv's validator passes the server", async () => {
  const [{ url }, { run }] = [await served(), await pythonWith('clients')];
  const { stdout } = await run('openenv', ['validate', '--url', url, '--timeout', '60', '--json']);
  expect(JSON.parse(stdout).criteria.map(({ passed }) => passed)).toEqual(Array(6).fill(true));
});

it.each(['clients', 'old-client'])("OpenEnv's generic client solves a drill (%s)", async (list) => {
  const [{ url, workspace }, { unittest }] = [await served(), await pythonWith(list)];
  expect(await unittest('test_openenv.GenericClient', { BROWNOUT_URL: url })).toBe(1);
  expect(workspace.history.list({ limit: 5 }).episodes).toMatchObject([{ protocol: 'openenv', solved: true }]);
});

it("a typed client with CloudSRE's fields plays every tier", async () => {
  const [{ url }, { unittest }] = [await served({ reveals: true }), await pythonWith('clients')];
  expect(await unittest('test_openenv.TypedClient', { BROWNOUT_URL: url })).toBe(1);
});

it('the official MCP client solves a drill, over HTTP and over standard I/O', async () => {
  const [{ url }, { unittest }] = [await served(), await pythonWith('clients')];
  const BROWNOUT_SCRIPT = join(import.meta.dirname, '../bin/brownout.js');
  expect(await unittest('test_mcp', { BROWNOUT_URL: url, BROWNOUT_SCRIPT })).toBe(2);
});

it('the installed package starts a server, and Gymnasium accepts its environments', async () => {
  const { installBrownout, unittest } = await pythonWith('clients');
  await installBrownout();
  expect(await unittest('test_gymnasium')).toBeGreaterThan(0);
});

it('the Python code is linted, and the package is well typed', async () => {
  const { run } = await pythonWith('clients');
  const settings = join(PACKAGE, 'pyproject.toml');
  const ruff = (...args) => run('ruff', [...args, '--no-cache', '--config', settings]);
  expect((await ruff('check', PACKAGE)).stdout).toContain('All checks passed');
  expect((await ruff('check', SCRIPTS, '--ignore', 'ANN')).stdout).toContain('All checks passed');
  await ruff('format', '--diff', PACKAGE, SCRIPTS);
  const types = await run('ty', ['check', '--project', PACKAGE, '--python', await preparePython('clients')]);
  expect(types.stdout).toContain('All checks passed');
});
