import { defineConfig } from 'vitest/config';

/** Vite makes a getter of every import, which slows the engine's inner loops. Node loads these as they are. */
const LOADED_BY_NODE = /\/(src-main\/engine|src-shared)\/(?!.*\.test\.ts$)/;

export default defineConfig({
  test: {
    include: ['{src-*,scripts}/**/*.test.ts'],
    testTimeout: 120_000,
    isolate: false,
    maxWorkers: '100%',
    server: { deps: { external: process.features.typescript ? [LOADED_BY_NODE] : [] } },
  },
});
