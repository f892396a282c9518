import { join } from 'node:path';
import { AxeBuilder } from '@axe-core/playwright';
import { expect, type Page, test } from '@playwright/test';
import { press } from './terminal.ts';

/** A folder that gets a picture of all that is audited. */
const { BROWNOUT_SCREENSHOTS } = process.env;

/** Runs axe on the page in both themes. They differ only in colour, so the second needs only those rules. */
export async function audit(page: Page, name: string): Promise<void> {
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme });
    await expect(page.locator('html')).toHaveAttribute('data-theme', colorScheme);
    // A colour that is still fading belongs to neither theme.
    await page.evaluate(() => {
      for (const animation of document.getAnimations()) if (animation instanceof CSSTransition) animation.finish();
    });
    // The usual mode opens a second page, which Electron does not allow.
    const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ['violations'] });
    if (colorScheme === 'light') axe.withRules(['color-contrast', 'link-in-text-block']);
    const { violations } = await axe.analyze();
    const found = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
    expect.soft(found, `${name}, ${colorScheme}`).toEqual([]);
    const file = `${test.info().titlePath[0]}-${name}-${colorScheme}`.replace(/\W+/g, '-');
    if (BROWNOUT_SCREENSHOTS) await page.screenshot({ path: join(BROWNOUT_SCREENSHOTS, `${file}.png`) });
  }
}

/** Audits the dialog that a button opens, and closes it again. */
export async function auditDialog(page: Page, button: string): Promise<void> {
  const dialogs = page.locator('[role=dialog]');
  const before = await dialogs.count();
  await press(page, button);
  await expect(dialogs).toHaveCount(before + 1);
  await audit(page, button);
  await page.keyboard.press('Escape');
  await expect(dialogs).toHaveCount(before);
}
