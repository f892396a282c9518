import { expect, type Locator, type Page } from '@playwright/test';
import { test } from './app.ts';
import { audit, auditDialog } from './audit.ts';
import { press, run } from './terminal.ts';

/** An outcome and a score. Which they are depends on the policy, and is no concern of the arena's. */
const FINISHED = /\w+ · \d+/;

const side = (page: Page, letter: string): Locator => page.getByRole('region', { name: `Side ${letter}` });
const verdict = (page: Page): Locator => page.locator('.match-verdict h1');

async function choose(page: Page, drill: string, a: string, b: string): Promise<void> {
  await press(page, 'Arena');
  await page.getByLabel('Drill', { exact: true }).selectOption(drill);
  await page.getByLabel('Seed').fill('7');
  await page.getByLabel('Contestant A').selectOption(a);
  await page.getByLabel('Contestant B').selectOption(b);
}

test('a person plays against ppo, and the match is kept', async ({ launch }) => {
  const { page } = await launch();
  await choose(page, 'process_recovery', 'person', 'person');
  await expect(page.getByText('Two people take turns')).toBeVisible();
  await page.getByLabel('Contestant B').selectOption('ppo');
  await expect(page.getByText('No matches yet')).toBeVisible();
  await press(page, 'Start the match');
  await run(page, 'systemctl status postgres | head');
  await expect(side(page, 'B').getByRole('status')).toHaveText(FINISHED, { timeout: 60_000 });
  await expect(side(page, 'B').locator('.xterm, code')).toHaveCount(0);
  await expect(side(page, 'A')).not.toContainText('No alert is firing');
  await audit(page, 'arena-hidden');
  await press(page, 'Open monitoring');
  await audit(page, 'arena-monitoring');
  await page.keyboard.press('Escape');

  await page.reload();
  await run(page, 'sudo systemctl start postgres');
  await press(page, 'Look anyway');
  await expect(side(page, 'B').getByRole('log', { name: 'Reasoning' }).locator('.reasoning').first()).toHaveText(
    /\w+ \w+/,
  );
  await audit(page, 'arena-looking');
  await press(page, 'Leave');
  await page.getByRole('list', { name: 'Matches' }).getByRole('button', { name: 'Resume' }).click();
  await expect(side(page, 'B')).toContainText('Hidden while you play');
  await press(page, 'Resolve');
  await audit(page, 'resolve');
  await page.getByRole('dialog').getByRole('button', { name: 'Resolve' }).click();
  await expect(verdict(page)).toHaveText(/wins, \d+ to \d+|A tie/);
  await expect(page.getByRole('row', { name: /^Outcome/ }).getByRole('cell')).toHaveText([
    'Solved',
    /solved|mitigated/i,
  ]);
  await audit(page, 'verdict');

  await press(page, 'New match');
  await auditDialog(page, 'Delete');
  await page.getByRole('list', { name: 'Matches' }).getByRole('button', { name: 'Replay' }).click();
  await expect(side(page, 'A')).toContainText('0 steps');
  await press(page, 'Go to the end');
  await expect(side(page, 'A').locator('.xterm-rows')).toContainText('sudo systemctl start postgres');
  await expect(side(page, 'B').getByRole('status')).toHaveText(FINISHED);
  await audit(page, 'arena-replay');
});

test('a team races an agent, and a script races the stored episode', async ({ launch }) => {
  const { page } = await launch();
  await choose(page, 'replication_storm', 'team', 'reference');
  await press(page, 'Start the match');
  await expect(side(page, 'A').getByRole('log', { name: 'Delegations' }).locator('code').first()).toBeAttached({
    timeout: 60_000,
  });
  await press(page, 'Pause');
  await audit(page, 'arena-team');
  await press(page, 'Leave');
  await expect(page.getByRole('dialog')).toContainText('stays unscored');
  await audit(page, 'leave');
  await press(page, 'Cancel');
  await page.getByLabel('Speed').selectOption('16');
  await press(page, 'Play');
  await expect(verdict(page)).toBeVisible({ timeout: 90_000 });

  await choose(page, 'replication_storm', 'script', 'episode');
  await page.getByLabel('Script', { exact: true }).fill('uptime\nsleep 20\nuptime');
  await page.getByLabel('Episode', { exact: true }).selectOption({ index: 1 });
  await expect(page.getByLabel('Seed')).toBeDisabled();
  await audit(page, 'arena');
  await press(page, 'Start the match');
  await expect(side(page, 'B').getByRole('listitem').first()).toBeVisible();
  await expect(verdict(page)).toHaveText(/reference wins/, { timeout: 60_000 });
});
