import { expect, it } from 'vitest';
import { parseSize } from './sizes.ts';

it('refuses a size that 64 bits cannot hold', () => {
  expect(['1.5K', '7E', '17E', `${'9'.repeat(400)}M`].map(parseSize)).toEqual([
    1536,
    7 * 2 ** 60,
    undefined,
    undefined,
  ]);
});
