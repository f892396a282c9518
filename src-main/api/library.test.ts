import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DRILL_FILE_BYTES } from '#shared/limits.ts';
import { temporaryFolder } from '../history/testing/samples.ts';
import { Library } from './library.ts';
import { DRILL } from './testing/client.ts';

test('every drill that ships can be read', () => {
  expect(new Library().shelf.broken).toEqual(new Map());
});

test('an unknown id names the nearest', () => {
  expect(() => new Library().drill('disk_space_crises')).toThrow(`The nearest are: ${DRILL}`);
});

test('a broken file does not hide the others, and a Windows editor breaks none', () => {
  const folder = temporaryFolder();
  const drill = new Library().drill(DRILL);
  const files = {
    'a_windows.yaml': `\ufeff${drill.source.replaceAll('\n', '\r\n')}`,
    'copy.yaml': drill.source,
    'huge.yaml': `${drill.source}#${'x'.repeat(DRILL_FILE_BYTES)}`,
    'torn.yaml': 'id: [',
    'notes.txt': 'not a drill',
  };
  mkdirSync(join(folder, 'drills'));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, 'drills', name), text);

  const library = new Library(folder);
  expect(library.shelf.drills).toEqual([drill]);
  expect([...library.shelf.broken.values()]).toEqual([
    expect.stringContaining('is taken'),
    expect.stringContaining('larger than the limit'),
    expect.stringContaining('torn.yaml'),
  ]);
  expect(() => library.drill('torn')).toThrow('torn.yaml');
});

test('a fleet is a name, not a path', () => {
  expect(() => new Library().fleet('../drills/x')).toThrow('There is no fleet');
});
