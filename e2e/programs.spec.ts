import { expect } from '@playwright/test';
import { test } from './app.ts';
import { audit, auditDialog } from './audit.ts';
import { atPrompt, press, run, screen, startDrill, submit, type } from './terminal.ts';

test('the nginx site is repaired in vi, and the save replays', async ({ launch }) => {
  const { page } = await launch();
  await startDrill(page, 'Every page is a 502');
  await submit(page, 'sudo vi /etc/nginx/sites-enabled/default');
  await expect(page.getByLabel('Contents of')).toBeFocused();
  await expect(page.locator('.cm-content')).toContainText('127.0.0.1:9999');
  await type(page, '/9999');
  await page.keyboard.type('cw8080');
  await page.keyboard.press('Escape');
  await type(page, ':wq');
  await run(page, 'sudo nginx -t && sudo systemctl reload nginx');
  await run(page, 'curl -s localhost/health');
  await expect(screen(page)).toContainText('"status":"ok"');
  await press(page, 'Resolve');
  await expect(page.getByText('Customers are served, the cause is gone, and the fix holds.')).toBeVisible();

  await press(page, 'Replay');
  await expect(screen(page)).toContainText('Every page is a 502');
  await press(page, 'Step forward');
  await expect(page.getByLabel('Saved text')).toContainText('127.0.0.1:9999');
  await press(page, 'Step forward');
  await expect(page.getByRole('deletion')).toContainText('127.0.0.1:9999');
  await expect(page.getByRole('insertion')).toContainText('127.0.0.1:8080');
  await audit(page, 'A saved edit');
});

test('nano saves a file, and less and top give the screen back', async ({ launch }) => {
  const { page } = await launch();
  await startDrill(page, 'Carts failed for a while');
  await auditDialog(page, 'Answer');
  await submit(page, 'nano notes.txt');
  await expect(page.getByLabel('Contents of')).toBeFocused();
  await page.keyboard.type('remember the milk');
  await audit(page, 'nano');
  await page.keyboard.press('Control+x');
  await page.keyboard.press('y');
  await page.keyboard.press('Enter');
  await expect(page.getByLabel('Contents of')).toHaveCount(0);

  for (const [command, shown] of [
    ['less notes.txt', 'remember the milk'],
    ['top', 'load average'],
  ]) {
    await submit(page, command);
    await expect(screen(page)).toContainText(shown);
    await page.keyboard.press('q');
    await expect(screen(page)).toContainText('nano notes.txt');
    await expect(screen(page)).not.toContainText(shown);
  }
});

test('a replay has room for all that less showed', async ({ launch }) => {
  const { page } = await launch();
  await startDrill(page, 'Orders are being refused');
  await submit(page, 'seq 100 299 | less');
  await expect(screen(page)).toHaveText(/^100101102\d+:\s*$/);
  const shown = await screen(page).textContent();
  await press(page, 'Leave');
  await press(page, 'History');
  await press(page, 'Replay');
  await press(page, 'Go to the end');
  await expect(screen(page)).toHaveText(String(shown));
});

test('Ctrl-C stops yes and tail -f, and the window outlives a loop and a fork bomb', async ({ launch }) => {
  const { page } = await launch();
  const interrupt = async () => {
    await page.keyboard.press('Control+c');
    await atPrompt(page);
    await run(page, 'echo "status $?"');
    await expect(screen(page)).toContainText('status 130');
    await page.keyboard.press('Control+l');
    await expect(screen(page)).not.toContainText('status');
  };
  await startDrill(page, 'Old exports are piling up');

  await submit(page, 'yes flood');
  await expect(screen(page)).toHaveText(/^(flood\s*){10}/);
  await interrupt();

  await submit(page, 'tail -n 0 -f /var/log/nginx/access.log');
  await expect(screen(page)).toContainText('HTTP/1.1" 200');
  await interrupt();

  await run(page, 'while true; do :; done');
  await expect(screen(page)).toContainText('work limit');
  await submit(page, ':(){ :|:& };:');
  await expect(screen(page)).toContainText('Resource temporarily unavailable');
  await type(page, 'echo "still $((2 + 2))"');
  await expect(screen(page)).toContainText('still 4');
});
