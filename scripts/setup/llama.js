import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { makeOnce } from './stamp.js';
import { CACHE, hasCommand, run, SetupError, say } from './system.js';

const PACKAGE = 'llama.cpp=*=cpu*';
const FOLDER = join(CACHE, 'llama');

export const LLAMA_SERVER = join(FOLDER, 'bin/llama-server');

/** @returns {Promise<void>} */
export function prepareLlama() {
  return makeOnce(FOLDER, PACKAGE, () => {
    if (!hasCommand('micromamba')) throw new SetupError('these tests need micromamba, to fetch llama-server.');
    say(`fetching llama-server from conda-forge into ${FOLDER}`);
    rmSync(FOLDER, { recursive: true, force: true });
    run('micromamba', ['create', '-y', '-q', '-p', FOLDER, '-c', 'conda-forge', PACKAGE]);
  });
}
