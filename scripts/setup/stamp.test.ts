import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../../src-main/history/testing/samples.ts';

/** Calls `makeOnce` in a process of its own. Each time it does the work, the version is added to a log. */
function make(folder: string, version: string, afterwards = '') {
  const program = `
    import { appendFileSync } from 'node:fs';
    import { makeOnce } from '${new URL('stamp.js', import.meta.url)}';
    const [folder, version] = process.argv.slice(1);
    await makeOnce(folder, version, () => {
      appendFileSync(folder + '/log', version);
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 200);
      ${afterwards}
    });`;
  const env = { ...process.env, XDG_CACHE_HOME: folder };
  return promisify(execFile)(process.execPath, ['--input-type=module', '-e', program, folder, version], { env });
}

test('work is done once for each version, however many ask at once', async () => {
  const folder = temporaryFolder();
  await Promise.all([make(folder, 'a'), make(folder, 'a'), make(folder, 'a')]);
  await make(folder, 'b');
  await make(folder, 'b');
  expect(readFileSync(join(folder, 'log'), 'utf8')).toBe('ab');
});

test('work that was killed is done again, and its lock does not stand in the way', async () => {
  const folder = temporaryFolder();
  await make(folder, 'a');
  await expect(make(folder, 'b', 'process.kill(process.pid, "SIGKILL")')).rejects.toThrow();
  await make(folder, 'a');
  expect(readFileSync(join(folder, 'log'), 'utf8')).toBe('aba');
});
