import { defineConfig } from 'vitest/config';
import units from '../vitest.config.ts';

const TRAINERS = 'interop/trainers.test.ts';

export default defineConfig(({ mode }) => ({
  test: {
    ...units.test,
    // The trainers bring PyTorch, which is too large for CI.
    ...(mode === 'trainers' ? { include: [TRAINERS] } : { include: ['interop/*.test.ts'], exclude: [TRAINERS] }),
    hookTimeout: 120_000,
  },
}));
