import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { ID, lineRun, lineTable, STAMP } from './burst.ts';
import { block, bound, sliceContent, textOf, totalSize } from './content.ts';

const TABLES = [
  lineTable('%T.%3N', [`${STAMP} GET / 200 ${ID}\n`, `${STAMP} GET /cart 200\n`]),
  lineTable('%T.%3N', [`${STAMP} ${'a long error '.repeat(80)}\n`]),
];

const runs = fc.array(fc.tuple(fc.constantFrom(...TABLES), fc.nat(65_535), fc.integer({ min: 1, max: 150 })), {
  minLength: 1,
  maxLength: 3,
});
const burst = fc.tuple(runs, fc.nat(), fc.nat(10_000)).map(([list, start, span]) => {
  const from = Date.UTC(2026, 0) + start;
  return { lastRun: list.reduce((earlier, run) => lineRun(...run, earlier), null), from, to: from + span };
});
const segment = fc.oneof(
  { weight: 6, arbitrary: burst.map((body) => block(body)) },
  burst.map((body) => block(body, 2)),
  fc.constant('restarted\n'),
);

it('binds bursts into sheaves that read the same, whole or in part', async () => {
  let saved = 0;
  const property = fc.property(fc.array(segment), fc.nat(400_000), fc.nat(400_000), (content, start, length) => {
    const sheaves = bound(content);
    const text = textOf(content);
    saved += content.length - sheaves.length;
    expect(totalSize(sheaves)).toBe(text.length);
    expect(textOf(sheaves) === text).toBe(true);
    expect(textOf(sliceContent(sheaves, start, start + length)) === text.slice(start, start + length)).toBe(true);
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
  expect(saved).toBeGreaterThan(20);
});
