import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';

const ROOT = join(import.meta.dirname, '..');
const FLOATING = /(?<!await |return |=> )\bfc\.(assert|check|sample)\(/;

// fast-check answers with a promise. A test that drops it passes whatever the property finds.
it('awaits every property', () => {
  const tests = globSync('{src-*,scripts,e2e}/**/*.{ts,tsx}', { cwd: ROOT });
  expect(tests.length).toBeGreaterThan(100);
  expect(tests.filter((path) => FLOATING.test(readFileSync(join(ROOT, path), 'utf8')))).toEqual([]);
});
