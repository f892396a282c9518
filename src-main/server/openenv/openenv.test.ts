import * as fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { stepsOf } from '#shared/events.ts';
import { Result, State } from '#shared/protocols/openenv.ts';
import { verifySubject } from '../../api/classroom/verify.ts';
import { served } from '../testing/served.ts';

const CRASH = { task_id: 'warmup_process_crash', seed: 3 };
const FIX = 'restart_service worker';
const reset = (data: object) => ({ type: 'reset', data });
const step = (command: string) => ({ type: 'step', data: { command } });

describe('the socket', () => {
  test('plays a drill, which resolves itself and is stored as a genuine episode', async () => {
    const server = await served();
    const { ask } = await server.connect('/ws');
    const opening = Result.strict().parse((await ask(reset({ ...CRASH, episode_id: 'mine', other: 1 }))).data);
    expect(opening).toMatchObject({ reward: 0, done: false, observation: { step_number: 0, phase: 'triage' } });
    expect(Object.keys(opening.observation.service_health)).toHaveLength(16);
    expect(opening.observation.service_health.worker).toMatchObject({ status: 'crashed', degraded: true });
    expect(opening.observation.service_health.auth?.requests_total).toBeGreaterThan(0);

    const look = (await ask(step('tail -3 /var/log/worker/error.log'))).data;
    expect(look).toMatchObject({ done: false, observation: { phase: 'investigation' } });
    const last = Result.parse((await ask(step(FIX))).data);
    expect(last).toMatchObject({ done: true, observation: { alert: '', step_number: 2, scenario_id: CRASH.task_id } });
    const { result, recorded_as: id } = last.observation.metadata;
    expect(result).toMatchObject({ outcome: 'solved', truncated: false });
    expect(look.reward + last.reward).toBeCloseTo((result?.score ?? 0) / 100);

    expect(State.strict().parse((await ask({ type: 'state' })).data)).toMatchObject({
      episode_id: 'mine',
      step_count: 2,
      is_resolved: true,
      root_cause_service: 'worker',
      primary_fix_applied: true,
      cumulative_reward: look.reward + last.reward,
      phases_visited: ['triage', 'investigation', 'verification'],
      investigated_services: ['worker'],
      fixes_attempted: [FIX],
    });
    const { summary, events } = server.workspace.history.get(id).record;
    expect(summary).toMatchObject({ protocol: 'openenv', solved: true });
    expect(stepsOf(events).map(({ command }) => command)).toEqual(last.observation.history);
    expect([...verifySubject(server.workspace, id)]).toMatchObject([{ verification: 'genuine' }]);
  });

  test('records each change of the panels, and few frames between', async () => {
    const server = await served();
    const { body } = await server.post('/reset', { ...CRASH, auto_resolve: false });
    for (const command of ['sleep 200', FIX, 'sleep 4']) await server.post('/step', { action: { command } });
    const id = body.observation.metadata.recorded_as;
    const frames = server.workspace.history.get(id).record.events.filter((event) => event.type === 'frame');
    const statuses = frames.map(({ frame }) => frame.services.find(({ name }) => name === 'worker').status);
    const gaps = frames.slice(1).map(({ at }, index) => at - frames[index].at);
    expect(statuses).toContain('down');
    expect(statuses.at(-1)).not.toBe('down');
    expect(Math.max(...gaps)).toBeLessThan(30_000);
    expect(frames.filter(({ at }) => at > 0).length).toBeLessThan(25);
  });

  test('keeps the answer to itself until the end, unless the server reveals it', async () => {
    const { ask } = await (await served()).connect('/ws');
    const seen = [await ask(reset({ task_id: 'warmup', seed: 1 })), await ask({ type: 'state' })];
    seen.push(await ask(step('env; incident hint')));
    const { data: last } = await ask(step('incident giveup'));
    expect(seen[1].data).toMatchObject({ root_cause_service: '', root_cause_description: '', correct_fix: '' });
    expect(seen[2].data.observation.command_output).toContain('no hints');
    expect(JSON.stringify(seen)).not.toContain(last.observation.scenario_id);

    const open = await served({ reveals: true });
    const { body } = await open.post('/reset', CRASH);
    expect((await open.get('/state')).body).toMatchObject({ scenario_id: CRASH.task_id, root_cause_service: 'worker' });
    expect(open.workspace.history.get(body.observation.metadata.recorded_as).record.summary.assisted).toBe(true);
  });

  test('gives each error its code, and stays open', async () => {
    const { ask, send, closed } = await (await served()).connect('/ws');
    const codeOf = async (message: unknown) => (await ask(message)).data.code;
    expect(await codeOf('{nope')).toBe('INVALID_JSON');
    expect(await codeOf({ type: 'dance' })).toBe('UNKNOWN_TYPE');
    expect(await codeOf({ type: 'state', extra: 1 })).toBe('VALIDATION_ERROR');
    expect(await codeOf(reset({ seed: -1 }))).toBe('VALIDATION_ERROR');
    expect(await codeOf(step('ls'))).toBe('EXECUTION_ERROR');
    expect((await ask({ type: 'step', data: { command: 5 } })).data.errors).toMatchObject([
      { loc: ['data', 'command'], input: 5 },
    ]);
    expect((await ask(reset({ task_id: 'warmup_db_lok' }))).data.message).toContain('warmup_db_lock');
    expect(await codeOf(reset({ task_id: '/etc/passwd.yaml' }))).toBe('EXECUTION_ERROR');
    await ask(reset({ ...CRASH, max_steps: 1 }));
    expect((await ask(step(''))).data).toMatchObject({
      done: true,
      observation: { metadata: { result: { outcome: 'unsolved', truncated: true } } },
    });
    expect((await ask({ type: 'state' })).data.is_resolved).toBe(false);
    expect(await codeOf(step('ls'))).toBe('EXECUTION_ERROR');
    send({ type: 'close' });
    await closed;
  });

  test('answers any frame exactly once', async () => {
    const { ask } = await (await served()).connect('/ws');
    await ask(reset({ task_id: 'disk_space_crisis', seed: 1 }));
    const envelope = fc.record({ type: fc.constantFrom('step', 'state', 'mcp', 'x'), data: fc.jsonValue() });
    const frame = fc.oneof(fc.string(), fc.json(), envelope, fc.string().map(step));
    await fc.assert(
      fc.asyncProperty(frame, async (sent) => {
        expect(['observation', 'state', 'mcp', 'error']).toContain((await ask(sent)).type);
        expect((await ask({ type: 'state' })).type).toBe('state');
      }),
      { seed: 8, numRuns: 150 },
    );
  });

  test('refuses a client past the capacity at its first request, and has room again when another vanishes', async () => {
    const server = await served({ capacity: 1 });
    const [first, second] = [await server.connect('/ws'), await server.connect('/ws')];
    const { recorded_as: id } = (await first.ask(reset(CRASH))).data.observation.metadata;
    expect((await second.ask(reset(CRASH))).data).toMatchObject({
      code: 'CAPACITY_REACHED',
      active_sessions: 1,
      max_sessions: 1,
    });
    await second.closed;
    first.socket.terminate();
    await vi.waitFor(() => expect(server.workspace.history.get(id).record.summary.state).not.toBe('live'), 30_000);
    expect((await server.post('/reset', CRASH)).status).toBe(200);
  });

  test('drops a client that sends too much or never reads, and no other', async () => {
    const server = await served();
    const [flooder, deaf, polite] = await Promise.all([1, 2, 3].map(() => server.connect('/ws')));
    await polite.ask(reset(CRASH));
    flooder.send('x'.repeat(2 ** 20 + 1));
    expect(await flooder.closed).toBe(1009);
    const { data } = await deaf.ask(reset({ task_id: 'disk_space_crisis', seed: 1, max_output: 250_000 }));
    deaf.socket.pause();
    for (let sent = 0; sent < 100; sent++) deaf.send(step('yes | head -c 250000'));
    const stateOf = () => server.workspace.history.list({ limit: 5 }).episodes[0];
    await vi.waitFor(() => expect(stateOf()).toMatchObject({ state: 'replay-only' }), 60_000);
    expect(stateOf()?.id).toBe(data.observation.metadata.recorded_as);
    expect((await polite.ask(step(FIX))).data.done).toBe(true);
  });
});

