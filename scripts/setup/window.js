import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { electronPath } from './electron.js';
import { hasCommand, IS_ROOT, run, SetupError, say } from './system.js';

const LIBRARIES = ['libgtk-3-0', 'libnss3', 'libasound2', 'libgbm1', 'libxss1', 'libxtst6', 'fonts-dejavu-core'];

/** @returns {boolean} */
export function hasDisplay() {
  return process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
}

/**
 * Gets everything that a window needs, with a virtual display if there is no real one, and gives Electron's path.
 * @returns {Promise<string>}
 */
export async function prepareWindow() {
  const electron = await electronPath();
  if (process.platform !== 'linux') return electron;
  const missing = [];
  if (run('ldd', [electron]).includes('not found')) missing.push(...LIBRARIES);
  if (!hasDisplay() && !hasCommand('Xvfb')) missing.push('xvfb');
  if (missing.length > 0) installSystemPackages(missing);
  return electron;
}

/**
 * Where there is no display, gives this process and its children a virtual one for as long as `work` takes.
 * @template Value
 * @param {() => Promise<Value>} work
 * @returns {Promise<Value>}
 */
export async function withDisplay(work) {
  if (hasDisplay()) return work();
  const options = ['-displayfd', '1', '-screen', '0', '1600x1000x24', '-nolisten', 'tcp', '-noreset'];
  const server = spawn('Xvfb', options, { stdio: ['ignore', 'pipe', 'ignore'] });
  const [number] = await Promise.race([once(server.stdout, 'data'), once(server, 'close')]);
  if (!Buffer.isBuffer(number)) throw new SetupError('Xvfb could not start a virtual display.');
  process.env.DISPLAY = `:${Number(number)}`;
  try {
    return await work();
  } finally {
    delete process.env.DISPLAY;
    server.kill();
  }
}

/**
 * @param {string[]} names
 * @returns {void}
 */
function installSystemPackages(names) {
  if (!IS_ROOT || !hasCommand('apt-get')) {
    throw new SetupError(`a window needs more system packages. On Debian: sudo apt-get install ${names.join(' ')}`);
  }
  say(`installing ${names.join(' ')}`);
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  run('apt-get', ['update', '-qq'], { env });
  run('apt-get', ['install', '-y', '-qq', '--no-install-recommends', ...names], { env });
}
