import { expect } from '@playwright/test';
import { test } from './app.ts';
import { audit } from './audit.ts';
import { atPrompt, press, run, startDrill, submit } from './terminal.ts';

test('a path opens its lessons, and a missed topic is marked for review', async ({ launch }) => {
  const { page } = await launch();
  await startDrill(page, 'Every page is a 502');
  await submit(page, 'incident giveup');
  await expect(page.getByText('Debrief', { exact: true })).toBeVisible();
  await press(page, 'Drills');
  await expect(page.getByRole('region', { name: 'Next for you' })).toContainText('One server');

  await press(page, 'Learning paths');
  const topic = page.getByRole('listitem').filter({ hasText: 'Settings and releases' });
  await expect(topic).toContainText('back in 2 drills');
  await audit(page, 'Learning paths');
  await page.getByRole('button', { name: 'Finding your way around' }).click();
  await press(page, 'Practise');
  await atPrompt(page);
  await run(page, 'incident update investigating Looking');
  await run(page, 'cd /var/log && pwd');
  await expect(page.getByRole('region', { name: 'Guide' })).toContainText('Step 3 of');
});
