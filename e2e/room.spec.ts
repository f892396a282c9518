import { expect } from '@playwright/test';
import { test } from './app.ts';
import { audit } from './audit.ts';
import { atPrompt, press, run, screen, submit } from './terminal.ts';

test('a game master steers a room from a second window, and its episode is forked and compared', async ({ launch }) => {
  const { electron, page } = await launch();
  await press(page, 'Every page is a 502');
  await press(page, 'Run it for a room');
  await audit(page, 'Room');
  const opening = electron.waitForEvent('window');
  await press(page, 'Start');
  const master = await opening;
  await atPrompt(page);
  await expect(page.evaluate('gameMaster.view()')).rejects.toThrow("Only the game master's window");
  expect(await master.evaluate("brownout.call('history.list', {})")).toEqual({ error: expect.stringMatching(/^Only/) });

  await run(page, 'incident handoff Ada');
  await run(page, 'tail -n 3 /var/log/nginx/error.log');
  await press(master, 'Show the cause');
  await expect(master.getByText('Clues: 1 of 3 found')).toBeVisible();
  await master.getByLabel('Question').fill('Is it <b>us</b>?');
  await press(master, 'Send the question');
  await expect(screen(page)).toContainText('Support asks: Is it <b>us</b>?');
  await run(page, 'incident update investigating It is');
  await expect(master.getByText('answered in step 3')).toBeVisible();
  await master.getByLabel('Fault').selectOption({ label: 'service down: postgres, killed' });
  await press(master, 'Inject');
  await expect(master.getByRole('region', { name: /^postgres/ }).getByText('Present', { exact: true })).toBeVisible();
  await press(master, 'Pause');
  await expect(page.getByText('Paused', { exact: true })).toBeVisible();
  await audit(master, 'Game master');
  await master.close();
  await expect(page.getByText('Paused', { exact: true })).toBeHidden();

  await submit(page, 'incident giveup');
  await page.locator('summary', { hasText: 'Ada typed this' }).last().click();
  await press(page, 'Try again from step 4');
  await atPrompt(page);
  await submit(page, 'incident giveup');
  await expect(page.getByRole('region', { name: 'Fork' })).toContainText('Its parent is by');
  await press(page, 'Open the parent');
  await expect(screen(page)).toContainText('It also goes to Support');

  await press(page, 'History');
  await expect(page.getByRole('row').nth(2)).toContainText('fork after step 3');
  await page.getByLabel('Select row 1').check();
  await page.getByLabel('Select row 2').check();
  await audit(page, 'History with a selection');
  await press(page, 'Compare');
  await expect(page.getByRole('table', { name: 'Scorecards' })).toContainText('(fork)');
  await audit(page, 'Comparison');
  await press(page, 'Replay side by side');
  await expect(page.getByRole('region', { name: 'Side B' })).toBeVisible();
  await audit(page, 'Side by side');

  await press(page, 'History');
  await page.getByLabel('Select row 1').check();
  await page.getByLabel('Select row 2').click({ modifiers: ['Shift'] });
  await press(page, 'Delete selected');
  await audit(page, 'Delete');
  await page.getByRole('dialog', { name: 'Delete 2 episodes?' }).getByRole('button', { name: 'Delete' }).click();
  await expect(page.getByText('No episodes yet')).toBeVisible();
});
