import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect } from '@playwright/test';
import { ROOT } from '../scripts/setup/system.js';
import { download, test } from './app.ts';

test('the page has the API and nothing of Node', async ({ launch, home }) => {
  const { page } = await launch();
  const call = (method: string, request: unknown) =>
    page.evaluate(([name, payload]) => window.brownout.call(name, payload), [method, request]);

  expect(await page.evaluate(() => [typeof require, typeof process])).toEqual(['undefined', 'undefined']);
  expect(await call('settings.get', {})).toMatchObject({ value: { dataFolder: home } });
  expect(await call('settings.set', { fontSize: 'large' })).toEqual({ error: expect.stringContaining('fontSize') });
  expect(await call('constructor', {})).toEqual({ error: 'There is no such method.' });
});

test('the page cannot fetch, navigate, open a window, gain a permission or run an inline script', async ({
  launch,
}) => {
  const requests: unknown[] = [];
  const server = createServer((request, response) => response.end(String(requests.push(request.url))));
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const address = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  const { page, electron } = await launch();

  await expect(page.evaluate((url) => fetch(url), address)).rejects.toThrow('Failed to fetch');
  await expect(electron.evaluate(({ net }, url) => net.fetch(url), address)).rejects.toThrow('BLOCKED_BY_CLIENT');
  expect(await page.evaluate((url) => window.open(url), address)).toBeNull();
  await page.evaluate((url) => location.assign(url), address);
  expect(await page.evaluate(() => Notification.requestPermission())).toBe('denied');
  expect(await page.evaluate(() => location.origin)).toBe('brownout://app');
  expect(requests).toEqual([]);
  await page.evaluate(() => document.head.append(Object.assign(document.createElement('script'), { text: 'ran = 1' })));
  expect(await page.evaluate(() => 'ran' in window)).toBe(false);
  const status = (url: string) => electron.evaluate(async ({ net }, own) => (await net.fetch(own)).status, url);
  expect(await status('brownout://app/index.html')).toBe(200);
  expect(await status('brownout://app/../main/desktop.js')).toBe(404);
  server.close();
});

test('a download is saved where the user says', async ({ launch, home }) => {
  const app = await launch();
  const file = join(home, 'chosen.md');
  await download(app, file, () =>
    app.page.evaluate(() => {
      const href = URL.createObjectURL(new Blob(['# Report']));
      Object.assign(document.createElement('a'), { href, download: 'report.md' }).click();
    }),
  );
  expect(readFileSync(file, 'utf8')).toBe('# Report');
});

test('bundles are opened from the arguments and from the File menu', async ({ launch, home }) => {
  const bundle = join(home, 'week 1.brownout');
  const brownout = (...args: string[]) =>
    spawnSync(process.execPath, [join(ROOT, 'bin/brownout.js'), ...args], {
      env: { ...process.env, BROWNOUT_HOME: join(home, 'trainee') },
    });
  const { id } = JSON.parse(String(brownout('run', 'process_recovery', '--agent', 'reference', '--json').stdout));
  brownout('export', id, '--format', 'bundle', '--output', bundle);

  const { page, electron } = await launch(home, [pathToFileURL(bundle).href, join(home, 'gone.brownout')]);
  await expect(page.getByText('week 1.brownout 1 added')).toBeVisible();
  await expect(page.getByRole('alert')).toContainText(/Cannot read .*gone.brownout/);
  await electron.evaluate(({ dialog, Menu }, path) => {
    dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [path] });
    Menu.getApplicationMenu()
      ?.items.find(({ label }) => label === 'File')
      ?.submenu?.items[0].click();
  }, bundle);
  await expect(page.getByText('week 1.brownout 1 already here')).toBeVisible();
});

test('a second launch on the same data leaves the first window as the only one', async ({ launch, home }) => {
  const { electron } = await launch();
  const env = { ...process.env, BROWNOUT_HOME: home };
  const second = spawnSync(process.execPath, [join(ROOT, 'bin/brownout.js')], { env, timeout: 60_000 });
  expect(String(second.stderr)).toContain('already open');
  expect(second.status).toBe(0);
  expect(electron.windows()).toHaveLength(1);
});

test('an unwritable data folder is explained before a drill can start', async ({ launch, home }) => {
  writeFileSync(join(home, 'file'), '');
  const { page } = await launch(join(home, 'file/home'));
  await expect(page.getByText('Cannot write to the data folder').first()).toBeVisible();
  await expect(page.getByRole('button', { name: 'Start the guided drill' })).toHaveCount(0);
});
