// Everything in this folder runs before any package is installed, and on Node 20: plain JavaScript, no dependencies.
import { spawn, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import module from 'node:module';
import { constants, homedir } from 'node:os';
import { delimiter, join } from 'node:path';

export const ROOT = join(import.meta.dirname, '../..');
export const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'brownout');
export const IS_CHECKOUT = existsSync(join(ROOT, 'src-main'));
export const IS_ROOT = process.getuid?.() === 0;

/** Its message says what to do, so it is shown without a stack trace. */
export class SetupError extends Error {}

/**
 * Standard output belongs to the command that is being set up.
 * @param {string} message
 * @returns {void}
 */
export function say(message) {
  console.error(`brownout: ${message}`);
}

/**
 * @param {string} name
 * @returns {boolean}
 */
export function hasCommand(name) {
  return (process.env.PATH ?? '').split(delimiter).some((folder) => existsSync(join(folder, name)));
}

/**
 * Runs a set-up command and returns its standard output, which is shown only if it fails.
 * @param {string} command
 * @param {string[]} args
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 * @returns {string}
 */
export function run(command, args, options = {}) {
  const result = spawnSync(command, args, { cwd: ROOT, maxBuffer: 2 ** 26, ...options, encoding: 'utf8' });
  if (result.status === 0) return result.stdout;
  const output = result.error?.message ?? `${result.stdout}${result.stderr}`.trim();
  throw new SetupError(`\`${[command, ...args].join(' ')}\` failed:\n${output}`);
}

/**
 * Installs what the package.json in a folder names, even from within an `npm install --global`.
 * @param {string} folder
 * @returns {void}
 */
export function npmInstall(folder) {
  run('npm install --global=false --prefix . --no-save --include=dev --ignore-scripts', [], {
    cwd: folder,
    shell: true,
  });
}

/**
 * Hands the terminal and our signals to a program, and gives its exit status as a shell would.
 * @param {string} command
 * @param {string[]} args
 * @param {import('node:child_process').SpawnOptions} [options]
 * @returns {Promise<number>}
 */
export function handOver(command, args, options = {}) {
  const child = spawn(command, args, { stdio: 'inherit', ...options });
  for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGHUP'])) {
    process.on(signal, () => child.kill(signal));
  }
  return new Promise((resolve, reject) => {
    child.on('error', (error) => reject(new SetupError(`cannot start ${command}: ${error.message}`)));
    child.on('exit', (status, signal) => resolve(signal ? 128 + constants.signals[signal] : (status ?? 1)));
  });
}

/**
 * Saves compiling the build again at each start. Threads and the app learn of the folder from the environment.
 * @returns {void}
 */
export function keepCompiledCode() {
  process.env.NODE_COMPILE_CACHE ||= join(CACHE, 'compiled');
  module.enableCompileCache?.();
}
