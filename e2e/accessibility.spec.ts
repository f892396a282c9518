import { expect, type Locator } from '@playwright/test';
import { test } from './app.ts';
import { audit, auditDialog } from './audit.ts';
import { atPrompt, press, run, submit, type } from './terminal.ts';

const MOST_TAB_STOPS = 60;

async function tabTo(target: Locator, key = 'Tab'): Promise<void> {
  for (let stop = 0; stop < MOST_TAB_STOPS; stop++) {
    if (await target.evaluate((element) => element === document.activeElement)) break;
    await target.page().keyboard.press(key);
  }
  await expect(target).toBeFocused();
}

// The other screens and dialogs are audited by the tests that reach them.
test('axe finds nothing on the way through a drill', async ({ launch }) => {
  const { page } = await launch();
  await auditDialog(page, 'Palette');
  await audit(page, 'Drills');

  await press(page, 'Start the guided drill');
  await run(page, 'systemctl status nginx | cat');
  await audit(page, 'Playing');
  for (const button of ['Briefing', 'Update', 'Escalate', 'Diagnose', 'Give up']) await auditDialog(page, button);
  await submit(page, 'vi /etc/hosts');
  await expect(page.getByLabel('Contents of')).toBeFocused();
  await audit(page, 'vi');
  await type(page, ':q');
  await run(page, 'sudo systemctl stop postgresql');

  await submit(page, 'incident giveup');
  await page.getByRole('button', { name: /systemctl stop postgresql/, pressed: false }).click();
  await audit(page, 'Debrief');
  await auditDialog(page, 'Export');

  await press(page, 'Replay');
  await press(page, 'Step forward');
  await audit(page, 'Replay');
  await auditDialog(page, 'Hand to an agent');

  await press(page, 'Settings');
  await page.getByLabel('Port', { exact: true }).fill('0');
  await page.getByRole('switch').click();
  await page.getByLabel('Address for a browser').focus();
  await audit(page, 'Local server');
  await page.getByRole('radio', { name: 'Dark' }).click();
  await expect(page.locator('html')).toHaveAttribute('data-theme', 'dark');
});

test('a drill is played with the keyboard alone, in screen-reader mode', async ({ launch }) => {
  const { page } = await launch();
  const button = (name: string) => page.getByRole('button', { name, exact: true }).first();
  async function fromPalette(command: string) {
    await page.keyboard.press('Control+Shift+P');
    await page.keyboard.type(command);
    await expect(page.getByRole('option', { selected: true })).toContainText(command);
    await page.keyboard.press('Enter');
    await expect(page.getByRole('dialog', { name: 'Command palette' })).toHaveCount(0);
  }

  await expect(button('Start the guided drill')).toBeVisible();
  await fromPalette('Turn screen-reader mode on');
  await tabTo(page.getByLabel('Search drills'));
  await page.keyboard.type('Checkout is failing');
  await tabTo(button('Checkout is failing'));
  await page.keyboard.press('Enter');
  await tabTo(page.getByLabel('Seed'));
  await page.keyboard.type('7');
  await tabTo(button('Practise'));
  await page.keyboard.press('Enter');
  await atPrompt(page);

  await page.keyboard.type('systemctl is-active postgresql; ls /etc/ngi');
  await page.keyboard.press('Tab');
  const rows = page.locator('.front').getByRole('listitem');
  await expect(rows.filter({ hasText: 'ls /etc/nginx/' })).toHaveCount(1);
  await page.keyboard.press('Enter');
  await expect(page.locator('.front [aria-live]')).toContainText('nginx.conf');
  await expect(rows.filter({ hasText: 'nginx.conf' })).toHaveCount(1);
  await audit(page, 'Screen-reader mode');

  await tabTo(button('Update'), 'Shift+Tab');
  await page.keyboard.press('Enter');
  await tabTo(page.getByLabel('Message'));
  await page.keyboard.type('The database is down');
  await tabTo(page.locator('[role=dialog] [type=submit]'));
  await page.keyboard.press('Enter');
  await expect(rows.filter({ hasText: 'incident update' })).toHaveCount(1);
  await atPrompt(page);
  await type(page, 'sudo systemctl start postgresql');
  await atPrompt(page);
  await fromPalette('Resolve');
  await expect(page.getByText('Customers are served, the cause is gone, and the fix holds.')).toBeVisible();
  await expect(page.locator('main :focus, main:focus')).toBeVisible();
});
