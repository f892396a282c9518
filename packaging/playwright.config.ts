import { defineConfig } from '@playwright/test';
import windows from '../playwright.config.ts';

export default defineConfig(windows, { testDir: '.', workers: 1, timeout: 15 * 60_000 });
