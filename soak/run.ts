// `npm run soak [PART]`: the long runs of docs/reliability.md, one after another.
import { spawnSync } from 'node:child_process';

const VITEST = ['node_modules/vitest/vitest.mjs', 'run', '--maxWorkers=1', '--testTimeout=7200000'];
const PARTS = new Map([
  ['kills', [...VITEST, 'kills.test']],
  ['parsers', [...VITEST, 'robustness.test', 'fuzz.test']],
  ['steps', ['soak/steps.ts']],
]);
// The server's part fills it with episodes, and 1,024 of those need more than 1 GiB.
const env = { KILLS: '50', FUZZ_SCALE: '20', NODE_OPTIONS: '--max-old-space-size=2048', ...process.env };

const [asked, ...options] = process.argv.slice(2);
if (asked !== undefined && !PARTS.has(asked)) {
  console.error(`There is no part "${asked}". The parts are: ${[...PARTS.keys()].join(', ')}.`);
  process.exit(2);
}
for (const [name, args] of PARTS) {
  if (name !== (asked ?? name)) continue;
  if (spawnSync(process.execPath, [...args, ...options], { env, stdio: 'inherit' }).status !== 0) process.exitCode = 1;
}