describe('HTTP', () => {
  test('picks an episode by its id, or else the latest', async () => {
    const { post, get } = await served();
    expect((await get('/state')).body).toMatchObject({ episode_id: null, step_count: 0 });
    expect((await post('/step', { action: { command: 'ls' } })).status).toBe(400);
    const first = (await post('/reset', CRASH)).body.observation.metadata.episode_id;
    await post('/reset', { task_id: 'disk_space_crisis', episode_id: 'second' });
    const run = async (command: string, episode_id?: string) =>
      (await post('/step', { action: { command, metadata: {} }, timeout_s: 5, episode_id })).body;
    expect((await run('hostname')).observation.command_output).toBe('sre-lab\n');
    expect((await run(FIX, first)).done).toBe(true);
    expect((await get('/state')).body).toMatchObject({ episode_id: 'second', step_count: 1 });
    expect((await get(`/state?episode_id=${first}`)).body.is_resolved).toBe(true);
    expect((await post('/reset')).body.observation.task_id).toBe('disk_space_crisis');
    await post('/close', { episode_id: 'second' });
    expect((await get('/state?episode_id=second')).status).toBe(404);
  });

  test('refuses bad requests as FastAPI does', async () => {
    const { post } = await served();
    expect(await post('/step', {})).toMatchObject({
      status: 422,
      body: { detail: [{ type: 'missing', loc: ['body', 'action'], msg: expect.any(String), input: null }] },
    });
    expect((await post('/step', { action: { command: 'ls', extra: 1 } })).body.detail[0].type).toBe('extra_forbidden');
    expect(await post('/step', '{nope')).toMatchObject({ status: 422, body: { detail: [{ type: 'json_invalid' }] } });
    expect((await post('/reset', { episode_id: 'x'.repeat(256) })).status).toBe(422);
  });

  test('describes itself', async () => {
    const { get } = await served();
    expect((await get('/health')).body).toEqual({ status: 'healthy' });
    expect((await get('/metadata')).body).toMatchObject({ name: 'brownout', author: null, readme_content: null });
    expect((await get('/schema')).body.action.required).toEqual(['command']);
    const { info, paths } = (await get('/openapi.json')).body;
    expect(info.version).toBe('1.0.0');
    expect(Object.keys(paths)).toEqual(expect.arrayContaining(['/reset', '/step', '/state']));
    const { body: tasks } = await get('/tasks');
    expect(tasks.map(({ max_steps }) => max_steps)).toEqual([10, 15, 20, 25, 30]);
    expect(tasks[2]).toMatchObject({ id: 'cascade', difficulty: 'hard', grader: 'server.graders.grade_cascade' });
  });

  test('gives the same episode for the same seed, whatever was played before', async () => {
    const { post } = await served();
    async function play() {
      await post('/reset', { task_id: 'cascade', seed: 11 });
      const { observation } = (await post('/step', { action: { command: 'status; incident giveup' } })).body;
      return [observation.scenario_id, observation.command_output, observation.service_health];
    }
    expect(await play()).toEqual(await play());
  });

  test('lets a client choose its reward, cut its output and resolve for itself', async () => {
    const { post } = await served();
    await post('/reset', { ...CRASH, reward: 'final', max_output: 5, auto_resolve: false });
    const run = async (command: string) => (await post('/step', { action: { command } })).body;
    expect((await run('seq 100')).observation.command_output).toBe('1\n2\n3');
    expect(await run(`sudo ${FIX}`)).toMatchObject({ reward: 0, done: false });
    const { reward, observation } = await run('incident resolve');
    expect(observation.metadata.result).toMatchObject({ outcome: 'solved', score: Math.round(reward * 100) });
  });

  test('closes idle episodes, and makes room from those that a client left behind', async () => {
    const { post } = await served({ capacity: 2 });
    for (const _ of [1, 2, 3]) expect((await post('/reset', CRASH)).status).toBe(200);
    for (const episode_id of ['a', 'b']) await post('/reset', { ...CRASH, episode_id });
    const statuses = [await post('/reset', { ...CRASH, episode_id: 'c' }), await post('/reset', { episode_id: 'a' })];
    expect(statuses.map(({ status }) => status)).toEqual([503, 200]);

    const sleepy = await served({ idleMs: 1 });
    await sleepy.post('/reset', CRASH);
    await vi.waitFor(() => expect(sleepy.workspace.history.list({ limit: 1 }).episodes[0]?.state).toBe('replay-only'));
    expect((await sleepy.post('/step', { action: { command: 'ls' } })).body.detail).toContain('closed');
  });
});
