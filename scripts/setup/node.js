import { rmSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { makeOnce } from './stamp.js';
import { CACHE, handOver, hasCommand, run, SetupError, say } from './system.js';

/** better-sqlite3 crashes the process on anything older. */
const OLDEST_NODE = 22;
const FALLBACK_PACKAGE = 'nodejs=24';

/**
 * Runs a script's `main` here, or on an old Node runs the whole script again under a newer one.
 * @param {() => Promise<number>} main Gives the exit status.
 * @returns {Promise<void>}
 */
export async function runOnSupportedNode(main) {
  try {
    dieWithLauncher();
    process.exitCode = Number.parseInt(process.versions.node, 10) >= OLDEST_NODE ? await main() : await relaunch();
  } catch (error) {
    // A system error, such as an unwritable cache folder, names its path and needs no stack either.
    if (!(error instanceof SetupError || (error instanceof Error && 'syscall' in error))) throw error;
    say(error.message);
    process.exitCode = 1;
  }
}

/** @returns {Promise<number>} */
async function relaunch() {
  const folder = join(CACHE, 'node');
  await makeOnce(folder, FALLBACK_PACKAGE, () => fetchNode(folder));
  const bin = join(folder, 'bin');
  return handOver(join(bin, 'node'), process.argv.slice(1), {
    env: { ...process.env, PATH: `${bin}${delimiter}${process.env.PATH}` },
    stdio: ['inherit', 'inherit', 'inherit', 'ipc'],
  });
}

/**
 * SIGKILL cannot be passed on, but it closes the channel to the process that relaunched us.
 * @returns {void}
 */
function dieWithLauncher() {
  process.on('disconnect', () => process.exit(1));
  process.channel?.unref();
}

/**
 * @param {string} folder
 * @returns {void}
 */
function fetchNode(folder) {
  if (!hasCommand('micromamba')) {
    throw new SetupError(
      `this is Node ${process.versions.node}. Install Node ${OLDEST_NODE} or later, ` +
        'or install micromamba and Brownout will fetch a Node of its own.',
    );
  }
  say(`Node ${process.versions.node} is too old; fetching Node 24 from conda-forge into ${folder}`);
  rmSync(folder, { recursive: true, force: true });
  run('micromamba', ['create', '-y', '-q', '-p', folder, '-c', 'conda-forge', FALLBACK_PACKAGE]);
}
