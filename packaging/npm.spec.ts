import { execFileSync } from 'node:child_process';
import { existsSync, rmSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect } from '@playwright/test';
import { ROOT } from '../scripts/setup/system.js';
import { DEBUGGING, type Machine, PATH, solveDrill, test } from './machine.ts';

/** A folder for each major version of Node on the PATH. */
const NODES = new Map(
  PATH.filter((folder) => existsSync(join(folder, 'node'))).map((folder) => [
    execFileSync(join(folder, 'node'), ['--version'], { encoding: 'utf8' }).split('.')[0],
    folder,
  ]),
);

const SOURCES: Record<string, (machine: Machine) => Promise<string>> = {
  async 'a tarball'(machine) {
    const clone = machine.path('clone');
    await machine.run('git', ['clone', ROOT, clone]);
    const name = await machine.run('npm', ['pack', '--silent', '--pack-destination', machine.folder], clone);
    for (const used of [clone, machine.path('cache')]) rmSync(used, { recursive: true });
    return machine.path(name.trim());
  },
  'a git URL': async () => `git+${pathToFileURL(ROOT)}`,
};

for (const [version, folder] of NODES) {
  for (const [source, address] of Object.entries(SOURCES)) {
    test(`${source} installs on Node ${version}, runs drills and opens the app`, async ({ machine }) => {
      machine.env.PATH = [machine.path('global/bin'), folder, ...PATH].join(delimiter);
      await machine.run('npm', ['install', '--global', await address(machine)]);
      const brownout = async (line: string) =>
        JSON.parse(await machine.run('brownout', [...line.split(' '), '--json']));

      expect(await brownout('run disk_space_crisis --agent reference')).toMatchObject({ solved: true });
      // Worker threads load the policy from the resources.
      const evaluation = await brownout('eval --agent ppo --drills process_recovery --seeds 1-2');
      expect(evaluation).toMatchObject({ episodes: 2, solved: 2 });

      machine.env.BROWNOUT_SWITCHES = DEBUGGING;
      await solveDrill(await machine.open('brownout'));
      expect(await brownout('history')).toHaveLength(4);
    });
  }
}
