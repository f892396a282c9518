import { execFile } from 'node:child_process';
import { delimiter, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { preparePython, UV } from '../scripts/setup/python.js';
import { CACHE } from '../scripts/setup/system.js';
import { temporaryFolder } from '../src-main/history/testing/samples.ts';

export const PACKAGE = join(import.meta.dirname, '../resources/python');
export const SCRIPTS = join(import.meta.dirname, 'python');

const execute = promisify(execFile);

/** Runs the programs of one pinned list, with a history of their own. A status other than 0 rejects. */
export async function pythonWith(list: string) {
  const python = await preparePython(list);
  const home = temporaryFolder();
  const site = join(home, 'site');
  const env = {
    ...process.env,
    PATH: [join(site, 'bin'), dirname(python), dirname(process.execPath), process.env.PATH].join(delimiter),
    PYTHONPATH: [site, SCRIPTS].join(delimiter),
    // Compiling the clients' libraries takes longer than the tests do. It is kept, but not beside the sources.
    PYTHONDONTWRITEBYTECODE: '',
    PYTHONPYCACHEPREFIX: join(CACHE, 'python/compiled'),
    BROWNOUT_HOME: home,
    HF_HUB_OFFLINE: '1',
    HF_HUB_DISABLE_TELEMETRY: '1',
  };
  const run = (program: string, args: string[], more = {}) =>
    execute(program, args, { cwd: home, env: { ...env, ...more }, maxBuffer: 2 ** 26 }).catch((error) => {
      throw new Error(`${error.message}\n${error.stdout}`);
    });
  const offline = ['--no-deps', '--no-build-isolation', '--no-cache'];
  return {
    home,
    run,
    installBrownout: () => run(UV, ['pip', 'install', ...offline, '--python', python, '--target', site, PACKAGE]),
    /** Gives unittest's count of the tests that passed. */
    async unittest(name: string, more = {}) {
      const { stderr } = await run('python', ['-m', 'unittest', name], more);
      return Number(/^Ran (\d+) test/m.exec(stderr)?.[1]);
    },
  };
}
