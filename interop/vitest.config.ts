import { defineConfig } from 'vitest/config';

const TRAINERS = 'interop/trainers.test.ts';

export default defineConfig(({ mode }) => ({
  test: {
    // The trainers bring PyTorch, which is too large for CI.
    ...(mode === 'trainers' ? { include: [TRAINERS] } : { include: ['interop/*.test.ts'], exclude: [TRAINERS] }),
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
}));
