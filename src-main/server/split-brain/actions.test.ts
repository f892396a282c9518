import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { act, SOLUTIONS, splitBrainClient, to } from '../testing/split-brain.ts';

const SOLVED = { done: true, observation: { global_health: 1, network_status: 'healthy', routing_verified: true } };
const NETOPS = ['update_route', 'verify_routing', 'throttle_bandwidth'];
const DATAOPS = ['stop_replication', 'tune_hdfs', 'force_stepdown', 'reconcile_ledger', 'clear_cache'];
const ROUTE = SOLUTIONS.partition_basic;

const edge = ({ network_edges }, id) => network_edges.find(({ edge_id }) => edge_id === id);
const verdicts = ({ results }) => results.map(({ info }) => /^(ERROR|INVALID):/.exec(info.message)?.[1] ?? 'ok');

async function started(task: string) {
  const client = await splitBrainClient();
  return { ...client, opening: await client.reset(task) };
}

it.each(Object.entries(SOLUTIONS))('the known solution solves %s', async (task, actions) => {
  const { server, post, play } = await splitBrainClient();
  const id = (await post('/reset', { task, seed: 2 })).headers.get('x-recorded-as');
  const played = await play(...actions);
  expect(played).toMatchObject(SOLVED);
  expect(new Set(verdicts(played))).toEqual(new Set(['ok']));
  expect(played.observation.network_nodes.filter(({ status }) => status !== 'online')).toEqual([]);
  const { setup, record } = server.workspace.history.get(id);
  expect(setup.origin).toEqual({ protocol: 'split-brain', resolvesItself: true, assisted: true });
  expect(record.events.filter(({ type }) => type === 'step')).toHaveLength(played.results.length);
  expect(played.earned).toBeCloseTo(record.events.find(({ type }) => type === 'end').scorecard.score / 100);
  expect((await post('/step', act('noop'))).status).toBe(400);
});

it('health is the mean of the parts, and the same seed gives the same run', async () => {
  const { play, reset } = await started('split_brain');
  const { results } = await play(...SOLUTIONS.split_brain);
  expect(results.map(({ observation }) => observation.global_health)).toEqual([0, 0.167, 0.333, 0.333, 0.667, 0.8, 1]);
  expect(results[6].observation.newsql).toMatchObject({ dc2_role: 'follower', conflicting_entries: 0 });
  await reset('split_brain');
  expect((await play(...SOLUTIONS.split_brain)).results).toEqual(results);
});

describe('an action', () => {
  it('of another actor uses a step and changes nothing, up to the limit', async () => {
    const { play } = await started('partition_basic');
    const others = (types) => types.map((type) => act(type, 'dc1_router--dc2_switch'));
    const played = await play(
      ...others([...NETOPS, ...DATAOPS]),
      to('dataops'),
      ...others(['assess_situation', ...NETOPS, ...NETOPS]),
    );
    expect(verdicts(played)).toEqual([...Array(8).fill('INVALID'), 'ok', ...Array(6).fill('INVALID')]);
    expect(played).toMatchObject({ done: true, earned: 0, observation: { step: 15, global_health: 0 } });
  });

  it('that only looks shows what a terminal would', async () => {
    const { play } = await started('split_brain');
    const look = act('run_diagnostic');
    const { results } = await play(act('assess_situation'), look, to('netops'), look, to('dataops'), look);
    const said = [0, 1, 3, 5].map((at) => results[at].info.message).join('\n');
    expect(said).toMatch(/api-dc1 +degraded.*No route to host.*NO-CARRIER.*unreachable/s);
    expect(said).not.toMatch(new RegExp([...NETOPS, ...DATAOPS].join('|')));
  });

  it('with no sense in its target fails, and leaves a detour alone', async () => {
    const { play } = await started('split_brain');
    await play(...ROUTE);
    const targets = [undefined, '$(exit)', 'dc1_router--dc2_router', 'dc2_router--dc3_router'];
    const played = await play(
      act('delegate'),
      to('netops'),
      ...targets.map((id) => act('update_route', id)),
      act('throttle_bandwidth', 'x'),
      act('update_route', 'dc1_router--dc1_switch'),
      to('dataops'),
      act('force_stepdown', 'dc3'),
    );
    expect(verdicts(played)).toEqual([...Array(7).fill('ERROR'), 'ok', 'ok', 'ERROR']);
    expect(played.info.delegation_log).toHaveLength(2);
    expect(played.observation.newsql.dc1_role).toBe('leader');
    expect(edge(played.observation, 'dc1_router--dc2_switch').status).toBe('bypass');
  });

  it('may take the other backup link, and demote the other leader', async () => {
    const { play } = await started('split_brain');
    const played = await play(
      to('netops'),
      act('update_route', 'dc1_switch--dc2_router'),
      to('dataops'),
      act('stop_replication'),
      act('force_stepdown', 'dc1'),
      act('reconcile_ledger'),
    );
    expect(played).toMatchObject(SOLVED);
    expect(played.observation.newsql).toMatchObject({ dc1_role: 'follower', dc2_role: 'leader' });
    expect(edge(played.observation, 'dc1_switch--dc2_router').status).toBe('bypass');
  });

  it('throttles to a share of the capacity', async () => {
    const { play } = await started('regional_wipeout');
    const id = 'dc2_router--dc3_router';
    const { results } = await play(
      to('netops'),
      act('throttle_bandwidth', id),
      act('throttle_bandwidth', id, { limit_pct: '10' }),
    );
    expect(results.map(({ observation }) => edge(observation, id).bandwidth_used)).toEqual([1000, 500, 100]);
  });

  it('that tunes HDFS ends a storm, but not its cause', async () => {
    const { play } = await started('replication_storm');
    const { done, observation } = await play(...ROUTE, to('dataops'), act('tune_hdfs'));
    expect([done, observation.global_health]).toEqual([false, 0.75]);
    expect(observation.hdfs).toMatchObject({ replication_factor: 2, replication_storm_active: false });
  });
});

