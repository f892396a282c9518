import { describe, expect, it, vi } from 'vitest';
import { CHAOSLAB_STATE_PATHS, REQUEST_BYTES } from '#shared/limits.ts';
import { lab, START_DB, V1 } from '../testing/chaoslab.ts';

const TEXT = expect.any(String);
const NUMBER = expect.any(Number);
const WHOLE = expect.toSatisfy(Number.isInteger);
const all = (names: string, kind: unknown) => Object.fromEntries(names.split(' ').map((name) => [name, kind]));
const OBSERVATION = all('current_directory processes filesystem task_name task_description request', TEXT);

const SCENARIOS = [
  ['log_analysis', 'Log Analysis', 'easy', 50],
  ['permission_repair', 'Permission Repair', 'medium', 50],
  ['process_recovery', 'Process Recovery', 'hard', 50],
  ['cascading_db_failure', 'Cascading Database Failure', 'expert', 80],
  ['disk_space_crisis', 'Disk Space Crisis', 'medium', 50],
  ['cron_job_failure', 'Cron Job Failure', 'medium', 50],
  ['nginx_misconfiguration', 'Nginx Misconfiguration', 'hard', 50],
  ['security_incident', 'Security Incident Response', 'hard', 50],
  ['memory_leak', 'Memory Leak Investigation', 'hard', 50],
  ['network_troubleshooting', 'Network Connectivity Issue', 'hard', 50],
  ['full_incident', 'Full Incident Response', 'expert', 100],
] as const;

describe('the catalogue', () => {
  it('lists the tasks and scenarios, and gives no answer away', async () => {
    const { get } = await lab();
    const { tasks, details } = (await get(`${V1}/tasks`)).body;
    const { scenarios } = (await get(`${V1}/scenarios`)).body;
    expect([tasks, Object.keys(scenarios)]).toEqual(Array(2).fill(SCENARIOS.map(([key]) => key)));
    for (const [key, name, difficulty, max_steps] of SCENARIOS) {
      const task = (await get(`${V1}/tasks/${key}`)).body;
      const scenario = (await get(`${V1}/scenarios/${key}`)).body;
      const shared = { name, difficulty, description: TEXT };
      const objectives = scenario.objectives.map(({ description }) => description);
      const grader_count = objectives.length;
      expect(task).toEqual({ ...shared, instructions: TEXT, objectives, has_grader: true, grader_count });
      expect(details[key]).toEqual(task);
      expect(scenarios[key]).toEqual({ ...shared, objectives_count: grader_count, max_steps });
      expect(scenario).toEqual({
        ...shared,
        key,
        max_steps,
        hints: [],
        faults: [],
        cascades: [],
        objectives: objectives.map((description) => ({ description, check_fn: '', check_params: {}, points: NUMBER })),
      });
      expect(scenario.objectives.reduce((sum, { points }) => sum + points, 0)).toBeCloseTo(1);
      expect(task.instructions).not.toMatch(/chmod|systemctl|postgres|9999|10\.99/i);
    }
  });

  it('shows faults, hints and checks under --reveal', async () => {
    const { body } = await (await lab({ reveals: true })).get(`${V1}/scenarios/nginx_misconfiguration`);
    expect(body.faults).toEqual([
      { name: 'upstream_port', description: TEXT, apply_fn: 'corrupt_config', params: { port: 9999 } },
    ]);
    expect(body.hints.length).toBeGreaterThan(1);
    expect(body.objectives).toMatchObject(
      ['command_was_run', 'port_listening', 'file_contains', 'all_services_running'].map((check_fn) => ({
        check_fn,
        check_params: { wanted: expect.arrayContaining([TEXT]) },
      })),
    );
  });

  it('lists the models, with the language model available once it is set', async () => {
    const { get, useModel } = await lab();
    const model = (name, display_name, requires_training, available = true) => ({
      ...all('algorithm description', TEXT),
      name,
      display_name,
      available,
      requires_training,
      file_size_mb: requires_training ? expect.toSatisfy((size) => size > 0) : 0,
    });
    expect((await get(`${V1}/models`)).body.models).toEqual([
      model('ppo', 'PPO Neural Net', true),
      model('qlearning', 'Tabular Q-Learning', true),
      model('heuristic', 'Heuristic Expert', false),
      model('llm', 'OpenAI LLM Copilot', false, false),
    ]);
    await useModel();
    expect((await get(`${V1}/models/llm`)).body).toEqual(model('llm', 'OpenAI LLM Copilot', false));
  });
});

