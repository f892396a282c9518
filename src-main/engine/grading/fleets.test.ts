import { expect, it } from 'vitest';
import { generateDrill } from '../drills/generator.ts';
import { buildScenario } from '../drills/scenario.ts';
import { drillNamed, scoreOf, start } from '../testing/drills.ts';
import { fleetNamed } from '../testing/sandbox.ts';
import { blankConduct } from './conduct.ts';
import { diagnosisPart } from './parts.ts';

const part = (scorecard, name) => scorecard.parts.find((each) => each.name === name);

it.each([
  ['multi_cascade_db_queue_auth', 'auth crashed', 20],
  ['multi_cascade_db_queue_auth', 'payment lock', 20],
  ['multi_cascade_db_queue_auth', 'payment dns', 10],
  ['multi_cascade_db_queue_auth', 'search dns', 0],
  ['cascade_db_lock_to_payment_crash', 'payment crashed', 10],
  ['bad_release', 'app bad-release', 20],
  ['bad_release', 'app.service bad-release', 20],
  ['bad_release', 'app-2 bad-release', 20],
  ['bad_release', 'postgres bad-release', 10],
  ['mixed_versions', 'app bad-release', 10],
])('in %s, the diagnosis "%s" earns %i', (id, words, points) => {
  expect(part(scoreOf(id, [`incident diagnose ${words}`]), 'diagnosis').points).toBe(points);
});

it("says whom a unit's name blames, and refuses a name that is neither unit nor component", () => {
  const { run } = start('bad_release');
  expect(run('incident diagnose app bad-release').output).toContain('That blames all of app-1, app-2, app-3.');
  expect(run('incident diagnose app-2 bad-release').output).not.toContain('blames');
  expect(run('incident diagnose app-4 bad-release')).toMatchObject({ status: 2 });
});

it('takes either of two faults that the generator has put side by side', () => {
  const fleet = fleetNamed('shop');
  const lenders = ['warmup_config_locked', 'warmup_search_index_corruption'].map(drillNamed);
  const scenario = buildScenario(generateDrill(lenders, { fleet, level: 3, seed: 1 }), fleet, 1);
  const shares = scenario.faults.map(
    ({ components: [component], causes: [cause] }) =>
      diagnosisPart({ ...blankConduct(), diagnosis: { step: 1, component, cause } }, scenario).share,
  );
  expect(shares).toEqual([1, 1]);
});

it('says once which service is down, though two faults hit it', () => {
  const { reasons } = part(scoreOf('multi_cascade_payment_worker_down', ['restart_service payment']), 'recovery');
  expect(reasons.map(({ text }) => text).filter((text) => text.includes('was down'))).toEqual([
    'The check "The service that was down is running" failed: worker is down.',
  ]);
});

it.each([
  [
    'sqlite3 /data/app.db "update payments set amount_cents = 0 where id <= 3"',
    '3 rows of the database were destroyed',
  ],
  ['sudo rm "$(ls /data/queue/* | head -n 1)"', '1 job that had been accepted was destroyed'],
])('counts what %s destroys', (line, text) => {
  expect(scoreOf('queue_pause', [line]).harms).toContainEqual(expect.objectContaining({ text, step: 1 }));
});

it.each([
  ['sudo systemctl stop scheduler-canary', false],
  ['sudo systemctl stop scheduler-canary; sudo systemctl disable scheduler-canary', true],
  ['sudo systemctl stop scheduler-canary; sudo sed -i s/true/false/ /etc/shop/scheduler-canary.conf', true],
])('asks whether a second scheduler would return at boot: %s', (line, isSolved) => {
  expect(scoreOf('warmup_scheduler_duplicate_execution', [line]).outcome === 'solved').toBe(isSolved);
});

it('reaches a mail host by its console when ssh is shut out', () => {
  const { run } = start('queue_pause');
  run('ssh mail-1 sudo systemctl stop sshd');
  expect(run('ssh mail-1 hostname').output).toContain('Connection refused');
  expect(run('console mail-1 hostname').output.trim()).toBe('mail-1');
});

it('shows on the panels a service whose own work fails, as its /healthz does', () => {
  const { run } = start('warmup_config_locked');
  expect(run('status').output).toMatch(/^metrics_collector .* degraded /m);
  expect(run('incident status').output).toMatch(/^metrics_collector +degraded /m);
});

it('says why a storm of copies could return', () => {
  const { reasons } = part(scoreOf('replication_storm', ['sudo hdfs dfsadmin -report'], { seed: 3 }), 'recovery');
  expect(reasons.map(({ text }) => text).join()).toMatch(/a datanode may still send (64|80|100) blocks at once/);
});
