import { join } from 'node:path';
import { _electron, expect } from '@playwright/test';
import { electronPath } from '../scripts/setup/electron.js';
import { IS_ROOT } from '../scripts/setup/system.js';
import { test } from './app.ts';
import { press, run, screen, startDrill } from './terminal.ts';

async function switchOn(page) {
  await press(page, 'Settings');
  await page.getByLabel('Port').fill('0');
  await page.getByRole('switch', { name: /Let agents and trainers/ }).click();
  const url = await page.getByLabel('Address for clients').inputValue();
  return { url, pageUrl: await page.getByLabel('Address for a browser').inputValue() };
}

test("the app serves a client, and shows the client's episode as it is played", async ({ launch }) => {
  const { page } = await launch();
  const { url } = await switchOn(page);
  const post = (path, body) => fetch(url + path, { method: 'POST', body: JSON.stringify(body) });
  await post('/reset', { task_id: 'warmup_process_crash', seed: 3, player: 'my trainer' });
  await expect(page.getByText('my trainer')).toBeVisible();
  await page.getByRole('button', { name: 'Watch' }).click();
  await post('/step', { action: { command: 'echo seen $((6 * 7))' } });
  await expect(screen(page)).toContainText('seen 42');

  await press(page, 'Settings');
  await page.getByRole('switch', { name: /Let agents and trainers/ }).click();
  await expect(page.getByLabel('Address for clients')).toBeHidden();
  await expect(post('/reset', {})).rejects.toThrow();
});

test('a browser gets the interface with the key, and nothing without it', async ({ launch, home }) => {
  const { url, pageUrl } = await switchOn((await launch()).page);
  const { ELECTRON_RUN_AS_NODE: _, ...env } = process.env;
  const switches = [...(IS_ROOT ? ['--no-sandbox'] : []), `--user-data-dir=${join(home, 'browser')}`];
  const browser = await _electron.launch({
    executablePath: await electronPath(),
    args: [...switches, join(import.meta.dirname, 'browser.js'), url],
    env,
  });
  try {
    const page = await browser.firstWindow();
    await expect(page.getByText('This page needs its key')).toBeVisible();
    await page.goto('about:blank');
    await page.goto(pageUrl);
    await startDrill(page, 'No payments, no orders');
    await run(page, 'echo seen $((6 * 7))');
    await expect(screen(page)).toContainText('seen 42');
  } finally {
    await browser.close();
  }
});
