import { expect, type Page } from '@playwright/test';
import { type App, test as base } from './app.ts';
import { atPrompt, press, run, screen, startDrill, type } from './terminal.ts';

const test = base.extend<{ app: App }>({
  app: async ({ launch }, use) => {
    const app = await launch();
    await startDrill(app.page, 'Old exports are piling up');
    await app.page.keyboard.press('Control+l');
    await expect(screen(app.page)).toHaveText('user@sre-lab:~$');
    await use(app);
  },
});

/** Longer than any row, and with no space for a row to end on. */
const LONG_WORD = Array.from({ length: 70 }, (_, index) => 100 + index).join('-');

/** Waits until the terminal has followed the window. */
async function resize({ electron, page }: App, width: number): Promise<void> {
  const drawnWidth = () =>
    screen(page)
      .locator('div')
      .first()
      .evaluate((row) => row.clientWidth);
  const before = await drawnWidth();
  await electron.evaluate(({ BrowserWindow }, to) => BrowserWindow.getAllWindows()[0].setSize(to, 800), width);
  await expect.poll(drawnWidth).not.toBe(before);
}

/** How wide the simulated terminal believes itself to be. */
async function columns(page: Page): Promise<number> {
  await run(page, 'clear; echo "<$COLUMNS>"');
  return Number((await screen(page).textContent())?.match(/<(\d+)>/)?.[1]);
}

test('Ctrl-W, Ctrl-R and Tab reach the shell, and the menu claims no key of readline', async ({ app }) => {
  const { page, electron } = app;
  await page.keyboard.type('echo $((20 + 1)) mistake');
  await page.keyboard.press('Control+w');
  await type(page, 'apples');
  await expect(screen(page)).toContainText('21 apples');
  await atPrompt(page);

  await page.keyboard.press('Control+r');
  await type(page, 'appl');
  await expect(screen(page)).toHaveText(/21 apples.*21 apples/);
  await atPrompt(page);

  await page.keyboard.type('ls /etc/ngi');
  await page.keyboard.press('Tab');
  await expect(screen(page)).toContainText('ls /etc/nginx/');

  // Playwright's keys go straight to the page, so the menu is asked what it would take.
  const shortcuts = await electron.evaluate(({ Menu }) =>
    Menu.getApplicationMenu()?.items.flatMap(({ submenu }) => submenu?.items.flatMap((item) => item.accelerator ?? [])),
  );
  if (process.platform === 'darwin') return;
  expect(shortcuts).toContain('Ctrl+Shift+V');
  for (const shortcut of shortcuts ?? []) expect(shortcut).toMatch(/^(Ctrl\+Shift\+\w|F\d+)$/);
});

for (const [name, newline] of Object.entries({ LF: '\n', CRLF: '\r\n' })) {
  test(`a block with ${name} is pasted once and whole, and waits for Enter`, async ({ app: { page, electron } }) => {
    const lines = ['echo "one $((0 + 1))"', 'echo "two $((1 + 1))"'];
    await electron.evaluate(({ clipboard }, text) => clipboard.writeText(text), lines.join(newline) + newline);
    // The X server hands the clipboard over in its own time.
    await expect.poll(() => electron.evaluate(({ clipboard }) => clipboard.readText())).toContain(lines[1]);
    await page.keyboard.press('Control+Shift+V');
    await expect(screen(page)).toContainText(lines[1]);
    await page.keyboard.type('echo typed');
    const typed = `user@sre-lab:~$ ${lines.join('')}echo typed`;
    await expect(screen(page)).toHaveText(typed);
    await page.keyboard.press('Enter');
    await expect(screen(page)).toHaveText(`${typed}one 1two 2typeduser@sre-lab:~$`);
  });
}

test('a wrapped line survives resizing, and is copied as one line', async ({ app }) => {
  const { page, electron } = app;
  await page.keyboard.insertText(`echo ${LONG_WORD}`);
  await page.keyboard.press('ArrowLeft');
  for (const width of [1050, 1500, 1200]) await resize(app, width);
  await page.keyboard.type('x');
  const word = LONG_WORD.replace(/9$/, 'x9');
  await expect(screen(page)).toHaveText(`user@sre-lab:~$ echo ${word}`);

  async function copyLineAt(row: number): Promise<string> {
    await screen(page).locator('> div').nth(row).click({ clickCount: 3, force: true });
    await page.keyboard.press('Control+Shift+C');
    return electron.evaluate(({ clipboard }) => clipboard.readText());
  }
  await expect.poll(() => copyLineAt(1)).toBe(`user@sre-lab:~$ echo ${word}`);
  await page.keyboard.press('Enter');
  await atPrompt(page);
  await expect.poll(() => copyLineAt(5)).toBe(word);
});

test('a hidden tab follows the width of the window', async ({ app }) => {
  const { page } = app;
  const wide = await columns(page);
  await press(page, 'New terminal');
  await expect(page.getByRole('tab', { name: 'sre-lab (2)' })).toHaveAttribute('aria-selected', 'true');
  expect(await columns(page)).toBe(wide);
  await resize(app, 1100);
  const narrow = await columns(page);
  expect(narrow).toBeLessThan(wide);

  await page.getByRole('tab', { name: 'sre-lab', exact: true }).click();
  expect(await columns(page)).toBe(narrow);
  await run(page, `clear; echo ${LONG_WORD}`);
  await expect(screen(page).locator('> div').first()).toHaveText(LONG_WORD.slice(0, narrow));
});

test('wide characters from an input method leave the cursor in its place', async ({ app: { page } }) => {
  const inputMethod = await page.context().newCDPSession(page);
  await page.keyboard.type('echo ');
  for (const text of ['n', 'に', 'にほん', '日本']) {
    await inputMethod.send('Input.imeSetComposition', { text, selectionStart: 0, selectionEnd: text.length });
  }
  await inputMethod.send('Input.insertText', { text: '日本' });
  await expect(screen(page)).toHaveText('user@sre-lab:~$ echo 日本');
  await page.keyboard.insertText('🔥語');

  for (const under of ['語', '🔥', '本']) {
    await page.keyboard.press('ArrowLeft');
    await expect(screen(page).locator('.xterm-cursor')).toHaveText(under);
  }
  await page.keyboard.press('Backspace');
  await type(page, 'x');
  await expect(screen(page)).toHaveText('user@sre-lab:~$ echo x本🔥語x本🔥語user@sre-lab:~$');
});
