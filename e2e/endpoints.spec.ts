import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, type Page } from '@playwright/test';
import { test as base } from './app.ts';
import { audit } from './audit.ts';
import { press } from './terminal.ts';

const KEY = 'the-right-key-0123';
const REPLY_MS = 100;

/** It has two models, wants a key, and never calls a tool. */
const answer: RequestListener = async (request, response) => {
  await once(request.resume(), 'end');
  const send = (status: number, body: object): unknown =>
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  const choices = [{ message: { content: 'Hello.' }, finish_reason: 'stop' }];
  if (request.method === 'GET') send(200, { data: [{ id: 'small', max_model_len: 8192 }, { id: 'large' }] });
  else if (request.headers.authorization !== `Bearer ${KEY}`) send(401, { error: { message: 'Invalid API key' } });
  else setTimeout(send, REPLY_MS, 200, { choices, usage: { prompt_tokens: 100, completion_tokens: 20 } });
};

const test = base.extend<{ address: string }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  address: async ({}, use) => {
    const server = createServer(answer).listen(0, '127.0.0.1');
    await once(server, 'listening');
    await use(`http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`);
    server.close().closeAllConnections();
  },
});

async function goTo(page: Page, place: string): Promise<void> {
  await press(page, 'Palette');
  await page.getByRole('option', { name: place, exact: true }).click();
}

test('an endpoint is tested, saved and put under load', async ({ launch, address }) => {
  const { page } = await launch();
  const form = page.getByRole('form', { name: 'LLM endpoint' });
  const field = (label: string) => form.getByLabel(label, { exact: true });
  await goTo(page, 'Settings');
  await expect(form).toContainText('Nothing is saved');
  await field('Address').fill(address);
  await field('Key').fill('a-wrong-key');
  await press(page, 'List models');
  await field('Listed by the main endpoint').selectOption('small');
  await press(page, 'Test');
  await expect(form).toContainText('Invalid API key');
  await field('Key').fill(KEY);
  await press(page, 'Test');
  await expect(form).toContainText('The endpoint works.');
  for (const fold of await form.locator('summary').all()) await fold.click();
  await field('For netops').fill('large');
  await field('Add a drill').selectOption('process_recovery');
  await form.getByRole('combobox', { name: /^For “/ }).fill('large');
  await field('Temperature').pressSequentially('0.05');
  await form.getByRole('checkbox').check();
  await field('Fallback address').fill(address);
  await press(page, 'Test the fallback');
  await expect(form).toContainText('wants a valid key');
  await press(page, 'Save');
  await expect(form).toContainText('Saved.');
  await expect(field('Key')).toHaveValue('');
  await expect(field('Temperature')).toHaveValue('0.05');
  await audit(page, 'Settings');

  await goTo(page, 'Agents');
  await expect(page.getByRole('button', { name: 'Evaluate llm' })).toBeEnabled();
  await page.getByRole('tab', { name: 'Load test' }).click();
  await page.getByLabel('ToolStorm slots').fill('1');
  await press(page, 'Start the load test');
  await expect(page.getByRole('progressbar')).toContainText(/[1-9]\d+ answered · 0 failed/, { timeout: 30_000 });
  await press(page, 'Cancel');
  await expect(page.getByRole('rowheader')).toHaveText(['ToolStorm', 'OnCall-1', 'OnCall-2', 'All']);
  await audit(page, 'Load test');
});
