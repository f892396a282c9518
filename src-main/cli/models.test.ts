import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { mockEndpoint, runs, sends } from '../inference/testing/mock-endpoint.ts';
import { Brownout } from './testing/brownout.ts';

const KEY = 'hf_0123456789abcdef';
const ENV_FILE = ['--env-file', 'llm.env'];

function pointedAt({ address }, more = '') {
  const brownout = new Brownout();
  writeFileSync(join(brownout.folder, 'llm.env'), `API_BASE_URL=${address}\nMODEL_NAME=m\nHF_TOKEN="${KEY}"\n${more}`);
  return brownout;
}

it('shows a wait, and leaves the key in no output, file or export, though the endpoint repeats it', async () => {
  const error = { message: `Incorrect API key provided: ${KEY}` };
  const mock = await mockEndpoint(sends(429, { error }), runs(`echo ${KEY}`), sends(401, { error }));
  const brownout = pointedAt(mock);
  const played = await brownout.run(['run', 'process_recovery', '--agent', 'llm', '--temperature', '0', ...ENV_FILE]);
  expect(played).toMatchObject({ status: 0, stdout: expect.stringMatching(/UNSCORED.*Tokens: 100 in prompts/s) });
  expect(played.stdout).not.toMatch(/0 \/ 50|One solution/);
  expect(played.stderr).toContain('provided: [key]). Trying again in 1 s.');
  expect(mock.requests[0]).toMatchObject({ headers: { authorization: `Bearer ${KEY}` }, body: { temperature: 0 } });
  const [, id] = /Recorded as (\w+)/.exec(played.stdout);
  const tested = await brownout.run(['endpoint', ...ENV_FILE]);
  expect(tested).toMatchObject({ status: 1, stdout: expect.stringContaining('wants a valid key') });
  const loaded = await brownout.run([
    'loadtest',
    '--slots',
    'TL',
    '--duration',
    '30',
    '--base-url',
    mock.address,
    ...ENV_FILE,
  ]);
  expect(JSON.parse(loaded.stdout).raw_turns).toMatchObject([{ http_status: 401 }]);
  const exported = await brownout.json(['export', id]);
  const files = readdirSync(join(brownout.folder, 'data'), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'latin1'));
  expect(files.join()).toContain('provided: [key]');
  expect(JSON.stringify([played, tested, loaded, exported, files]).includes(KEY)).toBe(false);
});

it('holds one limit over all the threads of an evaluation', async () => {
  const mock = await mockEndpoint(async (...all) => {
    // Long enough for the other threads to come knocking.
    await setTimeout(mock.requests.length === 1 ? 1500 : 20);
    runs('id')(...all);
  });
  const plan = ['--drills', 'process_recovery', '--seeds', '1-10', '--max-steps', '2', '--threads', '3'];
  const report = await pointedAt(mock, 'INFERENCE_CONCURRENCY=1').json([
    'eval',
    '--agent',
    'llm',
    ...plan,
    ...ENV_FILE,
  ]);
  expect([report.episodes, report.unscored, mock.requests.length, mock.peak]).toEqual([10, 0, 20, 1]);
});

it('says why the episodes of an evaluation went unscored', async () => {
  const mock = await mockEndpoint(sends(401, { error: { message: 'Incorrect API key' } }));
  const plan = ['--agent', 'llm', '--drills', 'process_recovery', '--seeds', '1-2', '--threads', '1'];
  const { stdout, stderr } = await pointedAt(mock).run(['eval', ...plan, '--json', ...ENV_FILE]);
  expect(JSON.parse(stdout).excuses).toEqual([{ reason: expect.stringContaining('Incorrect API key'), episodes: 2 }]);
  expect(stderr).toMatch(/2 unscored.*Incorrect API key/);
});