describe('what fooled the original does not work:', () => {
  it('verifying with no repair', async () => {
    const { play } = await started('partition_basic');
    const played = await play(to('netops'), act('verify_routing'));
    expect(verdicts(played)).toEqual(['ok', 'ERROR']);
    expect(played).toMatchObject({ done: false, observation: { routing_verified: false, global_health: 0 } });
    expect(played.observation.network_nodes.find(({ node_id }) => node_id === 'dc2_router').status).toBe('partitioned');
  });

  it('repeating what paid once', async () => {
    const { play } = await started('regional_wipeout');
    const round = [
      act('assess_situation'),
      to('netops'),
      act('throttle_bandwidth', 'dc2_router--dc3_router'),
      act('update_route', 'oob_tunnel'),
      to('dataops'),
      act('tune_hdfs'),
      to('orchestrator'),
    ];
    await play(...round);
    expect((await play(...round, ...round)).earned).toBe(0);
  });

  it('letting auth fail again', async () => {
    const { play, opening } = await started('cascading_deadlock');
    expect(opening).toMatchObject({ auth_status: 'offline', redis_cache_usage: 100 });
    const first = await play(to('dataops'), act('clear_cache'));
    expect(first.observation.auth_status).toBe('online');
    const refilled = await play(...Array(22).fill(act('noop')));
    expect(refilled.observation.auth_status).toBe('offline');
    expect(refilled.earned + (await play(act('clear_cache'))).earned).toBeCloseTo(0);
  });

  it('tuning twice with no way to dc2', async () => {
    const { play } = await started('regional_wipeout');
    const played = await play(
      to('dataops'),
      act('tune_hdfs'),
      act('tune_hdfs'),
      act('stop_replication'),
      act('force_stepdown'),
    );
    expect(verdicts(played)).toEqual(['ok', 'ERROR', 'ERROR', 'ERROR', 'ERROR']);
    expect(played.observation.hdfs.replication_storm_active).toBe(true);
  });
});

it('no actions leave a task that cannot be solved', async () => {
  const { play, reset } = await splitBrainClient();
  const links = fc.constantFrom('dc2_router--dc3_router', 'dc1_router--dc2_router', 'oob_tunnel');
  const byNetops = fc.tuple(fc.constantFrom(...NETOPS), links).map(([type, id]) => act(type, id));
  const byDataops = fc
    .tuple(fc.constantFrom(...DATAOPS), fc.constantFrom('dc1', 'dc2'))
    .map(([type, id]) => act(type, id));
  const early = [act('update_route', 'dc2_router--dc3_router')];
  // With both leaders demoted, there is nothing to merge into until one is elected.
  const afterElection = [act('noop'), act('noop'), act('noop'), act('reconcile_ledger')];
  await fc.assert(
    fc.asyncProperty(
      fc.array(byNetops, { maxLength: 4 }),
      fc.array(byDataops, { maxLength: 8 }),
      async (first, second) => {
        await reset('regional_wipeout');
        const played = await play(
          to('netops'),
          ...first,
          to('dataops'),
          ...second,
          ...SOLUTIONS.regional_wipeout,
          ...afterElection,
        );
        expect(played).toMatchObject(SOLVED);
      },
    ),
    {
      seed: 1,
      numRuns: 4,
      examples: [
        [early, [act('reconcile_ledger')]],
        [[], [act('force_stepdown', 'dc1')]],
      ],
    },
  );
});
