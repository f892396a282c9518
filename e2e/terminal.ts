import { expect, type Locator, type Page } from '@playwright/test';

/** The text of the terminal in front. */
export const screen = (page: Page): Locator => page.locator('.front .xterm-rows');

export const press = (page: Page, name: string): Promise<void> =>
  page.getByRole('button', { name, exact: true }).first().click();

const PROMPT_AT_END = /@[\w-]+:\S+[$#]\s*$/;

/** Waits until the last thing on the screen is a shell's prompt. */
export const atPrompt = (page: Page): Promise<void> => expect(screen(page)).toHaveText(PROMPT_AT_END);

export async function startDrill(page: Page, title: string): Promise<void> {
  await press(page, title);
  await page.getByLabel('Seed').fill('7');
  await press(page, 'Practise');
  await atPrompt(page);
}

/** Types a line where the keyboard is, as a person would. */
export async function type(page: Page, line: string): Promise<void> {
  await page.keyboard.type(line);
  await page.keyboard.press('Enter');
}

/** Starts a command. Its text is seen first, so that the old prompt is never taken for the next one. */
export async function submit(page: Page, line: string): Promise<void> {
  await atPrompt(page);
  await expect(page.locator('.front textarea')).toBeFocused();
  await page.keyboard.insertText(line);
  await expect(screen(page)).not.toHaveText(PROMPT_AT_END);
  await page.keyboard.press('Enter');
}

export async function run(page: Page, line: string): Promise<void> {
  await submit(page, line);
  await atPrompt(page);
}
