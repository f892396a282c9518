import { expect, type Locator, type Page } from '@playwright/test';
import { type App, test } from './app.ts';
import { audit } from './audit.ts';
import { press, run, screen, startDrill } from './terminal.ts';

const map = (page: Page): Locator => page.getByRole('tabpanel', { name: 'Map' });
const service = (page: Page, name: string): Locator =>
  map(page).getByRole('button', { name: new RegExp(`^${name}\\b`) });
const graph = (page: Page, name: string): Locator => page.getByRole('figure', { name }).locator('strong');
const health = (page: Page): Locator => page.locator('.budget', { hasText: 'Health' }).locator('strong');
const terminalTabs = (page: Page): Locator => page.getByRole('tablist', { name: 'Terminals' }).getByRole('tab');

async function playAt1280({ electron, page }: App, title: string): Promise<Page> {
  await page.getByLabel('Search drills').fill(title);
  await electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setContentSize(1280, 800));
  await page.waitForFunction(() => innerWidth === 1280);
  await startDrill(page, title);
  return page;
}

/** Every name is whole, in view and at full size, and the terminal still has 80 columns. */
async function expectLegible(page: Page, services: number): Promise<void> {
  const names = map(page).locator('button strong');
  await expect(names).toHaveCount(services);
  for (const name of await names.all()) {
    await expect(name).toBeInViewport({ ratio: 1 });
    const { size, spill } = await name.evaluate((text) => ({
      size: Number.parseFloat(getComputedStyle(text).fontSize) * text.currentCSSZoom,
      spill: text.scrollWidth - text.closest('button').clientWidth,
    }));
    expect(size).toBeGreaterThanOrEqual(11);
    expect(spill).toBeLessThanOrEqual(0);
  }
  await run(page, 'echo "wide enough: $((COLUMNS >= 80))"');
  await expect(screen(page)).toContainText('wide enough: 1');
}

async function auditPanels(page: Page): Promise<void> {
  for (const name of ['Alerts', 'Hosts', 'Map']) {
    await page.getByRole('tab', { name }).click();
    await audit(page, name);
  }
  await terminalTabs(page).last().click();
}

test('the map of the shop follows a crash through its callers, and back to health', async ({ launch }) => {
  const page = await playAt1280(await launch(), 'Most pages fail');
  await expectLegible(page, 16);
  await expect(service(page, 'auth')).toContainText('down');
  await expect(service(page, 'frontend')).toHaveText(/100% err, degraded/);
  await expect(service(page, 'search')).toContainText('healthy');
  await expect(service(page, 'worker')).toHaveText(/Queue depth [1-9]/);
  await expect(map(page).locator('.failing', { hasText: 'frontend to auth' })).toHaveText(/100% failing/);
  await expect(health(page)).toHaveText(/^[12]\d%$/);

  await service(page, 'worker').focus();
  await page.keyboard.press('Enter');
  await expect(graph(page, 'Queue depth')).toHaveText(/^[1-9]\d+ jobs$/);
  await expect(map(page).locator('.call-figures')).toHaveCount(4);
  await press(page, 'Enlarge the map');
  await expect(page.getByRole('dialog').getByRole('button', { pressed: true })).toContainText('worker');
  await audit(page, 'Enlarged map');
  await page.keyboard.press('Escape');
  await auditPanels(page);

  await run(page, 'ssh mail-1');
  await press(page, 'New terminal');
  await expect(terminalTabs(page)).toHaveText(['mail-1', 'shop-1 (2)']);
  await run(page, 'sudo systemctl restart auth; sleep 120');
  await expect(health(page)).toHaveText('100%');
  await expect(map(page).getByRole('button', { name: /healthy/ })).toHaveCount(16);
  await expect(map(page).locator('.failing')).toHaveCount(0);
  await expect(graph(page, 'Queue depth')).toHaveText(/^\d jobs$/);

  await press(page, 'Resolve');
  await expect(page.getByText('Customers are served, the cause is gone, and the fix holds.')).toBeVisible();
  await press(page, 'Replay');
  await expect(service(page, 'auth')).toContainText('down');
  await expect(service(page, 'dns')).toBeInViewport({ ratio: 1 });
});

test('the map of the datacenters shows a cut link and two leaders, until both are mended', async ({ launch }) => {
  const page = await playAt1280(await launch(), 'Statements are down, and two receipts have one number');
  const link = (device: string): Locator =>
    map(page)
      .getByRole('listitem')
      .filter({ hasText: `${device}, ` });
  const leaders = map(page).getByRole('button', { name: /\bleader\b/ });
  await expectLegible(page, 16);
  await expect(link('fibre0')).toContainText('dc1_router to dc2_router: down');
  await expect(link('wan23')).toContainText('congested, 1/1 Gb/s');
  await expect(link('oob_tunnel')).toContainText('standby');
  await expect(leaders).toHaveCount(2);
  await expect(map(page)).toContainText('2 leaders: patroni-dc1 and patroni-dc2');
  await service(page, 'patroni-dc1').click();
  await expect(graph(page, 'Replication lag')).toHaveText(/^\d{3} writes$/);
  await auditPanels(page);

  await run(page, 'ssh dc1_router');
  await expect(terminalTabs(page)).toHaveText(['dc1_router']);
  await run(page, 'sudo ip route replace 10.2.0.0/16 via 172.31.1.2');
  await run(page, 'ssh 172.31.1.2 sudo ip route replace 10.1.0.0/16 via 172.31.1.1');
  await press(page, 'New terminal');
  await run(page, 'ssh dc2_server_b');
  await expect(terminalTabs(page)).toHaveText(['dc1_router', 'dc2_server_b (2)']);
  await run(page, "sudo sed -i '/max-streams</s|<value>[0-9]*|<value>2|' /etc/hadoop/conf/hdfs-site.xml");
  await run(page, 'exit');
  await expect(terminalTabs(page)).toHaveText(['dc1_router', 'dc1_server_a (2)']);
  await run(page, 'sudo hdfs dfsadmin -reconfig namenode dc2_server_b:8020 start; sleep 6');
  await run(page, 'patronictl demote ledger dc2 --force && ledger-reconcile --apply dc2; sleep 60');

  await expect(leaders).toHaveAccessibleName(/^patroni-dc1, healthy/);
  await expect(map(page)).not.toContainText('2 leaders');
  await expect(link('wan23')).toContainText(': up');
  await expect(link('fibre0')).toContainText(': down');
  await expect(graph(page, 'Replication lag')).toHaveText(/^\d\d? writes$/);
  await expect(health(page)).toHaveText('100%');
});

test('drills are narrowed by fleet and level, and a surprise shows that it is being made', async ({ launch }) => {
  const { page } = await launch();
  await page.getByRole('button', { name: /^The shop \d+$/ }).click();
  await page.getByLabel('Level', { exact: true }).selectOption('1');
  await expect(page.locator('.shelf').getByRole('heading', { level: 2 })).toHaveText(['The shop']);
  await expect(page.getByRole('heading', { level: 3 })).toHaveText(['Level 1']);
  await expect(page.getByRole('button', { name: 'Most pages fail' })).toBeVisible();

  await press(page, 'Surprise me');
  // The main process is busy meanwhile, so only the page itself can watch.
  const watch = await page
    .getByRole('dialog')
    .getByRole('status')
    .evaluateHandle((status) => {
      const said: string[] = [];
      new MutationObserver(() => said.push(status.textContent)).observe(status, { childList: true });
      return said;
    });
  await press(page, 'Practise');
  await expect(map(page)).toBeVisible({ timeout: 60_000 });
  expect((await watch.jsonValue())[0]).toContain('Making an incident');
});
