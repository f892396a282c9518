import { execFile } from 'node:child_process';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect } from '@playwright/test';
import { ROOT } from '../scripts/setup/system.js';
import { download, test } from './app.ts';
import { atPrompt, press, run, screen, startDrill, submit } from './terminal.ts';

test('a drill outlives a reload and a crash of its page, while the command line uses the same history', async ({
  launch,
  home,
}) => {
  const { electron, page } = await launch();
  const brownout = (...args: string[]) =>
    promisify(execFile)(process.execPath, [join(ROOT, 'bin/brownout.js'), ...args], {
      env: { ...process.env, BROWNOUT_HOME: home },
    });
  await startDrill(page, 'Checkout is failing');
  const beside = brownout('run', 'process_recovery', '--agent', 'reference');
  await run(page, 'kept=$((6 * 7)); echo "before $kept"');
  await page.reload();
  await run(page, 'echo "reloaded $kept"');
  await expect(screen(page)).toContainText(/before 42.*reloaded 42/);
  await beside;
  const episodes = JSON.parse((await brownout('history', '--json')).stdout);
  expect(episodes).toMatchObject([{ solved: true }, { state: 'live', steps: 2 }]);
  await expect(brownout('play', '--resume', episodes[1].id)).rejects.toThrow('being played in another window');

  // Playwright gives up on a page that has crashed, so the main process reads the new one.
  const contents = await electron.evaluateHandle(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].webContents);
  await contents.evaluate(
    (own) =>
      new Promise((resolve) => {
        own.once('did-finish-load', resolve);
        process.kill(own.getOSProcessId(), 'SIGKILL');
      }),
  );
  await expect
    .poll(() => contents.evaluate((own) => own.executeJavaScript('document.body.innerText')))
    .toMatch(/before 42[\s\S]*reloaded 42/);
});

test('a damaged history is explained and left as it is, and the app goes on once it is moved away', async ({
  launch,
  home,
}) => {
  const file = join(home, 'history.db');
  const junk = 'not a database\n'.repeat(100);
  writeFileSync(file, junk);
  const { page } = await launch();
  await expect(page.getByText('is damaged and has been left as it is').first()).toBeVisible();
  expect(readFileSync(file, 'utf8')).toBe(junk);
  rmSync(file);
  await press(page, 'Try again');
  await press(page, 'Start the guided drill');
  await atPrompt(page);
});

test('with no endpoint set, neither Chromium nor Node asks the network for anything', async ({ launch, home }) => {
  const netLog = join(home, 'net-log.json');
  const app = await launch(home, [`--log-net-log=${netLog}`]);
  const { electron, page } = app;
  const sockets = await electron.evaluateHandle(() => {
    const opened: string[] = [];
    for (const channel of ['net.client.socket', 'net.server.socket', 'udp.socket'])
      process.getBuiltinModule('diagnostics_channel').subscribe(channel, () => opened.push(channel));
    return opened;
  });
  await startDrill(page, 'Checkout is failing');
  await run(page, 'curl -m 1 https://shop.example.com; dig shop.example.com');
  await submit(page, 'incident giveup');
  await press(page, 'Export');
  await download(app, join(home, 'report.pdf'), () => page.getByRole('button', { name: /^PDF/ }).click());
  for (const name of ['Arena', 'Agents', 'History', 'Class', 'Settings']) {
    await press(page, name);
    await expect(page.getByRole('heading', { name, level: 1 })).toBeVisible();
  }
  expect(await sockets.jsonValue()).toEqual([]);
  // The watch does see a socket when there is one.
  await electron.evaluate(() => void process.getBuiltinModule('dgram').createSocket('udp4').close());
  expect(await sockets.jsonValue()).toEqual(['udp.socket']);
  await electron.close();

  // An exit leaves the log without its closing brackets, so it is read by the line.
  const [head = '', ...lines] = readFileSync(netLog, 'utf8').split('\n');
  const { logEventTypes } = JSON.parse(`${head.replace(/,$/, '')}}`).constants;
  const outward = ['URL_REQUEST_START_JOB', 'HOST_RESOLVER_MANAGER_REQUEST', 'TCP_CONNECT', 'UDP_CONNECT'];
  const types = outward.map((name) => logEventTypes[name]);
  expect(types).not.toContain(undefined);
  expect(lines.filter((line) => types.some((type) => new RegExp(`"type":${type}}]?,?$`).test(line)))).toEqual([]);
});
