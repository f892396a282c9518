import { describe, expect, it } from 'vitest';
import { settingsFrom } from '../../inference/environment.ts';
import { mockEndpoint, says, sends } from '../../inference/testing/mock-endpoint.ts';
import { act, SOLUTIONS, splitBrainClient, to } from '../testing/split-brain.ts';

const keys = (value: object) => Object.keys(value).sort();
const words = (text: string) => text.split(/\s+/).sort();
const NOT_LOADED = { status: 400, body: { detail: 'No environment loaded. Call /reset first.' } };

it('describes itself, its agent and its tasks', async () => {
  const { get, server } = await splitBrainClient();
  expect((await get('/health')).body).toEqual({
    status: 'ok',
    env: 'split-brain',
    version: '1.0.0',
    llm_configured: false,
    model: '',
  });
  const { tasks } = (await get('/tasks')).body;
  expect(keys(tasks[4])).toEqual(words('id name difficulty max_steps label color label_color'));
  expect(tasks.map(Object.values)).toEqual([
    ['partition_basic', 'The Partition', 1, 15, 'BASIC', '#10b981'],
    ['replication_storm', 'Replication Storm', 2, 25, 'STORM', '#fbbf24'],
    ['split_brain', 'The Split-Brain', 3, 35, 'SPLIT', '#ef4444'],
    ['cascading_deadlock', 'Cascading Deadlock', 4, 35, 'DEADLOCK', '#7c3aed'],
    ['regional_wipeout', 'Regional Wipeout', 5, 50, 'WIPEOUT', '#b91c1c', '#ff6b6b'],
  ]);
  expect((await get('/tasks?agent_id=split_brain')).body).toEqual({ tasks });
  expect(await get('/tasks?agent_id=other')).toMatchObject({ status: 404, body: { detail: 'Agent not found.' } });
  const text = expect.any(String);
  expect((await get('/agents')).body).toEqual([
    { id: 'split_brain', name: text, icon: text, description: text, tasks },
  ]);
  const page = await fetch(`${server.url}/split-brain/`, { redirect: 'manual' });
  expect(page.headers.get('location')).toBe('/');
});

it('answers at the root as the dialect, with the same episodes', async () => {
  const { server, get } = await splitBrainClient({ dialect: 'split-brain' });
  await server.post('/reset');
  expect((await server.post('/step', act('noop'))).body.info.step).toBe(1);
  expect((await get('/state')).body.step).toBe(1);
});