describe('an environment', () => {
  it('is played from reset to deletion, and recorded', async () => {
    const { open, get, request, workspace } = await lab();
    const { id, opening, step } = await open();
    const [task, difficulty] = ['Process Recovery', 'hard'];
    expect(opening).toEqual({
      env_id: expect.stringMatching(/^[0-9a-f]{16,}$/),
      observation: { ...OBSERVATION, current_directory: '/home/user', task_name: task },
      info: { task_name: task, difficulty, instructions: TEXT, max_steps: 50, scenario_key: 'process_recovery' },
    });
    expect(opening.observation.processes).toMatch(/^PID\tNAME\tSTATUS\tCPU%\tMEM\(MB\)\tUSER\n1024\tnginx\tRUNNING/);
    expect(opening.observation.processes).toContain('postgres\tDEAD');
    expect(opening.observation.filesystem).toMatch(/^-rw-r--r-- user \d+ backup.sh$/m);
    const command = 'cd /var/log; echo é ~; false';
    const pending = ['Find the evidence', 'Serve customers again', 'Remove the cause', TEXT];
    expect(await step(command)).toEqual({
      observation: { ...OBSERVATION, current_directory: '/var/log' },
      reward: -0.01,
      done: false,
      info: {
        task_score: 0,
        command,
        command_output: 'é /home/user\n',
        exit_code: 1,
        output_length: 13,
        step: 1,
        max_steps: 50,
        task_metadata: { completed: [], pending, score: 0, task, difficulty, cascades_triggered: [] },
      },
    });
    const last = await step(START_DB);
    expect(last).toMatchObject({
      reward: 0.99,
      done: true,
      info: { task_metadata: { completed: pending, pending: [] } },
    });
    expect(last.observation.processes).toContain('postgres\tRUNNING');
    expect(await step('ls')).toEqual({ observation: last.observation, reward: 0, done: true, info: { error: TEXT } });
    expect((await get(`${V1}/env`)).body).toEqual({
      count: 1,
      environments: { [id]: { task, difficulty, score: 1, step: 2, done: true } },
    });
    expect((await request('DELETE', `${V1}/env/${id}`)).body).toEqual({ status: 'deleted', env_id: id });
    expect((await get(`${V1}/env`)).body).toEqual({ count: 0, environments: {} });
    expect(workspace.history.get(id).record.summary).toMatchObject({
      protocol: 'chaoslab',
      assisted: true,
      outcome: 'solved',
    });
  });

  it('has a state that agrees with the shell', async () => {
    const { step, state } = await (await lab()).open();
    const command = 'yes x | head -c 999 > /tmp/long; df -m --output=used /tmp | tail -n 1';
    const usedMb = Number((await step(command)).info.command_output);
    const { filesystem, ...rest } = await state();
    expect(rest).toEqual({
      episode_step: 1,
      max_steps: 50,
      task_score: 0,
      task_difficulty: 'hard',
      scenario_key: 'process_recovery',
      command_history: [command],
    });
    const volume = { device: TEXT, fstype: 'ext4', ...all('total_mb used_mb available_mb', WHOLE) };
    expect(filesystem).toEqual({
      files: expect.objectContaining({ '/tmp/long': 'x\n'.repeat(100), '/etc/app.conf': TEXT }),
      directories: expect.arrayContaining(['/', '/var/log/nginx']),
      processes: TEXT,
      disk: all('/ /boot /var/log /tmp', volume),
      memory: {
        ...all('used_mb free_mb available_mb buffers_mb cached_mb swap_total_mb swap_used_mb swap_free_mb', WHOLE),
        total_mb: 8192,
      },
    });
    expect(Math.abs(filesystem.disk['/tmp'].used_mb - usedMb)).toBeLessThanOrEqual(1);
  });

  it('can still be looked at when it is crowded or wrecked', async () => {
    const { step, state } = await (await lab()).open();
    await step(`touch /tmp/exports/{1..${CHAOSLAB_STATE_PATHS}}`);
    const { files, directories } = (await state()).filesystem;
    expect(Object.keys(files).length + directories.length).toBeLessThanOrEqual(CHAOSLAB_STATE_PATHS);
    expect(files).toHaveProperty(['/etc/app.conf']);
    const { observation, info } = await step('systemctl stop nginx; sleep 120; rm -rf /home /etc; ln -s /home /home');
    expect(observation).toEqual({ ...OBSERVATION, filesystem: '' });
    expect(info.task_metadata.cascades_triggered).not.toEqual([]);
    expect((await state()).filesystem.directories).not.toContain('/etc');
  });

  it('follows its seed, whatever whole number that is', async () => {
    const { post } = await lab();
    const dateOn = async (seed: number) => {
      const { env_id } = (await post('/chaoslab/reset', { scenario: 'process_recovery', seed })).body;
      return (await post(`/chaoslab/step/${env_id}`, { action: 'date' })).body.info.command_output;
    };
    const [first, again, other] = [await dateOn(1), await dateOn(1), await dateOn(-7)];
    expect([again === first, other === first]).toEqual([true, false]);
  });
});

