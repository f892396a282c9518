import { readFileSync, renameSync, rmSync } from 'node:fs';
import { FuseV1Options, getCurrentFuseWire } from '@electron/fuses';
import { expect } from '@playwright/test';
import { press } from '../e2e/terminal.ts';
import { IS_ROOT, ROOT } from '../scripts/setup/system.js';
import { DEBUGGING, solveDrill, test } from './machine.ts';

const SWITCHES = IS_ROOT ? ['--no-sandbox'] : [];

test.skip(process.platform !== 'linux', 'It knows only the layout of the Linux build.');

test('a fresh clone is packaged, and the build works without it', async ({ machine }) => {
  const clone = machine.path('clone');
  const bundle = machine.path('week 1.brownout');
  const app = machine.path('app/brownout');
  await machine.run('git', ['clone', ROOT, clone]);
  await machine.run('npm', ['run', 'package'], clone);
  const brownout = (...args: string[]) => machine.run('node', ['bin/brownout.js', ...args], clone);
  await machine.run('sh', ['-c', 'echo incident giveup | node bin/brownout.js play disk_space_crisis'], clone);
  const [{ id }] = JSON.parse(await brownout('history', '--json'));
  await brownout('export', id, '--format', 'bundle', '--output', bundle);
  renameSync(`${clone}/dist/linux${process.arch === 'x64' ? '' : `-${process.arch}`}-unpacked`, machine.path('app'));
  for (const name of ['clone', 'cache', 'home']) rmSync(machine.path(name), { recursive: true });

  await test.step('its fuses are set', async () => {
    const wire = await getCurrentFuseWire(app);
    const stateOf = (name: keyof typeof FuseV1Options) => String.fromCharCode(wire[FuseV1Options[name]]);
    expect(stateOf('RunAsNode')).toBe('0');
    expect(stateOf('EnableNodeOptionsEnvironmentVariable')).toBe('0');
    expect(stateOf('EnableNodeCliInspectArguments')).toBe('0');
    expect(stateOf('GrantFileProtocolExtraPrivileges')).toBe('0');
    expect(stateOf('OnlyLoadAppFromAsar')).toBe('1');
    expect(stateOf('EnableEmbeddedAsarIntegrityValidation')).toBe('1');
  });

  await test.step('the desktop knows it for its file type', async () => {
    await machine.run(machine.path('app/add-to-desktop'), []);
    expect(await machine.run('gio', ['info', bundle])).toContain('content-type: application/x-brownout');
    const entry = readFileSync(machine.path('data/applications/brownout.desktop'), 'utf8');
    expect(entry.split('\n')).toEqual(expect.arrayContaining([`Exec="${app}" %F`, 'MimeType=application/x-brownout;']));
  });

  const page = await machine.open(app, [...SWITCHES, DEBUGGING, bundle]);
  await test.step('a bundle is imported at launch, and verified in a worker thread', async () => {
    await expect(page.getByText('week 1.brownout 1 added')).toBeVisible();
    await expect(page.getByText('1 genuine')).toBeVisible({ timeout: 60_000 });
  });

  await test.step('a drill is played', async () => {
    await press(page, 'Drills');
    await solveDrill(page);
  });

  await test.step('a second launch hands its file to the first', async () => {
    await machine.run(app, [...SWITCHES, 'week 1.brownout']);
    await expect(page.getByText('week 1.brownout 1 already here')).toBeVisible();
  });

  await test.step('its server serves the interface', async () => {
    await press(page, 'Settings');
    await page.getByLabel('Port', { exact: true }).fill('0');
    await page.getByRole('switch').click();
    const response = await fetch(await page.getByLabel('Address for a browser').inputValue());
    expect(await response.text()).toContain('<title>Brownout</title>');
  });

  await test.step('a policy is trained in its threads', async () => {
    await press(page, 'Agents');
    await page.getByRole('tab', { name: 'Training' }).click();
    await press(page, 'Train');
    await page.getByLabel('Minutes').fill('0.1');
    await page.getByLabel('Name').fill('mine');
    await press(page, 'Start training');
    await expect(page.getByRole('list', { name: 'Saved policies' })).toContainText('mine', { timeout: 90_000 });
  });
});
