import { lstatSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { digest, makeOnce } from './stamp.js';
import { IS_CHECKOUT, npmInstall, ROOT, run, say } from './system.js';

const SOURCE_FOLDERS = ['src-main', 'src-renderer', 'src-shared'];
const BUILD_SETTINGS = ['electron.vite.config.ts', 'package.json', 'package-lock.json'];

/** @returns {Promise<void>} */
export async function installPackages() {
  const folder = join(ROOT, 'node_modules');
  // Linked packages belong to another checkout, and installing would change them under it.
  if (lstatSync(folder, { throwIfNoEntry: false })?.isSymbolicLink()) return;
  await makeOnce(folder, digest(readFileSync(join(ROOT, 'package-lock.json'))), () => {
    say('installing packages');
    // Unlike `npm ci`, this keeps what is already right, so it needs no network after an install by hand.
    npmInstall(ROOT);
  });
}

/**
 * Brings `out/` up to date with the sources. An installed package has no sources and comes built.
 * @returns {Promise<void>}
 */
export async function build() {
  if (!IS_CHECKOUT) return;
  await installPackages();
  await makeOnce(join(ROOT, 'out'), sourceVersion(), () => {
    say('building');
    const electronVite = join(ROOT, 'node_modules/electron-vite/bin/electron-vite.js');
    run(process.execPath, [electronVite, 'build', '--logLevel', 'warn']);
  });
}

/** @returns {string} */
function sourceVersion() {
  const sources = SOURCE_FOLDERS.flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true, encoding: 'utf8' }).map((name) => join(folder, name)),
  );
  const lines = [...BUILD_SETTINGS, ...sources].sort().map((name) => {
    const file = statSync(join(ROOT, name), { throwIfNoEntry: false });
    return file?.isFile() && !name.endsWith('.test.ts') ? `${name} ${file.size} ${file.mtimeMs}\n` : '';
  });
  return digest(lines.join(''));
}
