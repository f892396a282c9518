import { expect, type Locator, type Page } from '@playwright/test';
import { test as base } from './app.ts';
import { audit } from './audit.ts';
import { type Puppet, startPuppet } from './puppet.ts';
import { press, run, screen, startDrill, submit } from './terminal.ts';

const test = base.extend<{ puppet: Puppet }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  puppet: async ({}, use) => {
    const puppet = await startPuppet();
    await use(puppet);
    puppet.close();
  },
});

const log = (page: Page, name: string): Locator => page.getByRole('log', { name });
const region = (page: Page, name: string): Locator => page.getByRole('region', { name, exact: true });
const trace = (page: Page): Locator => page.getByRole('dialog').getByRole('group', { name: 'Trace' });

async function setEndpoint(page: Page, { address }: Puppet): Promise<void> {
  await press(page, 'Settings');
  await page.getByLabel('Address', { exact: true }).fill(address);
  await page.getByLabel('Model', { exact: true }).fill('puppet');
  await press(page, 'Save');
  await expect(page.getByRole('form', { name: 'LLM endpoint' })).toContainText('Saved.');
  await press(page, 'Drills');
}

async function askCoach(page: Page, question: string): Promise<void> {
  await page.getByLabel('Question for the coach').fill(question);
  await page.keyboard.press('Enter');
}

test('a streamed team of models delegates, and each step opens its trace', async ({ launch, puppet }) => {
  const { page } = await launch();
  await setEndpoint(page, puppet);
  await press(page, 'Checkout is failing');
  await press(page, 'Play with a team');
  for (const seat of ['orchestrator', 'netops', 'dataops']) await page.getByLabel(seat).selectOption('llm');
  await press(page, 'Start');
  await page.getByLabel('Speed').selectOption('16');
  const team = log(page, 'Delegations');

  (await puppet.next()).refuse(503, 'Loading model', { 'retry-after': '5' });
  await expect(team).toContainText(/orchestrator tries again in \d s.*Loading model/);
  await audit(page, 'team-waiting');
  const first = (await puppet.next()).send({ reasoning_content: 'Only checkout fails, ' });
  await expect(team).toContainText('Only checkout fails,');
  first.send({ reasoning_content: 'so the database is suspect.' }).send({ content: '<b>Over</b> to \x1b[31mdataops.' });
  await expect(team).toContainText('so the database is suspect.<b>Over</b> to \\x1b[31mdataops.');
  first.run('delegate dataops "Is postgres running?"', 'It is their host.');
  (await puppet.next()).run('systemctl is-active postgres', 'See whether it runs.');
  const third = (await puppet.next()).send({
    reasoning_content: 'It has failed. I should say so before I change anything.',
  });
  await expect(team).toContainText(/Is postgres running\?.*is-active postgres.*dataops is thinking…It has failed/);
  await audit(page, 'team-streaming');
  third.run('delegate orchestrator "It is down."', 'Report.');
  await expect(team).toContainText('dataops reports: It is down.');
  await expect(page.getByRole('button', { name: '360 tokens' })).toBeVisible();

  await press(page, 'Calls behind step 1');
  for (const part of [
    'puppet',
    '100 in, 20 out',
    'HTTP 503',
    'database is suspect',
    '<b>Over</b>',
    'You lead an incident team',
  ])
    await expect(trace(page)).toContainText(part);
  await expect(trace(page).locator('b')).toHaveCount(0);
  await audit(page, 'trace');
  await page.keyboard.press('Escape');

  for (const _ of [1, 2, 3, 4]) (await puppet.next()).say('I would rather write a poem.');
  await expect(region(page, 'Outcome')).toContainText(/Unsolved.*The agent could not go on.*no usable action/);
  await region(page, 'The path taken').getByText('systemctl is-active postgres').click();
  await audit(page, 'team-debrief');
  await press(page, 'Calls behind step 2');
  await expect(trace(page)).toContainText('Message from orchestrator: Is postgres running?');
  await page.keyboard.press('Escape');
  await press(page, '840 tokens');
  await expect(trace(page)).toContainText('write a poem');
  await page.getByLabel('Call', { exact: true }).selectOption('0');
  await expect(trace(page)).toContainText('HTTP 503');
  await audit(page, 'all-calls');
  await page.keyboard.press('Escape');

  await press(page, 'Replay');
  await press(page, 'Step forward');
  await expect(page.getByRole('button', { name: '120 tokens' })).toBeVisible();
  await page.getByRole('tab', { name: 'Reasoning' }).click();
  await press(page, 'Calls behind step 1');
  await expect(trace(page)).toContainText('database is suspect');
});

test('a failed endpoint is not blamed on the model', async ({ launch, puppet }) => {
  const { page } = await launch();
  await setEndpoint(page, puppet);
  await press(page, 'Checkout is failing');
  await press(page, 'Watch an agent');
  await page.getByLabel('Agent', { exact: true }).selectOption('llm');
  await press(page, 'Watch');
  (await puppet.next()).run('incident status', 'See how bad it is.');
  const second = await puppet.next();
  await expect(log(page, 'Reasoning')).toContainText('The model is thinking…');
  await audit(page, 'solo-thinking');
  second.refuse(401, 'No such key');
  await expect(region(page, 'Outcome')).toContainText(/Unscored.*The run was cut short.*The endpoint failed/);
  await press(page, '120 tokens');
  await expect(trace(page)).toContainText('wants a valid key');
});

