import { readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { UserError } from '#engine/errors.ts';
import { explainingFailures, openDatabase } from './database.ts';
import { History } from './history.ts';
import { MIGRATIONS } from './migrations.ts';
import * as sql from './queries.ts';
import { temporaryFolder } from './testing/samples.ts';

test('a new file is in WAL mode and at the last version', () => {
  const database = openDatabase(join(temporaryFolder(), 'deep/er/history.db'));
  expect(database.pragma('journal_mode', { simple: true })).toBe('wal');
  expect(database.pragma('user_version', { simple: true })).toBe(MIGRATIONS.length);
  database.close();
});

test.each<[string, (file: string) => unknown, string]>([
  ['newer', (file) => new Sqlite(file).exec('PRAGMA user_version = 99').close(), 'newer Brownout'],
  ['foreign', (file) => new Sqlite(file).exec('PRAGMA application_id = 1').close(), 'not a Brownout history'],
  ['text', (file) => writeFileSync(file, 'not a database\n'.repeat(100)), 'damaged'],
  ['cut short', (file) => truncateSync(file, 10_000), 'damaged'],
  ['overwritten in the middle', (file) => writeFileSync(file, readFileSync(file).fill(7, 8192, 16_384)), 'damaged'],
])('a file that is %s is refused and left untouched', (_, spoil, message) => {
  const folder = temporaryFolder();
  const file = join(folder, 'history.db');
  new History(folder).close();
  spoil(file);
  const before = readFileSync(file);
  expect(() => new History(folder)).toThrow(message);
  expect(readFileSync(file).equals(before)).toBe(true);
});

test('a folder that cannot be made is named in the error', () => {
  const file = join(temporaryFolder(), 'file');
  writeFileSync(file, '');
  expect(() => new History(join(file, 'home'))).toThrow(UserError);
  expect(() => new History(join(file, 'home'))).toThrow(`Cannot write to the data folder ${join(file, 'home')}`);
});

test('a full disk is called that', () => {
  const database = openDatabase(join(temporaryFolder(), 'history.db'));
  database.pragma('max_page_count = 1');
  const fill = () => database.exec("INSERT INTO settings VALUES ('big', zeroblob(100000))");
  expect(() => explainingFailures(database.name, fill)).toThrow('is full');
  database.close();
});

const values = { limit: 10, offset: 0, outcome: 'solved', prefix: 'ab' } as const;

test.each([
  ['an episode', sql.EPISODE_BY_ID, 'x', 'SEARCH episodes USING INDEX'],
  ['an id prefix', sql.IDS_BY_PREFIX, values, 'SEARCH episodes USING COVERING INDEX'],
  ['a log', sql.EVENTS_OF_EPISODE, 1, 'SEARCH events USING INDEX'],
  ['the newest page', sql.listQueries({ limit: 10 }).page, values, 'SCAN episodes'],
  ['a page by outcome', sql.listQueries(values).page, values, 'USING INDEX episodes_by_outcome'],
  ['the unfinished', sql.listQueries({ limit: 10, unfinished: true }).page, values, 'USING INDEX episodes_by_outcome'],
  ['what was played singly', sql.listQueries({ source: 'single' }).page, values, 'USING INDEX episodes_by_source'],
  ['how many are clients', sql.listQueries({ source: 'client' }).total, {}, 'INDEX episodes_by_source'],
  ['progress', sql.PROGRESS_BY_DRILL, {}, 'COVERING INDEX episodes_played'],
])('reading %s follows an index and sorts nothing', (_, query, parameter, access) => {
  const database = openDatabase(join(temporaryFolder(), 'history.db'));
  const plan = database.prepare(`EXPLAIN QUERY PLAN ${query}`).all(parameter);
  database.close();
  expect(plan).toEqual([expect.objectContaining({ detail: expect.stringContaining(access) })]);
});
