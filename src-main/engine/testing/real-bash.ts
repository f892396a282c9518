import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { SETUP } from './recorded.ts';

/** What the real bash prints for `script`, in a fresh scratch folder that `setup` has filled. */
export function realBash(script: string, setup = SETUP) {
  const cwd = mkdtempSync(join(tmpdir(), 'brownout-case-'));
  const env = { PATH: '/usr/bin:/bin', HOME: cwd, LC_ALL: 'C', TZ: 'UTC' };
  const options = { cwd, env, encoding: 'utf8', timeout: 20_000 } as const;
  try {
    spawnSync('bash', ['-c', `umask 022\n${setup}`], { ...options, stdio: 'ignore' });
    const { stdout, stderr, status } = spawnSync('bash', ['-c', script], {
      ...options,
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    return { stdout, stderr, status };
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