test('a model streams in the arena, where there is no coach', async ({ launch, puppet }) => {
  const { page } = await launch();
  await setEndpoint(page, puppet);
  await press(page, 'Arena');
  await page.getByLabel('Drill', { exact: true }).selectOption('process_recovery');
  await page.getByLabel('Contestant A').selectOption('person');
  await page.getByLabel('Contestant B').selectOption('llm');
  await press(page, 'Start the match');
  (await puppet.next()).run('incident status', 'See how bad it is.');
  (await puppet.next()).send({ reasoning_content: 'The database is down.' });
  await expect(region(page, 'Side B')).not.toContainText(/The database is down|tokens/);
  await press(page, 'Look anyway');
  await expect(region(page, 'Side B')).toContainText(/120 tokens.*The database is down/);
  await expect(page.getByRole('tab', { name: 'Coach' })).toHaveCount(0);
  await audit(page, 'arena-streaming');
  await press(page, 'Calls behind step 1');
  await expect(trace(page)).toContainText('See how bad it is.');
});

test('a person in a team has the coach, but not the calls of a team mate', async ({ launch, puppet }) => {
  const { page } = await launch();
  await setEndpoint(page, puppet);
  await press(page, 'Checkout is failing');
  await press(page, 'Play with a team');
  await page.getByLabel('dataops').selectOption('llm');
  await press(page, 'Start');
  await run(page, 'delegate dataops Look');
  (await puppet.next()).run('uptime', 'A start.');
  (await puppet.next()).send({ reasoning_content: 'What only I have seen.' });
  await expect(log(page, 'Delegations')).toContainText(/uptime.*dataops is thinking…$/);
  await expect(page.getByRole('button', { name: /Calls behind|tokens/ })).toHaveCount(0);
  await page.getByRole('tab', { name: 'Coach' }).click();
  await askCoach(page, 'Was that a clear request?');
  (await puppet.next()).say('Say what you found, and what you want.');
  await expect(log(page, 'Coach')).toContainText('Say what you found');
  await audit(page, 'coach-team');
});

test('the coach suggests a command, and a judge cites the steps', async ({ launch, puppet }) => {
  const { page } = await launch();
  await startDrill(page, 'Checkout is failing');
  await page.getByRole('tab', { name: 'Coach' }).click();
  const chat = log(page, 'Coach');
  await audit(page, 'coach-empty');
  await press(page, 'Ask');
  await expect(chat).toContainText('from the drill’s hints');
  await press(page, 'Leave');
  await setEndpoint(page, puppet);
  await press(page, 'Resume');
  await run(page, 'systemctl --failed');

  await page.getByRole('tab', { name: 'Coach' }).click();
  await askCoach(page, 'Should I restart it?');
  const answer = (await puppet.next()).send({ content: 'First find out <i>why</i> `postgres` stopped.' });
  await expect(chat).toContainText('The coach is thinking…First find out');
  answer.say('\n```sh\necho $((6 * 7))st\necho second\n```');
  await press(page, 'Put at the prompt');
  await expect(screen(page)).toContainText('echo second');
  await audit(page, 'coach');
  await expect(screen(page)).not.toContainText('42st');
  await page.keyboard.press('Enter');
  await expect(screen(page)).toContainText('42st');
  await askCoach(page, 'Never mind');
  await puppet.next();
  await press(page, 'Stop');
  await expect(chat).not.toContainText('thinking');
  await page.getByRole('tab', { name: 'Timeline' }).click();
  await expect(log(page, 'Timeline')).toContainText('Asked the coach: Should I restart it?');
  await audit(page, 'coach-timeline');
  await screen(page).click({ force: true });
  await submit(page, 'incident giveup');

  await expect(region(page, 'Outcome')).toContainText('Hints3');
  const senior = region(page, 'Senior');
  await senior.getByRole('button', { name: 'Ask for a review' }).click();
  (await puppet.next()).say(
    'You looked before you acted, in step 1.\n\nIn step 40 you <u>gave up</u> without telling anyone.',
  );
  await expect(senior.getByRole('button')).toHaveText(['Ask again', 'step 1']);
  await expect(senior).toContainText('In step 40 you <u>gave up</u>');
  await region(page, 'Principal').getByRole('button').click();
  (await puppet.next()).refuse(401, 'No such key');
  await expect(region(page, 'Principal').getByRole('alert')).toContainText('key');
  await region(page, 'Principal').getByRole('alert').scrollIntoViewIfNeeded();
  await audit(page, 'judges');
  await senior.getByRole('button', { name: 'step 1' }).click();
  await expect(page.locator('#step-1')).toBeFocused();

  await press(page, 'Replay');
  await press(page, 'Go to the end');
  await page.getByRole('tab', { name: 'Coach' }).click();
  await expect(chat).toContainText('First find out <i>why</i>');
  await audit(page, 'coach-replay');
  await press(page, 'Debrief');
  await expect(senior).toContainText('You looked before you acted');
});
