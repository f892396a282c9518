import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { Brownout } from '../testing/brownout.ts';

it("takes the format from the file's name, and never writes another under it", async () => {
  const brownout = new Brownout();
  await brownout.json(['run', 'process_recovery', '--agent', 'idle']);
  await brownout.run(['export', '--all', '-o', 'report.HTML']);
  expect(readFileSync(join(brownout.folder, 'report.HTML'), 'utf8')).toMatch(/^<!doctype html/i);
  expect(await brownout.run(['export', '--all', '-o', 'report.pdf'])).toMatchObject({ status: 2 });
  expect(await brownout.run(['export', '--all', '--format', 'md', '--json'])).toMatchObject({ status: 2, stdout: '' });
  expect(existsSync(join(brownout.folder, 'report.pdf'))).toBe(false);
});
