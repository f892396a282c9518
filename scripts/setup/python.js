import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { digest, makeOnce } from './stamp.js';
import { CACHE, hasCommand, ROOT, run, SetupError, say } from './system.js';

const PACKAGES = ['python=3.12', 'uv'];
const FOLDER = join(CACHE, 'python');
const BASE = join(FOLDER, 'base');

export const UV = join(BASE, 'bin/uv');

/**
 * Makes, once, an environment with exactly the packages of `interop/NAME.requirements.txt`. Dependencies are not
 * followed, so the list pins all that is needed, as `uv pip compile` writes it.
 * @param {string} name
 * @returns {Promise<string>} The environment's `python`. Its other programs are beside it.
 */
export async function preparePython(name) {
  const list = join(ROOT, 'interop', `${name}.requirements.txt`);
  const version = digest(`${PACKAGES}\n${readFileSync(list, 'utf8')}`);
  // Checkouts share the cache, and their lists may differ.
  const folder = join(FOLDER, `${name}-${version.slice(0, 12)}`);
  const python = join(folder, 'bin/python');
  await makeOnce(BASE, PACKAGES.join(' '), fetchPython);
  await makeOnce(folder, version, () => {
    say(`installing the Python packages of ${list} into ${folder}`);
    rmSync(folder, { recursive: true, force: true });
    run(UV, ['venv', '--quiet', '--python', join(BASE, 'bin/python'), folder]);
    run(UV, ['pip', 'install', '--quiet', '--system-certs', '--no-deps', '--python', python, '-r', list]);
  });
  return python;
}

/** @returns {void} */
function fetchPython() {
  if (!hasCommand('micromamba')) throw new SetupError('these tests need micromamba, to fetch Python.');
  say(`fetching Python from conda-forge into ${BASE}`);
  rmSync(BASE, { recursive: true, force: true });
  run('micromamba', ['create', '-y', '-q', '-p', BASE, '-c', 'conda-forge', ...PACKAGES]);
}
