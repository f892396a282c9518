// The npm scripts. Each first sets up what it needs, so that all of them work on a fresh clone.
import { delimiter, join } from 'node:path';
import { build, installPackages } from './setup/checkout.js';
import { builderOptions } from './setup/electron.js';
import { undoGlobalLink } from './setup/git-install.js';
import { prepareLlama } from './setup/llama.js';
import { runOnSupportedNode } from './setup/node.js';
import { handOver, ROOT, SetupError } from './setup/system.js';
import { prepareWindow } from './setup/window.js';

const TYPESCRIPT_PROJECTS = ['src-main/engine', 'src-main', 'src-renderer'];

/**
 * @param {string} command
 * @param {string[]} args
 * @returns {Promise<number>}
 */
function tool(command, args) {
  const env = { ...process.env, PATH: `${join(ROOT, 'node_modules/.bin')}${delimiter}${process.env.PATH}` };
  // On Windows, npm's tools are batch files.
  return handOver(command, args, { cwd: ROOT, env, shell: process.platform === 'win32' });
}

/**
 * @param {string[]} args
 * @returns {Promise<number>}
 */
async function unitTests(args) {
  await build();
  return tool('vitest', ['run', ...args]);
}

/**
 * @param {string[]} args
 * @returns {Promise<number>}
 */
async function windowTests(args) {
  await build();
  await prepareWindow();
  return tool('playwright', ['test', ...args]);
}

/**
 * @param {string[]} args
 * @returns {Promise<number>}
 */
async function packageApp(args) {
  await build();
  const settings = ['--config', 'packaging/electron-builder.yml', '--publish', 'never'];
  return tool('electron-builder', [...settings, ...(await builderOptions()), ...args]);
}

/** @returns {Promise<number>} */
async function typecheck() {
  let status = 0;
  for (const project of TYPESCRIPT_PROJECTS) status = Math.max(status, await tool('tsc', ['-p', project]));
  return status;
}

await runOnSupportedNode(async () => {
  const [task, ...args] = process.argv.slice(2);
  await installPackages();
  switch (task) {
    case 'build':
      await build();
      return 0;
    case 'prepare':
      undoGlobalLink();
      await build();
      return 0;
    case 'package':
      return packageApp(args);
    case 'test':
      return Math.max(await unitTests([]), await windowTests([]));
    case 'test:unit':
      return unitTests(args);
    case 'test:e2e':
      return windowTests(args);
    case 'test:interop':
      await build();
      await prepareLlama();
      return tool('vitest', ['run', '--config', 'interop/vitest.config.ts', ...args]);
    case 'test:install':
      return windowTests(['--config', 'packaging', ...args]);
    case 'test:trainers':
      await build();
      return tool('vitest', ['run', '--config', 'interop/vitest.config.ts', '--mode', 'trainers', ...args]);
    case 'bench':
      await build();
      return handOver(process.execPath, ['bench/run.ts', ...args], { cwd: ROOT });
    case 'soak':
      await build();
      return handOver(process.execPath, ['soak/run.ts', ...args], { cwd: ROOT });
    case 'lint':
      return Math.max(await tool('biome', ['check', '--error-on-warnings', ...args]), await tool('knip', []));
    case 'typecheck':
      return typecheck();
    default:
      throw new SetupError(`there is no task named ${task}; \`npm run\` lists them.`);
  }
});
