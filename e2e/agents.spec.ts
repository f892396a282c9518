import { existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, type Locator, type Page } from '@playwright/test';
import { ROOT } from '../scripts/setup/system.js';
import { type App, test } from './app.ts';
import { audit } from './audit.ts';
import { press } from './terminal.ts';

/** Episodes are really played, on whatever cores are free. */
const PLAYED = { timeout: 90_000 };

const openTab = (page: Page, name: string): Promise<void> => page.getByRole('tab', { name }).click();
const rowOf = (list: Locator, name: string): Locator =>
  list.getByRole('listitem').filter({ has: list.page().getByRole('heading', { name, exact: true }) });

/** Gives a way to ask how many of the main process's worker threads are alive. */
async function watchThreads({ electron }: App): Promise<() => Promise<number>> {
  const alive = await electron.evaluateHandle(() => {
    const threads = new Set<unknown>();
    process.on('worker', (thread) => threads.add(thread.once('exit', () => threads.delete(thread))));
    return threads;
  });
  return () => alive.evaluate((threads) => threads.size);
}

async function startTraining(page: Page, name: string, minutes: number): Promise<void> {
  await press(page, 'Train');
  await page.getByRole('radio', { name: 'A2C' }).check();
  await page.getByLabel('Minutes').fill(String(minutes));
  await page.getByLabel('Name').fill(name);
  await press(page, 'Start training');
}

async function pointsOnCurve(page: Page): Promise<number> {
  const description = await page.getByRole('img', { name: 'Solve rate over time' }).getAttribute('aria-label');
  return Number(description?.match(/\d+/)?.[0]);
}

async function expectCleanQuit({ electron }: App): Promise<void> {
  const child = electron.process();
  await electron.close();
  expect([child.exitCode, child.signalCode]).toEqual([0, null]);
}

test('two agents are compared, and ranked on the leaderboard', async ({ launch }) => {
  const { page } = await launch();
  await press(page, 'Palette');
  await page.getByRole('option', { name: 'Agents', exact: true }).click();
  await expect(rowOf(page.getByRole('list', { name: 'Agents' }), 'heuristic')).toContainText('Ready');
  await audit(page, 'Roster');
  await openTab(page, 'Leaderboard');
  await press(page, 'Evaluate an agent');
  await page.getByRole('combobox', { name: 'Agent' }).selectOption('reference');
  await page.getByLabel('Rival').selectOption('idle');
  await page.getByLabel('Fleet').selectOption('three-dc');
  await page.getByLabel('Seeds').fill('1');
  const drills = readdirSync(join(ROOT, 'resources/drills/three-dc')).length;
  await expect(page.getByRole('dialog')).toContainText(`That is ${2 * drills} episodes`);
  await audit(page, 'Evaluate');
  await press(page, 'Start');

  const comparison = page.getByRole('region', { name: 'Comparison' });
  await expect(comparison).toContainText('reference scores higher than idle', PLAYED);
  await expect(comparison).toContainText(`On the same ${drills} episodes, reference won ${drills}, lost 0 and tied 0`);
  await audit(page, 'Comparison');
  await press(page, 'See the leaderboard');
  const table = page.getByRole('table', { name: 'Leaderboard' });
  await expect(table.getByRole('row')).toHaveText([/^Agent/, /^reference100%\d\d–100%/, /^idle0%0–\d\d%/]);
  await press(page, 'reference');
  await expect(table.getByRole('row', { name: 'Three datacenters' })).toContainText('100%');
  await audit(page, 'Leaderboard');
  await page.getByLabel('Fleet').selectOption('shop');
  await expect(page.getByText('No agent has played these drills')).toBeVisible();
});

test('a cancelled evaluation leaves no thread, and can go on', async ({ launch }) => {
  const app = await launch();
  const { page } = app;
  const threads = await watchThreads(app);
  await press(page, 'Agents');
  await press(page, 'Evaluate idle');
  await page.getByLabel('Seeds').fill('1000');
  await press(page, 'Start');
  const progress = page.getByRole('dialog').getByRole('progressbar');
  await expect(progress).toHaveAttribute('aria-valuetext', /^[1-9]/, PLAYED);
  expect(await threads()).toBeGreaterThan(0);
  await press(page, 'Cancel');
  await expect(page.getByRole('dialog', { name: 'Evaluation cancelled' })).toBeVisible();
  expect(await threads()).toBe(0);

  await press(page, 'Go on');
  await expect(progress).toHaveAttribute('aria-valuetext', /^[1-9]/);
  await press(page, 'Run in the background');
  await expect(page.getByRole('row', { name: 'idle' })).toBeVisible();
  await expectCleanQuit(app);
});

test('the curve grows behind other screens, and cancelling leaves no thread and no policy', async ({
  launch,
  home,
}) => {
  const app = await launch();
  const { page } = app;
  const threads = await watchThreads(app);
  await press(page, 'Agents');
  await startTraining(page, 'mine', 30);
  await expect(page.getByRole('tab', { name: 'Training' })).toBeFocused();
  await expect.poll(() => pointsOnCurve(page), PLAYED).toBeGreaterThan(0);
  const before = await pointsOnCurve(page);
  await press(page, 'Settings');
  await page.reload();
  await press(page, 'Agents');
  await openTab(page, 'Training');
  await expect.poll(() => pointsOnCurve(page), PLAYED).toBeGreaterThan(before);
  expect(await threads()).toBeGreaterThan(0);

  await press(page, 'Cancel');
  await expect(page.getByRole('region', { name: 'Latest training' })).toContainText('Cancelled');
  expect(await threads()).toBe(0);
  expect(existsSync(join(home, 'policies/mine.json'))).toBe(false);
  await audit(page, 'Training');

  await startTraining(page, 'mine', 30);
  await expect.poll(threads).toBeGreaterThan(0);
  await expectCleanQuit(app);
});

test('a trained policy is saved with its command, joins the roster, and is deleted', async ({ launch, home }) => {
  mkdirSync(join(home, 'policies'));
  writeFileSync(join(home, 'policies/torn.json'), '{');
  const { page } = await launch();
  await press(page, 'Agents');
  await startTraining(page, 'torn', 0.1);
  await expect(page.getByRole('alert')).toContainText('There is already a policy "torn"');
  await audit(page, 'Train');
  await page.getByLabel('Name').fill('mine');
  await press(page, 'Start training');

  const policies = page.getByRole('list', { name: 'Saved policies' });
  await expect(rowOf(policies, 'torn')).toContainText('is corrupt');
  await expect(rowOf(policies, 'mine')).toContainText(/brownout train a2c .*--seed 1 --minutes 0.1/, PLAYED);
  await audit(page, 'Saved policies');
  await openTab(page, 'Roster');
  await expect(rowOf(page.getByRole('list', { name: 'Agents' }), 'a2c:mine')).toContainText('Ready');

  await openTab(page, 'Training');
  await press(page, 'Delete mine');
  await audit(page, 'Delete');
  expect(existsSync(join(home, 'policies/mine.json'))).toBe(true);
  await press(page, 'Delete');
  await expect(rowOf(policies, 'mine')).toHaveCount(0);
  expect(existsSync(join(home, 'policies/mine.json'))).toBe(false);
});
