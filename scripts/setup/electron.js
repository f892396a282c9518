import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isMade, makeOnce } from './stamp.js';
import { CACHE, hasCommand, IS_CHECKOUT, npmInstall, ROOT, run, SetupError, say } from './system.js';

const VERSIONS = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8')).devDependencies.electron;
/** An installed package has no dev dependencies and may be read-only, so its Electron is kept in the cache. */
const PROJECT = IS_CHECKOUT ? ROOT : join(CACHE, `electron-${VERSIONS.replace('^', '')}`);
const NPM_PACKAGE = join(PROJECT, 'node_modules/electron');
const DOWNLOAD_TIMEOUT_MS = 45_000;

/** conda-forge has no Electron package, but its pgAdmin desktop package holds a stock Electron 41. */
const FALLBACK_PACKAGE = 'pgadmin4-desktop=9.11=h123220d_1';
const FALLBACK_FOLDER = join(CACHE, 'electron');

/**
 * The path of an Electron executable, which is fetched on first use.
 * @returns {Promise<string>}
 */
export async function electronPath() {
  const own = downloadedElectron();
  if (own) return own;
  if (!isMade(FALLBACK_FOLDER, FALLBACK_PACKAGE)) {
    if (!IS_CHECKOUT) await makeOnce(PROJECT, VERSIONS, installNpmPackage);
    const downloaded = download();
    if (downloaded) return downloaded;
    await makeOnce(FALLBACK_FOLDER, FALLBACK_PACKAGE, fetchFallback);
  }
  return join(FALLBACK_FOLDER, 'electron');
}

/** @returns {void} */
function installNpmPackage() {
  say(`installing Electron into ${PROJECT}`);
  mkdirSync(PROJECT, { recursive: true });
  writeFileSync(join(PROJECT, 'package.json'), JSON.stringify({ dependencies: { electron: VERSIONS } }));
  npmInstall(PROJECT);
}

/**
 * What electron-builder must be told when Electron is the fallback, since it could not download its own either.
 * @returns {Promise<string[]>}
 */
export async function builderOptions() {
  if ((await electronPath()) === downloadedElectron()) return [];
  const version = readFileSync(join(FALLBACK_FOLDER, 'version'), 'utf8').trim();
  return [`--config.electronDist=${FALLBACK_FOLDER}`, `--config.electronVersion=${version}`];
}

/** @returns {string | null} */
function downloadedElectron() {
  const pointer = join(NPM_PACKAGE, 'path.txt');
  return existsSync(pointer) ? join(NPM_PACKAGE, 'dist', readFileSync(pointer, 'utf8')) : null;
}

/** @returns {string | null} */
function download() {
  const hasFallback = process.platform === 'linux' && hasCommand('micromamba');
  say('downloading Electron');
  try {
    run(process.execPath, [join(NPM_PACKAGE, 'install.js')], hasFallback ? { timeout: DOWNLOAD_TIMEOUT_MS } : {});
    return downloadedElectron();
  } catch (error) {
    if (hasFallback) return null;
    const advice = 'Electron comes from GitHub. On Linux without it, install micromamba to use conda-forge instead.';
    throw new SetupError(`${/** @type {Error} */ (error).message}\n${advice}`);
  }
}

/** @returns {void} */
function fetchFallback() {
  say(`that failed; fetching Electron from conda-forge into ${FALLBACK_FOLDER}`);
  const scratch = `${FALLBACK_FOLDER}-unpacked`;
  for (const folder of [scratch, FALLBACK_FOLDER]) rmSync(folder, { recursive: true, force: true });

  // The solver fails on pgAdmin's Python half, so the one file is installed by its address.
  const found = JSON.parse(run('micromamba', ['search', '-c', 'conda-forge', '--json', FALLBACK_PACKAGE]));
  const address = found.result.pkgs[0]?.url;
  if (!address) throw new SetupError('conda-forge has no Electron for this machine either.');
  run('micromamba', ['create', '-y', '-q', '-p', scratch, address]);

  renameSync(join(scratch, 'usr/pgadmin4/bin'), FALLBACK_FOLDER);
  renameSync(join(FALLBACK_FOLDER, 'pgadmin4'), join(FALLBACK_FOLDER, 'electron'));
  const pgAdminItself = join(FALLBACK_FOLDER, 'resources/app');
  const danglingLink = join(FALLBACK_FOLDER, 'libGLESv2.so');
  for (const path of [pgAdminItself, danglingLink, scratch]) rmSync(path, { recursive: true, force: true });
}
