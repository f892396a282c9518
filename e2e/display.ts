import { test as base } from '@playwright/test';
import { withDisplay } from '../scripts/setup/window.js';

export const onDisplay = base.extend<object, { display: undefined }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  display: [({}, use) => withDisplay(() => use(undefined)), { scope: 'worker', auto: true }],
});
