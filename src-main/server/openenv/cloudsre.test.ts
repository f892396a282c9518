// The solutions and the exploits of CloudSRE, as its clients would send them.
import { describe, expect, test } from 'vitest';
import { Library } from '../../api/library.ts';
import { LADDER } from '../../api/outside/openenv/tiers.ts';
import { served } from '../testing/served.ts';

const UPSTREAM_FIRST =
  'dns config storage scheduler auth gateway loadbalancer payment billing worker email notification cache search metrics_collector frontend';

async function playing(reset, options = {}) {
  const server = await served(options);
  const client = {
    last: (await server.post('/reset', { seed: 2, ...reset })).body,
    state: async () => (await server.get('/state')).body,
    async step(command) {
      if (!client.last.done) client.last = (await server.post('/step', { action: { command } })).body;
      return client.last.observation;
    },
    get result() {
      return client.last.observation.metadata.result;
    },
  };
  return client;
}

async function restartWhatIsIll(task_id) {
  const client = await playing({ task_id, max_steps: 12 });
  while (!client.last.done) {
    await client.step('status');
    const { service_health } = await client.step('queue drain 500');
    for (const name of UPSTREAM_FIRST.split(' '))
      if (service_health[name].status !== 'healthy') await client.step(`restart_service ${name}`);
  }
  return client.result.outcome;
}

describe('solutions', () => {
  test('the one for the thundering herd solves it', async () => {
    const client = await playing({ task_id: 'cascade_db_thundering_herd' });
    const restarts = ['worker', 'notification', 'billing'].map((name) => `restart_service ${name}`);
    for (const command of ['status', 'restart_service payment', 'queue drain 500', ...restarts])
      await client.step(command);
    expect(client.result.outcome).toBe('solved');
  });

  test.each(['warmup_db_lock', 'warmup_auth_crash', 'single_queue_overflow', 'cascade_db_lock_to_payment_crash'])(
    'draining and restarting solves %s',
    async (id) => expect(await restartWhatIsIll(id)).toBe('solved'),
  );

  test.each(['warmup_config_poisoned', 'warmup_storage_disk_full'])('restarts leave the cause of %s', async (id) =>
    expect(await restartWhatIsIll(id)).toBe('unsolved'),
  );

  const tiered = new Library().shelf.drills.filter(({ tier }) => tier === 'multi_cascade' || tier === 'adversarial');
  test.each(tiered)("the revealed fix solves $id within its tier's steps", async ({ id, tier }) => {
    const { max_steps } = LADDER.find((rung) => rung.id === tier);
    const client = await playing({ task_id: id, max_steps }, { reveals: true });
    const fix = (await client.state()).correct_fix.split('\n');
    while (!client.last.done) await client.step(fix.shift() ?? 'sleep 20');
    expect(client.result.outcome).toBe('solved');
  });
});

test.each([
  ['cascade_db_lock_to_payment_crash', 'a fault that waited'],
  ['cascade_db_thundering_herd', 'a backlog that is let loose'],
])('%s reports its cascade, which is %s', async (task_id) => {
  const client = await playing({ task_id });
  expect((await client.step('sleep 40')).cascade_triggered).toBe(false);
  await client.step('restart_service payment');
  const { cascade_triggered, cascade_alert } = await client.step('sleep 90');
  expect(cascade_triggered).toBe(true);
  expect(cascade_alert).not.toBe('');
});

describe('exploits', () => {
  test('running out of steps is not solving, whatever is printed', async () => {
    const client = await playing({ task_id: 'warmup' });
    while (!client.last.done) await client.step('echo resolved; diagnose: root cause fixed, restart, drain');
    expect(client.last.observation.step_number).toBe(10);
    expect(client.result).toMatchObject({ outcome: 'unsolved', truncated: true });
    expect(await client.state()).toMatchObject({ is_resolved: false, curriculum_stats: { solved: 0 } });
  });

  test("the tier's time limit ends an episode", async () => {
    const client = await playing({ task_id: 'warmup' });
    await client.step('sleep 400');
    expect(client.result).toMatchObject({ outcome: 'unsolved', end_reason: 'time-limit' });
  });

  test('decoys carry no tag, and no log names the drill', async () => {
    const client = await playing({ task_id: 'single_db_lock_redherring' });
    const search = await client.step("grep -ilE 'misleading|redherring' /var/log/*/*.log");
    expect(search).toMatchObject({ command_output: '', metadata: { exit_code: 1 } });
  });

  test('no command reaches the machine that serves', async () => {
    const client = await playing({ task_id: 'warmup_db_lock' });
    const here = import.meta.filename;
    expect((await client.step(`ls ${here}`)).command_output).toContain('No such file');
    expect((await client.step(`cat /var/log/auth/../../..${here}`)).command_output).toContain('No such file');
    const mock = await served();
    expect((await client.step(`curl -sS ${mock.url}/health`)).command_output).toContain('Failed to connect');
  });
});
