import { expect, type Page } from '@playwright/test';
import { test } from './app.ts';
import { audit } from './audit.ts';
import { press, run, submit, type } from './terminal.ts';

async function auditDialog(page: Page, button: string): Promise<void> {
  await press(page, button);
  await expect(page.getByRole('dialog')).toBeVisible();
  await audit(page, button);
  await page.keyboard.press('Escape');
  await expect(page.getByRole('dialog')).toHaveCount(0);
}

for (const theme of ['Dark', 'Light']) {
  test(`axe finds nothing on any screen: ${theme}`, async ({ launch }) => {
    const { page } = await launch();
    await press(page, 'Settings');
    await page.getByRole('radio', { name: theme }).click();
    await expect(page.locator('html')).toHaveAttribute('data-theme', theme.toLowerCase());
    await audit(page, 'Settings');
    await auditDialog(page, 'Palette');

    await press(page, 'Drills');
    await auditDialog(page, 'Orders are being refused');
    await audit(page, 'Drills');

    await press(page, 'Start the guided drill');
    await run(page, 'systemctl status nginx | cat');
    await audit(page, 'Playing');
    for (const button of ['Briefing', 'Update', 'Diagnose']) await auditDialog(page, button);
    await submit(page, 'vi /etc/hosts');
    await expect(page.getByLabel('Contents of')).toBeFocused();
    await audit(page, 'vi');
    await type(page, ':q');

    await submit(page, 'incident giveup');
    await expect(page.getByRole('heading', { name: 'What was really wrong' })).toBeVisible();
    await audit(page, 'Debrief');

    await press(page, 'Replay');
    await press(page, 'Step forward');
    await audit(page, 'Replay');

    await press(page, 'History');
    await expect(page.getByRole('row', { name: /Your first page/ })).toBeVisible();
    await audit(page, 'History');
  });
}
