import { readdirSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';

const BANNED = [
  [/Date\.now|new Date\(\)/, 'read world.now'],
  [/Math\.random/, 'use world/chance.ts'],
  [/\bIntl\.|toLocale|localeCompare/, 'these differ between Node and Electron; use text/'],
] as const;

it('keeps the wall clock, unseeded chance and locales out of the engine', () => {
  const folder = new URL('.', import.meta.url);
  const sources = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter(
    (path) => path.endsWith('.ts') && !/\.test\.ts$|testing/.test(path),
  );
  const offences = sources.flatMap((path) => {
    const text = readFileSync(new URL(path, folder), 'utf8');
    return BANNED.filter(([pattern]) => pattern.test(text)).map(
      ([pattern, instead]) => `${path} has ${pattern}: ${instead}`,
    );
  });
  expect(sources.length).toBeGreaterThan(100);
  expect(offences).toEqual([]);
});