describe('reset', () => {
  it('gives the bare observation, as does state', async () => {
    const { get, reset } = await splitBrainClient();
    const seen = await reset('split_brain');
    expect(keys(seen)).toEqual(
      words(`global_health current_actor step max_steps network_status dc1_dc2_connected routing_verified
        oob_tunnel_active network_nodes network_edges hdfs newsql recent_events delegation_context auth_status
        redis_cache_usage`),
    );
    expect(seen).toMatchObject({
      global_health: 0,
      current_actor: 'orchestrator',
      step: 0,
      max_steps: 35,
      network_status: 'partitioned',
      delegation_context: null,
      auth_status: 'online',
    });
    expect(keys(seen.network_nodes[0])).toEqual(
      words('node_id datacenter node_type status cpu_usage bandwidth_used bandwidth_capacity'),
    );
    expect(keys(seen.network_edges[0])).toEqual(
      words('edge_id source target status latency_ms bandwidth_used bandwidth_capacity'),
    );
    expect(seen.hdfs).toEqual({
      total_blocks: 1000,
      io_bandwidth_used_pct: 100,
      replication_storm_active: true,
      replication_factor: 3,
      target_replication_factor: 3,
      under_replicated_blocks: expect.closeTo(400, -2),
    });
    const { ledger_sample: rows, ...ledger } = seen.newsql;
    const number = expect.any(Number);
    expect(ledger).toEqual({
      dc1_role: 'leader',
      dc2_role: 'leader',
      split_brain_active: true,
      conflicting_entries: number,
      total_entries: number,
    });
    const amount = expect.stringMatching(/^\d+\.\d\d$/);
    const row = {
      key: expect.stringMatching(/^txn_\d+$/),
      dc1_value: amount,
      dc2_value: amount,
      conflict: true,
      timestamp_dc1: number,
      timestamp_dc2: number,
    };
    expect(rows).toEqual(Array(8).fill(row));
    expect(seen.recent_events).toContain('The link dc1_router--dc2_router is down');
    expect((await get('/state')).body).toEqual(seen);
  });

  it.each([
    ['partition_basic', 2, ['dc1_router--dc2_switch healthy 25 1000', 'dc1_switch--dc2_router healthy 30 1000']],
    ['regional_wipeout', 3, ['dc1_router--dc3_router healthy 10 1000', 'dc2_router--dc3_router congested 310 1000']],
  ])('draws the map of %s', async (task, datacenters, detours) => {
    const { network_nodes: nodes, network_edges: edges } = await (await splitBrainClient()).reset(task);
    const names = ['dc1', 'dc2', 'dc3'].slice(0, datacenters);
    expect(nodes.map((node) => `${node.node_id} ${node.datacenter} ${node.node_type}`).sort()).toEqual(
      names.flatMap((dc) =>
        ['router', 'server_a', 'server_b', 'switch'].map((id) => `${dc}_${id} ${dc} ${id.split('_')[0]}`),
      ),
    );
    expect(
      edges.slice(0, 3).map((edge) => `${edge.edge_id} ${edge.status} ${edge.latency_ms} ${edge.bandwidth_capacity}`),
    ).toEqual(['dc1_router--dc2_router severed 5 10000', ...detours]);
    expect(edges.slice(3).map((edge) => edge.edge_id)).toEqual(
      names.flatMap((dc) => [
        `${dc}_router--${dc}_switch`,
        `${dc}_switch--${dc}_server_a`,
        `${dc}_switch--${dc}_server_b`,
      ]),
    );
  });

  it('takes a missing or unparsable body for the defaults, and a refused one loses nothing', async () => {
    const { get, post } = await splitBrainClient();
    for (const body of [undefined, '{not json', { task: null }])
      expect(await post('/reset', body)).toMatchObject({ status: 200, body: { max_steps: 15 } });
    await post('/step', act('noop'));
    expect(await post('/reset', { task: 'disk_space_crisis' })).toMatchObject({
      status: 400,
      body: { detail: expect.stringContaining(Object.keys(SOLUTIONS).join(', ')) },
    });
    expect(await post('/reset', { agent_id: 'other' })).toMatchObject({
      status: 400,
      body: { detail: expect.stringContaining('split_brain') },
    });
    expect((await post('/reset', { seed: -1 })).status).toBe(422);
    expect((await get('/state')).body.step).toBe(1);
  });
});

describe('step', () => {
  it('keeps the last five delegations and twenty events, and a payload stays text', async () => {
    const { reset, play } = await splitBrainClient();
    await reset('replication_storm');
    const payload = `it's "é" $(incident giveup); \`exit\``;
    const turns = Array.from({ length: 21 }, (_, at) => to(at % 2 ? 'dataops' : 'netops', `${payload}\n\0${at}`));
    const { results, observation, info, done } = await play(...turns);
    expect(keys(results[0])).toEqual(words('observation reward done info'));
    expect(keys(info)).toEqual(words('message step current_actor delegation_log'));
    expect({ done, ...info }).toMatchObject({
      done: false,
      step: 21,
      current_actor: 'netops',
      delegation_log: { length: 5 },
    });
    expect(info.delegation_log[4]).toEqual({ step: 21, from: 'dataops', to: 'netops', message: `${payload} 20` });
    expect(observation.delegation_context).toBe(`${payload} 20`);
    expect(observation.recent_events).toHaveLength(20);
    expect(observation.recent_events[19]).toMatch(/^\[Step 21\] /);
  });

  it('refuses a malformed action, which takes no step', async () => {
    const { get, post, reset } = await splitBrainClient();
    expect(await post('/step', act('noop'))).toMatchObject(NOT_LOADED);
    expect(await get('/state')).toMatchObject(NOT_LOADED);
    await reset();
    const limits = [0, -5, 101, '1; exit', true].map((limit_pct) => act('throttle_bandwidth', 'x', { limit_pct }));
    const factor = act('tune_hdfs', undefined, { replication_factor: 0 });
    for (const body of [
      undefined,
      '{',
      '[]',
      act('reboot'),
      to('root'),
      to('netops', 'x'.repeat(2001)),
      factor,
      ...limits,
    ])
      expect(await post('/step', body)).toMatchObject({ status: 422, body: { detail: [expect.anything()] } });
    expect((await get('/state')).body.step).toBe(0);
  });

  it('gives a client that names its episode one of its own', async () => {
    const { get, post, reset } = await splitBrainClient();
    const [mine, yours] = ['shared', 'other'].map((name) => ({ 'X-Episode-Id': name }));
    await post('/reset', {}, mine);
    await post('/step', act('noop'), mine);
    expect(await get('/state')).toMatchObject(NOT_LOADED);
    expect(await get('/state', yours)).toMatchObject(NOT_LOADED);
    await reset();
    await post('/reset', {}, yours);
    expect((await get('/state', mine)).body.step).toBe(1);
    expect((await post('/reset', {}, { 'X-Episode-Id': 'x'.repeat(256) })).status).toBe(400);
  });
});

