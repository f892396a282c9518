import { join } from 'node:path';
import { expect, type Page, test } from '@playwright/test';
import axe from 'axe-core';
import { press } from './terminal.ts';

/** A folder that gets a picture of all that is audited. */
const { BROWNOUT_SCREENSHOTS } = process.env;

/** The themes differ only in colour, so the second needs only those rules. */
const RULES = { dark: {}, light: { runOnly: ['color-contrast', 'link-in-text-block'] } };

/** Runs axe in both themes, on the page or a part of it. */
export async function audit(page: Page, name: string, part = 'html'): Promise<void> {
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(axe.source);
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme });
    await expect(page.locator('html')).toHaveAttribute('data-theme', colorScheme);
    // A colour that is still fading belongs to neither theme.
    await page.evaluate(() => {
      for (const animation of document.getAnimations()) if (animation instanceof CSSTransition) animation.finish();
    });
    const found = await page.evaluate(
      async ([within, rules]) => {
        const { violations } = await window.axe.run(within, { ...rules, resultTypes: ['violations'] });
        return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
      },
      [part, RULES[colorScheme]],
    );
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
  await audit(page, button, '[role=dialog]');
  await page.keyboard.press('Escape');
  await expect(dialogs).toHaveCount(before);
}