describe('addresses', () => {
  it('answers at short paths too, and without an id for the newest', async () => {
    const { get, post, url } = await lab();
    expect((await get('/chaoslab/health')).body).toEqual({ status: 'ok', service: 'linux-sre-env', version: '2.0.0' });
    expect((await get('/chaoslab/state')).status).toBe(404);
    expect((await post('/chaoslab/step', { action: 'ls' })).status).toBe(404);
    const older = (await post('/chaoslab/reset')).body;
    const newer = (await post('/chaoslab/reset', { scenario: 'process_recovery', seed: 1 })).body;
    expect(older.info.scenario_key).toBe('log_analysis');
    await post('/chaoslab/step', { action: 'echo newer' });
    await post(`/chaoslab/step?env_id=${older.env_id}`, { action: 'echo older' });
    const paths = ['/state', `/state/${newer.env_id}`, `/state?env_id=${older.env_id}`];
    const histories = await Promise.all(
      paths.map(async (path) => (await get(`/chaoslab${path}`)).body.command_history),
    );
    expect(histories).toEqual([['echo newer'], ['echo newer'], ['echo older']]);
    expect((await get('/chaoslab/metadata')).body).toMatchObject({ name: 'linux-sre-env' });
    expect((await get('/chaoslab/schema')).body.action.required).toEqual(['action']);
    expect((await fetch(`${url}/chaoslab/`, { redirect: 'manual' })).headers.get('location')).toBe('/');
  });

  it("shares the root with OpenEnv, and reaches none of OpenEnv's episodes", async () => {
    const { get, post, open, connect } = await lab();
    const { id } = await open();
    const { observation } = (await post('/reset', { task_id: 'process_recovery', seed: 1 })).body;
    expect(Object.keys((await get('/api/v1/env')).body.environments)).toEqual([id]);
    expect((await get(`/api/v1/env/${observation.metadata.recorded_as}/state`)).status).toBe(404);
    expect((await (await connect(`/ws/env/${id}`)).ask({ action: 'state' })).type).toBe('state');
    expect((await get('/health')).body.status).toBe('healthy');
    expect((await get('/openapi.json')).body.paths).toHaveProperty(['/chaoslab/step/{env_id}']);
  });

  it('takes the root as the dialect', async () => {
    const { get, post } = await lab({ dialect: 'chaoslab' });
    const { env_id } = (await post('/reset', { scenario: 'process_recovery', seed: 1 })).body;
    expect((await post(`/step/${env_id}`, { action: START_DB })).body.done).toBe(true);
    expect((await get(`/chaoslab/state/${env_id}`)).body.task_score).toBe(1);
    expect([(await get('/health')).body.status, (await get('/openenv/health')).body.status]).toEqual(['ok', 'healthy']);
  });
});