describe('agent/step', () => {
  async function withModel(...answers) {
    const [client, mock] = [await splitBrainClient(), await mockEndpoint(...answers)];
    client.server.workspace.inference.source = () =>
      settingsFrom({
        API_BASE_URL: mock.address,
        MODEL_NAME: 'usual',
        SPLIT_BRAIN_MODEL: 'special',
        HF_TOKEN: 'hf_example_secret',
      });
    return { ...client, mock };
  }

  it('needs an endpoint before all else', async () => {
    const { post } = await splitBrainClient();
    expect(await post('/agent/step', { agent_id: 'other' })).toMatchObject({
      status: 503,
      body: { detail: 'HF_TOKEN not configured.' },
    });
    expect((await post('/agent/step', { agent_id: 7 })).status).toBe(422);
  });

  it('lets a model play, and does not tell it the answer', async () => {
    const [delegation, route] = SOLUTIONS.partition_basic.map((action) => JSON.stringify(action));
    const thinking = says('<think>{"action_type": "assess_situation"}</think>', `\`\`\`json\n${delegation}\n\`\`\``);
    const { get, post, reset, mock } = await withModel(says('No idea.'), thinking, says(route));
    expect((await get('/health')).body).toMatchObject({ llm_configured: true, model: 'usual' });
    expect(await post('/agent/step')).toMatchObject(NOT_LOADED);
    await reset();
    expect((await post('/agent/step', { agent_id: 'other' })).status).toBe(400);
    const { body } = await post('/agent/step', { task: 'unused' });
    expect(keys(body)).toEqual(
      words('step agent_id action reward done message observation current_actor delegation_log'),
    );
    expect(body.action).toEqual({
      action_type: 'noop',
      target_id: null,
      parameters: null,
      target_agent: null,
      instruction_payload: null,
    });
    expect((await post('/agent/step')).body).toMatchObject({ step: 2, current_actor: 'netops' });
    expect((await post('/agent/step')).body).toMatchObject({ done: true, observation: { global_health: 1 } });
    expect((await post('/agent/step')).status).toBe(400);
    expect(mock.requests).toHaveLength(3);
    expect(mock.requests[2].body).toMatchObject({ model: 'usual', temperature: 0.1, max_tokens: 400 });
    expect(mock.requests[2].body.messages[0].content).not.toMatch(/--dc\d|partition_basic/);
  });

  it('reports a failed call without its key, and takes no step', async () => {
    const { get, post, reset, mock } = await withModel(sends(401, { error: 'hf_example_secret is wrong' }));
    await reset('cascading_deadlock');
    const { status, body } = await post('/agent/step');
    expect([status, mock.requests[0].body.model]).toEqual([502, 'special']);
    expect(body.detail).toMatch(/^LLM call failed: .*\[key\] is wrong/);
    expect((await get('/state')).body.step).toBe(0);
  });
});
