import { _electron } from '@playwright/test';
import { electronPath } from '../../scripts/setup/electron.js';
import { IS_ROOT, keepCompiledCode, ROOT } from '../../scripts/setup/system.js';

const executablePath = await electronPath();
const PATIENCE_MS = 60_000;

// As the `brownout` launcher does.
keepCompiledCode();

/**
 * Opens the built app on $BROWNOUT_HOME, and closes it when `work` is done.
 * @template Value
 * @param {(page: import('@playwright/test').Page, electron: import('@playwright/test').ElectronApplication) => Promise<Value>} work
 * @returns {Promise<Value>}
 */
export async function withApp(work) {
  const { ELECTRON_RUN_AS_NODE: _, ...env } = process.env;
  const electron = await _electron.launch({ executablePath, args: IS_ROOT ? ['--no-sandbox', ROOT] : [ROOT], env });
  try {
    const page = await electron.firstWindow({ timeout: PATIENCE_MS });
    page.setDefaultTimeout(PATIENCE_MS);
    await page.waitForURL('brownout://app/**', { waitUntil: 'commit' });
    return await work(page, electron);
  } finally {
    await electron.close();
  }
}

/**
 * Calls the API as the page does.
 * @param {import('@playwright/test').Page} page
 * @param {string} method
 * @param {object} request
 * @returns {Promise<any>}
 */
export async function call(page, method, request = {}) {
  const { value, error } = await page.evaluate((args) => window.brownout.call(...args), [method, request]);
  if (error) throw new Error(`${method}: ${error}`);
  return value;
}

/**
 * Presses a button in the first frame that has it. Playwright's own clicks wait for much longer.
 * @param {import('@playwright/test').Page} page
 * @param {string} label
 * @returns {Promise<unknown>}
 */
export const press = (page, label) =>
  page.waitForFunction((text) => {
    const button = [...document.querySelectorAll('button')].find((each) => each.textContent === text);
    button?.click();
    return Boolean(button);
  }, label);

/**
 * Waits until the terminal has the keyboard, and its screen ends like `ending`.
 * @param {import('@playwright/test').Page} page
 * @param {RegExp} ending
 * @returns {Promise<unknown>}
 */
export const atPrompt = (page, ending = /\$\s*$/) =>
  page.waitForFunction(
    (pattern) => pattern.test(document.activeElement.closest('.xterm')?.querySelector('.xterm-rows').textContent),
    ending,
  );
