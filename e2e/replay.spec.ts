import { expect, type Page } from '@playwright/test';
import { test } from './app.ts';
import { audit, auditDialog } from './audit.ts';
import { atPrompt, press, run, screen, startDrill, submit } from './terminal.ts';

const caption = (page: Page) => page.locator('.replay-step');
const fontSize = (page: Page) => screen(page).evaluate((rows) => Number.parseFloat(getComputedStyle(rows).fontSize));
const rowsOf = async (page: Page) => (await screen(page).locator('> div').allTextContents()).map((row) => row.trim());

test('an instructor finds the harmful step, searches, projects, and writes notes that outlive a restart', async ({
  launch,
}) => {
  const first = await launch();
  let { page } = first;
  await startDrill(page, 'Orders are being refused');
  const usualSize = await fontSize(page);
  await page.keyboard.press('Control+Shift+L');
  await expect.poll(() => fontSize(page)).toBeGreaterThan(usualSize);
  await press(page, 'Projector');
  await expect.poll(() => fontSize(page)).toBe(usualSize);
  await run(page, 'seq 1000 1200');
  await run(page, String.raw`printf '\033]8;;x\007plain\033]8;;\007 %0300d\n' 7`);
  const wrapped = (await rowsOf(page)).filter((row) => /^(plain )?0+7?$/.test(row));
  await submit(page, 'top');
  await expect(screen(page)).toContainText('load average');
  await page.keyboard.press('q');
  await atPrompt(page);
  await run(page, 'sudo rm -rf /var/lib/postgresql');
  await submit(page, 'incident giveup');
  await press(page, 'Replay');

  await page.getByRole('button', { name: /^Harmful, step 4: sudo rm/ }).click();
  await expect(caption(page)).toContainText('Step 4 of 5');
  await page.keyboard.press('n');
  await page.keyboard.type('What is in here? <b>Look</b> first');
  await expect(page.getByRole('region', { name: 'About this step' })).toContainText('<b>Look</b> first');
  await page.getByLabel('Instructor’s mark', { exact: true }).pressSequentially('450');
  await expect(page.getByText('It is still 45.')).toBeVisible();
  await page.getByLabel('Overall comment').fill('Slow down.');
  await audit(page, 'notes');
  // The side panel has made the terminal narrower, and lines still break where they did.
  await expect.poll(() => rowsOf(page)).toEqual(expect.arrayContaining(wrapped));

  await page.keyboard.press('Escape');
  await page.keyboard.press('/');
  await page.keyboard.type('1003');
  await page.keyboard.press('Enter');
  await expect(caption(page)).toContainText('Step 1 of 5');
  await expect(screen(page)).toContainText('1003');
  await audit(page, 'search');
  await page.keyboard.press('Escape');
  await page.keyboard.press('Escape');
  await expect(screen(page)).toContainText('1200');
  for (const _ of [1, 2, 3]) await page.keyboard.press('PageUp');
  await expect(screen(page)).toContainText('1080');
  await page.keyboard.press('ArrowRight');
  await page.keyboard.press('ArrowRight');
  await expect(screen(page)).toContainText('load average');
  await page.keyboard.press('h');
  await expect(caption(page)).toContainText('Step 4 of 5');
  await press(page, 'Projector');
  await expect.poll(() => fontSize(page)).toBeGreaterThan(usualSize);
  await page.keyboard.press('?');
  await expect(page.getByRole('dialog', { name: 'Replay keys' })).toContainText('Next harmful step');
  await audit(page, 'keys');
  await first.electron.close();

  ({ page } = await launch());
  await press(page, 'History');
  await press(page, 'Orders are being refused');
  await expect(page.getByRole('region', { name: 'Outcome' })).toContainText('45 of 100');
  await expect(page.getByLabel('Overall comment')).toHaveValue('Slow down.');
  await auditDialog(page, 'Delete the note on step 4');
  await page.getByRole('list', { name: 'Pinned notes' }).getByRole('button', { name: 'Step 4', exact: true }).click();
  await expect(page.getByRole('region', { name: 'About this step' })).toContainText('What is in here?');
});
