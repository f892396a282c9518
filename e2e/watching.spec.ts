import { expect, type Locator, type Page } from '@playwright/test';
import { test } from './app.ts';
import { audit } from './audit.ts';
import { atPrompt, press, run, screen, submit, type } from './terminal.ts';

const status = (page: Page): Locator => page.getByRole('region', { name: 'Players' }).getByRole('status');
const log = (page: Page, name: string): Locator => page.getByRole('log', { name });
const terminalTabs = (page: Page): Locator => page.getByRole('tablist', { name: 'Terminals' }).getByRole('tab');

async function openDrill(page: Page, title: string, company: string): Promise<void> {
  await page.getByLabel('Search drills').fill(title);
  await press(page, title);
  await page.getByLabel('Seed').fill('7');
  await audit(page, 'start');
  await press(page, company);
}

async function delegate(page: Page, seat: string, message: string): Promise<void> {
  await press(page, 'Delegate');
  await page.getByRole('radio', { name: seat }).check();
  await page.getByLabel('Message').fill(message);
  await audit(page, 'delegate');
  await press(page, 'Hand over');
  await expect(screen(page)).toContainText(`delegate ${seat}`);
  await expect(log(page, 'Delegations')).toContainText(`${seat} reports:`, { timeout: 60_000 });
  await expect(status(page)).toHaveText('You have the floor');
}

test('a person watches an agent, takes the keyboard and hands it back', async ({ launch }) => {
  const { page } = await launch();
  await openDrill(page, 'Orders are being refused', 'Watch an agent');
  await expect(page.getByLabel('Agent', { exact: true })).toHaveValue('heuristic');
  await audit(page, 'watch-choice');
  await press(page, 'Watch');
  const rows = log(page, 'Reasoning').getByRole('listitem');
  await expect(rows.first()).toBeVisible();
  await press(page, 'Pause');
  await expect(status(page)).toHaveText('heuristic is paused');
  const seen = await rows.count();
  await press(page, 'One step');
  await expect(rows).toHaveCount(seen + 1);
  await expect(rows.last().locator('.reasoning')).toHaveText(/\w+ \w+/);
  await screen(page).click({ force: true });
  await type(page, 'echo too early');
  await audit(page, 'watching');

  await press(page, 'Take the keyboard');
  await run(page, 'echo it is $((6 * 7))');
  await expect(screen(page)).toContainText('it is 42');
  await expect(rows).toHaveCount(seen + 2);
  await expect(rows.last()).toContainText('Typed by');
  await audit(page, 'keyboard-taken');

  await press(page, 'Leave');
  await press(page, 'Resume');
  await expect(status(page)).toHaveText('heuristic is paused');
  await press(page, 'Take the keyboard');
  await page.getByLabel('Speed').selectOption('16');
  await press(page, 'Hand it back');
  await expect(page.getByRole('region', { name: 'Outcome' })).toContainText('Solved', { timeout: 60_000 });
  await expect(page.getByText(/^heuristic, with 1 of \d+ steps typed by a person/)).toBeVisible();
  const path = page.getByRole('region', { name: 'The path taken' }).getByRole('listitem');
  await expect(path.nth(seen + 1)).toContainText('typed this');
  await expect(path.last()).toContainText('heuristic');
  await path.nth(seen + 1).scrollIntoViewIfNeeded();
  await audit(page, 'watched-debrief');

  await press(page, 'Replay');
  await press(page, 'Step forward');
  await expect(rows).toHaveCount(1);
  await press(page, 'Drills');
  await expect(page.getByText(/^0 of \d+ solved/).first()).toBeVisible();
});

test('a person as orchestrator delegates to two agents', async ({ launch }) => {
  const { page } = await launch();
  await openDrill(page, 'Nobody can open a statement', 'Play with a team');
  await expect(page.getByLabel('orchestrator')).toHaveValue('person');
  await audit(page, 'team-choice');
  await press(page, 'Start');
  await atPrompt(page);
  await expect(terminalTabs(page)).toHaveText([/^orchestrator/]);
  await page.getByLabel('Speed').selectOption('16');

  await delegate(page, 'netops', 'Check the links between the datacenters');
  await delegate(page, 'dataops', 'Storage is flooding a link');
  await expect(screen(page)).toContainText('[from dataops:');
  await expect(log(page, 'Delegations').locator('code').first()).toBeAttached();
  await expect(terminalTabs(page)).toHaveCount(1);
  await audit(page, 'team');

  await press(page, 'Give up');
  await page.getByRole('dialog').getByRole('button', { name: 'Give up' }).click();
  await expect(page.getByRole('region', { name: 'Who asked whom' })).toContainText('Storage is flooding a link');
  await press(page, 'Replay');
  await expect(log(page, 'Delegations')).toContainText('Nothing has been delegated');
  await press(page, 'Go to the end');
  await expect(terminalTabs(page)).toHaveText([/^orchestrator/, /^netops/, /^dataops/]);
  await expect(log(page, 'Delegations')).toContainText('dataops reports:');
  await audit(page, 'team-replay');
});

test('a person as a specialist is asked, and reports back', async ({ launch }) => {
  const { page } = await launch();
  await openDrill(page, 'Checkout is failing', 'Play with a team');
  await page.getByLabel('orchestrator').selectOption('heuristic');
  await page.getByLabel('dataops').selectOption('person');
  await press(page, 'Start');
  await page.getByLabel('Speed').selectOption('16');
  await expect(status(page)).toHaveText('You have the floor');
  await expect(terminalTabs(page)).toHaveText([/^dataops/]);
  await expect(screen(page)).toContainText('[from orchestrator:');
  await expect(page.getByRole('button', { name: 'Resolve' })).toHaveCount(0);
  await screen(page).click({ force: true });
  await run(page, 'sudo systemctl start postgres');
  await submit(page, 'delegate orchestrator I started postgres');
  await expect(page.getByRole('region', { name: 'Outcome' })).toContainText('Solved', { timeout: 60_000 });
});
