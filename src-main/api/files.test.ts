import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { temporaryFolder } from '../history/testing/samples.ts';
import { readText, writeWhole } from './files.ts';

test.each(['utf8', 'utf16le'] as const)('text in %s loses its BOM and its carriage returns', (encoding) => {
  const file = join(temporaryFolder(), 'script.sh');
  fs.writeFileSync(file, '\ufeffé\r\nb\r\n', encoding);
  expect(readText(file, 100)).toBe('é\nb\n');
});

test.each([
  ['# a\rb\r', '# a\nb\n'],
  ['tr -d "\r"\n', 'tr -d "\r"\n'],
])('a carriage return ends a line only where nothing else does: %j', (text, read) => {
  const file = join(temporaryFolder(), 'script.sh');
  fs.writeFileSync(file, text);
  expect(readText(file, 100)).toBe(read);
});

test("text in one of Windows' older encodings is refused, and not garbled", () => {
  const file = join(temporaryFolder(), 'drill.yaml');
  fs.writeFileSync(file, 'title: Café', 'latin1');
  expect(() => readText(file, 100)).toThrow(`${file} is not UTF-8.`);
});

test('the limit is exact, and what cannot be read is named', () => {
  const folder = temporaryFolder();
  const file = join(folder, 'full');
  fs.writeFileSync(file, 'x'.repeat(1024));
  expect(readText(file, 1024)).toHaveLength(1024);
  fs.appendFileSync(file, 'x');
  expect(() => readText(file, 1024)).toThrow('limit of 1 KiB');
  expect(() => readText(folder, 1024)).toThrow(`Cannot read ${folder}`);
});

test('a file is replaced whole and through a link, and a failure leaves nothing behind', () => {
  const folder = temporaryFolder();
  fs.writeFileSync(join(folder, 'report.md'), 'old');
  fs.symlinkSync('report.md', join(folder, 'link'));
  writeWhole(join(folder, 'link'), 'new');
  expect(fs.readFileSync(join(folder, 'report.md'), 'utf8')).toBe('new');

  expect(() => writeWhole(join(folder, 'x'.repeat(300)), 'text')).toThrow('name too long');
  expect(() => writeWhole(join(folder, 'missing/report.md'), 'text')).toThrow('no such file or directory');
  expect(fs.readdirSync(folder).sort()).toEqual(['link', 'report.md']);
});
