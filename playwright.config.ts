import { defineConfig } from '@playwright/test';
import { hasDisplay } from './scripts/setup/window.js';

export default defineConfig({
  testDir: 'e2e',
  // Windows on one display share the keyboard focus. Where there is none, each worker gets a virtual one.
  workers: hasDisplay() ? 1 : 2,
  fullyParallel: true,
  timeout: 120_000,
  expect: { timeout: 15_000 },
  reporter: 'list',
});
