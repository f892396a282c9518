import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type ElectronApplication, expect } from '@playwright/test';
import { download, test } from './app.ts';
import { atPrompt, press, run, screen, startDrill } from './terminal.ts';

test('a trainee fixes a full disk, reads the debrief, and replays and exports it after a restart', async ({
  launch,
  home,
}) => {
  const first = await launch();
  const errors = first.page.getByRole('figure', { name: 'Errors' }).locator('strong');
  await startDrill(first.page, 'Orders are being refused');
  await expect(errors).toHaveText(/^[3-6]\d(\.\d)?%$/);

  await run(first.page, 'df -h /var/log');
  await expect(screen(first.page)).toContainText('100% /var/log');
  await run(first.page, 'sudo find /var/log -size +1G -exec truncate -s 0 {} +');
  await press(first.page, 'Wait 30 s');
  await expect(errors).toHaveText(/^0(\.0)?%$/);
  await run(first.page, 'incident diagnose sre-lab disk-full');
  await press(first.page, 'Resolve');

  await expect(first.page.getByText('Customers are served, the cause is gone, and the fix holds.')).toBeVisible();
  await expect(first.page.getByText('logged at debug level all night')).toBeVisible();
  await first.page.getByLabel('Impact', { exact: true }).fill('Carts failed for two minutes.');
  await expect(first.page.getByText('Saved', { exact: true })).toBeVisible();
  await first.electron.close();

  const second = await launch();
  const { page } = second;
  await press(page, 'History');
  const row = page.getByRole('row', { name: /Orders are being refused/ });
  await expect(row).toContainText('Solved');
  await row.getByRole('button', { name: 'Orders are being refused' }).first().click();
  await press(page, 'Replay');
  await expect(screen(page)).toContainText('Orders are being refused');
  await expect(screen(page)).not.toContainText('df -h');
  await press(page, 'Step forward');
  await expect(screen(page)).toContainText('100% /var/log');
  await expect(screen(page)).not.toContainText('truncate');

  await press(page, 'Debrief');
  await press(page, 'Export');
  const file = join(home, 'report.md');
  await download(second, file, () => press(page, 'Markdown'));
  const report = readFileSync(file, 'utf8');
  expect(report).toContain('sudo find /var/log -size +1G');
  expect(report).toContain('Carts failed for two minutes');
});

const INTERRUPTIONS: Record<string, (electron: ElectronApplication) => Promise<unknown>> = {
  quitting: (electron) => electron.close(),
  'a crash': (electron) => Promise.all([electron.waitForEvent('close'), electron.process().kill('SIGKILL')]),
};

for (const [name, interrupt] of Object.entries(INTERRUPTIONS)) {
  test(`a drill comes back after ${name}, with its screen and its shell`, async ({ launch }) => {
    const first = await launch();
    await startDrill(first.page, 'Checkout is failing');
    await run(first.page, 'cd /etc; remembered=$((6 * 7)); echo "before $remembered"');
    await expect(screen(first.page)).toContainText('before 42');
    await interrupt(first.electron);

    const { page } = await launch();
    await press(page, 'Resume');
    await expect(screen(page)).toContainText('before 42');
    await run(page, 'echo "after $remembered in $PWD"');
    await expect(screen(page)).toContainText('after 42 in /etc');
  });
}

test('one click starts the guided drill, and its steps lead to a full score', async ({ launch }) => {
  const { page } = await launch();
  await press(page, 'Start the guided drill');
  for (let step = 1; step <= 8; step++) {
    await expect(page.getByText(`${step} of 8`)).toBeVisible();
    await atPrompt(page);
    await press(page, 'Put at the prompt');
    await page.keyboard.press('Enter');
  }
  await expect(page.getByText('Customers are served, the cause is gone, and the fix holds.')).toBeVisible();
  await expect(page.getByRole('img', { name: 'Score: 100 out of 100' })).toBeVisible();
});