describe('refusals', () => {
  it('names what was not found', async () => {
    const { request } = await lab();
    const body = { action: 'ls', agent_type: 'rl', query: 'Why?' };
    for (const [method, path, what] of [
      ['GET', `${V1}/tasks/env_9`, 'Task'],
      ['GET', `${V1}/scenarios/env_9`, 'Scenario'],
      ['GET', `${V1}/models/env_9`, 'Model'],
      ['GET', `${V1}/env/env_9/state`, 'Environment'],
      ['GET', '/chaoslab/state/env_9', 'Environment'],
      ['POST', '/chaoslab/step/env_9', 'Environment'],
      ['POST', `${V1}/env/env_9/step`, 'Environment'],
      ['POST', `${V1}/env/env_9/agent_run`, 'Environment'],
      ['POST', `${V1}/chat/env_9`, 'Environment'],
      ['DELETE', `${V1}/env/env_9`, 'Environment'],
    ]) {
      const reply = await request(method, path, method === 'POST' ? body : undefined);
      expect(reply, path).toMatchObject({ status: 404, body: { detail: `${what} 'env_9' not found` } });
    }
  });

  it('refuses a bad body, and takes no step for it', async () => {
    const { post, open } = await lab();
    const { id, state } = await open();
    const step = `${V1}/env/${id}/step`;
    for (const [path, body, type, loc] of [
      [step, '{"action":', 'json_invalid', ['body']],
      [step, {}, 'missing', ['body', 'action']],
      [step, { action: ['ls'] }, 'invalid_type', ['body', 'action']],
      [`${V1}/env/reset`, { seed: 'one' }, 'invalid_type', ['body', 'seed']],
      [`${V1}/env/${id}/agent_run`, { agent_type: 'oracle' }, 'invalid_value', ['body', 'agent_type']],
      [`${V1}/chat/${id}`, { query: 1 }, 'invalid_type', ['body', 'query']],
      [`${V1}/arena/run`, { scenario: 'log_analysis', commands_a: [] }, 'missing', ['body', 'commands_b']],
    ]) {
      const { status, body: reply } = await post(path, body);
      expect([status, Object.keys(reply.detail[0])]).toEqual([422, ['type', 'loc', 'msg', 'input']]);
      expect(reply.detail).toMatchObject([{ type, loc }]);
    }
    expect(await post(step, { action: 'é'.repeat(40_000) })).toMatchObject({ status: 400, body: { detail: TEXT } });
    expect((await post(step, { action: 'x'.repeat(REQUEST_BYTES) })).status).toBe(413);
    expect(await post(`${V1}/env/reset`, { scenario: 'warmup' })).toMatchObject({
      status: 400,
      body: { detail: expect.stringContaining('log_analysis') },
    });
    expect((await state()).episode_step).toBe(0);
  });

  it('refuses one environment too many, until one has finished', async () => {
    const { open, post } = await lab({ capacity: 1 });
    const { step } = await open();
    const match = { scenario: 'process_recovery', seed: 1, commands_a: [], commands_b: [] };
    for (const path of ['env/reset', 'arena/run'])
      expect(await post(`${V1}/${path}`, match)).toMatchObject({ status: 503, body: { detail: TEXT } });
    await step(START_DB);
    expect((await post(`${V1}/env/reset`, match)).status).toBe(200);
  });

  it('lets an idle environment expire', async () => {
    const { open, get } = await lab({ idleMs: 1 });
    await open();
    await vi.waitFor(async () => expect((await get(`${V1}/env`)).body.count).toBe(0));
  });
});
