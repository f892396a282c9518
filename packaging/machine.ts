import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { chromium, expect, type Page } from '@playwright/test';
import { onDisplay } from '../e2e/display.ts';
import { press, run, startDrill } from '../e2e/terminal.ts';

export const DEBUGGING = '--remote-debugging-port=0';
export const PATH = (process.env.PATH ?? '').split(delimiter).filter((folder) => !folder.includes('node_modules'));

/** A user's folder outside the checkout, with every cache empty. */
export class Machine {
  readonly folder = mkdtempSync(join(tmpdir(), 'brownout install '));
  readonly env: NodeJS.ProcessEnv = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(npm_|ELECTRON_RUN|NODE$)/.test(name))),
    PATH: PATH.join(delimiter),
    BROWNOUT_HOME: this.path('home'),
    XDG_CACHE_HOME: this.path('cache'),
    XDG_CONFIG_HOME: this.path('config'),
    XDG_DATA_HOME: this.path('data'),
    CONDA_PKGS_DIRS: this.path('cache/conda'),
    npm_config_cache: this.path('cache/npm'),
    npm_config_prefix: this.path('global'),
  };
  readonly #apps: ChildProcess[] = [];

  path(name: string): string {
    return join(this.folder, name);
  }

  async run(command: string, args: string[], cwd = this.folder): Promise<string> {
    return (await promisify(execFile)(command, args, { cwd, env: this.env })).stdout;
  }

  /** Starts an app that was given `DEBUGGING`, and attaches to its window. */
  async open(command: string, args: string[] = []): Promise<Page> {
    const app = spawn(command, args, { cwd: this.folder, env: this.env, stdio: ['ignore', 'ignore', 'pipe'] });
    this.#apps.push(app);
    let said = '';
    const address = await new Promise<string>((resolve, reject) => {
      app.stderr.on('data', (text) => {
        said += text;
        const found = said.match(/DevTools listening on (\S+)\n/);
        if (found) resolve(found[1]);
      });
      app.once('error', reject).once('exit', () => reject(new Error(said)));
    });
    const [context] = (await chromium.connectOverCDP(address)).contexts();
    return context.pages()[0] ?? context.waitForEvent('page');
  }

  async closeApps(): Promise<void> {
    for (const app of this.#apps.splice(0)) if (app.kill()) await once(app, 'exit');
  }
}

export const test = onDisplay.extend<{ machine: Machine }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  machine: async ({}, use) => {
    const machine = new Machine();
    await use(machine);
    await machine.closeApps();
    rmSync(machine.folder, { recursive: true, force: true, maxRetries: 5 });
  },
});

export async function solveDrill(page: Page): Promise<void> {
  await startDrill(page, 'Checkout is failing');
  await run(page, 'sudo systemctl start postgresql');
  await press(page, 'Resolve');
  await expect(page.getByText('Customers are served, the cause is gone, and the fix holds.')).toBeVisible();
}
