import react from '@vitejs/plugin-react';
import { defineConfig } from 'electron-vite';
import manifest from './package.json' with { type: 'json' };

/** The notices of the libraries that are bundled. */
const license = { fileName: 'licenses.md' };

export default defineConfig({
  main: {
    build: {
      // One file loads much faster than hundreds. Only what loads files of its own stays outside, as a dependency.
      externalizeDeps: false,
      license,
      rolldownOptions: {
        external: Object.keys(manifest.dependencies),
        input: {
          desktop: 'src-main/desktop/main.ts',
          cli: 'src-main/cli/main.ts',
          'batch-worker': 'src-main/api/batches/batch-worker.ts',
          'training-worker': 'src-main/api/batches/training-worker.ts',
        },
        // Two folders deep, like the sources, so that one relative path finds resources/ from both. With no hash
        // in the names, a new build replaces the old one in Node's compile cache.
        output: { chunkFileNames: 'chunk-[name].js' },
      },
    },
  },
  preload: {
    build: {
      // A sandboxed preload cannot be an ES module.
      rolldownOptions: { input: { preload: 'src-main/desktop/preload.ts' }, output: { format: 'cjs' } },
    },
  },
  renderer: {
    root: 'src-renderer',
    plugins: [react()],
    build: {
      license,
      minify: true,
      chunkSizeWarningLimit: 2000,
      rolldownOptions: { input: 'src-renderer/index.html' },
    },
  },
});
