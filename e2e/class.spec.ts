import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, type Page } from '@playwright/test';
import { download, test } from './app.ts';
import { audit, auditDialog } from './audit.ts';
import { atPrompt, press, run, screen, submit } from './terminal.ts';

const DRILL = 'Checkout is failing';
const FIX = 'sudo systemctl start postgresql';
const HARM = 'sudo rm -rf /var/lib/postgresql';
/** Both trainees have it. */
const NAME = 'Sam <b>../x';

async function choose(page: Page, button: string, files: string[]) {
  const [dialog] = await Promise.all([page.waitForEvent('filechooser'), press(page, button)]);
  await dialog.setFiles(files);
}

async function drop(page: Page, files: string[]) {
  const session = await page.context().newCDPSession(page);
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
    await session.send('Input.dispatchDragEvent', {
      type,
      x: 500,
      y: 500,
      data: { items: [], files, dragOperationsMask: 1 },
    });
}

test('an assignment goes out to two trainees, and the instructor replays, mends and reports the failed attempt', async ({
  launch,
  home,
}) => {
  test.slow();
  const assignment = join(home, 'week.yaml');
  const instructor = await launch(join(home, 'instructor'));
  const { page } = instructor;
  await press(page, 'Class');
  await press(page, 'Make or open an assignment');
  await press(page, 'New assignment');
  await page.getByLabel('Title').fill('Week 1');
  await page.getByLabel('Search drills to add').fill('process_recovery');
  await page.getByRole('button', { name: DRILL }).click();
  await page.getByLabel('Time limit').fill('20');
  await page.getByLabel('Attempts').fill('1');
  await audit(page, 'new assignment');
  await press(page, 'Make the assignment');
  await auditDialog(page, 'Delete this assignment');
  await download(instructor, assignment, () => press(page, 'Save to hand out'));

  async function handIn(folder: string, lines: string[], last: string) {
    const trainee = await launch(join(home, folder));
    const { page } = trainee;
    await press(page, 'Assignments');
    await choose(page, 'Open an assignment', [assignment]);
    await page.getByLabel('Player name').fill(NAME);
    await press(page, 'Start');
    for (const line of lines) await run(page, line);
    await submit(page, last);
    await press(page, 'Back to the assignment');
    await expect(page.getByRole('button', { name: 'No attempt left' })).toBeDisabled();
    if (folder === 'first') await audit(page, 'assignments');
    const bundle = join(home, `${folder}.brownout`);
    await download(trainee, bundle, () => press(page, 'Save my bundle'));
    await trainee.electron.close();
    return bundle;
  }
  const solved = await handIn('first', [FIX], 'incident resolve');
  const failed = await handIn('second', ['systemctl is-active postgresql', HARM], 'incident giveup');
  const truncated = join(home, 'cut.brownout');
  writeFileSync(truncated, readFileSync(solved).subarray(0, -100));

  await press(page, 'Results');
  await choose(page, 'Import bundles', [truncated, solved]);
  const receipts = page.getByRole('region', { name: 'Opened files' });
  await expect(receipts).toContainText(/cut.brownout It is truncated.*first.brownout 1 added/);
  await drop(page, [solved, failed]);
  await expect(receipts).toContainText(/first.brownout 1 already here.*second.brownout 1 added/);
  await expect(page.getByText('2 genuine')).toBeVisible();
  await expect(page.getByRole('rowheader', { name: NAME })).toHaveCount(2);
  await expect(page.getByRole('region', { name: 'Commonest harmful moves' })).toContainText(HARM);
  await audit(page, 'class');
  await auditDialog(page, await page.getByRole('rowheader', { name: NAME }).first().innerText());

  await page.getByRole('button', { name: `${DRILL}: Unsolved` }).click();
  await page.getByRole('button', { name: /^Harmful, step 2/ }).click();
  await expect(screen(page)).toContainText(HARM);
  await press(page, 'Notes');
  await page.keyboard.type('That was the only copy of the data.');
  await expect(page.getByRole('region', { name: 'About this step' })).toContainText('the only copy');
  // Lost data stays lost, so the fork starts just before that step.
  await press(page, 'Step back');
  await press(page, 'Take over from here');
  await atPrompt(page);
  await expect(screen(page)).toContainText('is-active');
  await run(page, FIX);
  await press(page, 'Resolve');
  await expect(page.getByText('Customers are served, the cause is gone, and the fix holds.')).toBeVisible();

  async function report(name: string) {
    await press(page, 'Export');
    await download(instructor, join(home, name), () => press(page, 'Web page'));
    return readFileSync(join(home, name), 'utf8');
  }
  const ofFork = await report('fork.html');
  expect([ofFork.includes(FIX), ofFork.includes(HARM)]).toEqual([true, false]);
  await press(page, 'Class');
  await expect(page.getByRole('row', { name: 'Solved by' })).toContainText('1 of 2');
  expect(await report('class.html')).toContain('That was the only copy of the data.');

  await press(page, 'Settings');
  await download(instructor, join(home, 'history.db'), () => press(page, 'Back up the history'));
  expect(readFileSync(join(home, 'history.db')).includes(HARM)).toBe(true);
});
