import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { _electron, type ElectronApplication, type Page } from '@playwright/test';
import { electronPath } from '../scripts/setup/electron.js';
import { IS_ROOT, keepCompiledCode, ROOT } from '../scripts/setup/system.js';
import { onDisplay } from './display.ts';

keepCompiledCode();

export interface App {
  electron: ElectronApplication;
  page: Page;
}

interface Fixtures {
  /** An empty data folder for this test alone. */
  home: string;
  /** Opens the built app. Call it again after `electron.close()` to restart on the same data. */
  launch(dataFolder?: string, switches?: string[]): Promise<App>;
}

export const test = onDisplay.extend<Fixtures>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  home: async ({}, use) => {
    const home = mkdtempSync(join(tmpdir(), 'brownout-e2e-'));
    await use(home);
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  },

  launch: async ({ home }, use) => {
    const launched: ElectronApplication[] = [];
    await use(async (dataFolder = home, switches = []) => {
      const { ELECTRON_RUN_AS_NODE: _, ...env } = process.env;
      const electron = await _electron.launch({
        executablePath: await electronPath(),
        args: [...(IS_ROOT ? ['--no-sandbox'] : []), ROOT, ...switches],
        env: { ...env, BROWNOUT_HOME: dataFolder },
      });
      launched.push(electron);
      const page = await electron.firstWindow();
      await page.waitForURL('brownout://app/**');
      return { electron, page };
    });
    for (const electron of launched) await electron.close();
  },
});

/** Answers the save dialog of the download that `start` causes with `path`, and waits for the file. */
export async function download({ electron }: App, path: string, start: () => Promise<unknown>): Promise<void> {
  const next = await electron.evaluateHandle(({ session }, savePath) => {
    const state = new Promise<string>((resolve) => {
      session.defaultSession.once('will-download', (_event, item) => {
        item.setSavePath(savePath);
        item.once('done', (_done, result) => resolve(result));
      });
    });
    return { state };
  }, path);
  await start();
  const state = await next.evaluate((pending) => pending.state);
  if (state !== 'completed') throw new Error(`The download was ${state}.`);
}
