import type { ServerOptions } from '../server.ts';
import { served } from './served.ts';

export const act = (action_type: string, target_id?: string, parameters?: object) => ({
  action_type,
  target_id,
  parameters,
});
export const to = (target_agent: string, instruction_payload = 'Yours.') => ({
  action_type: 'delegate',
  target_agent,
  instruction_payload,
});

const ROUTE = [to('netops'), act('update_route', 'dc1_router--dc2_switch'), act('verify_routing')];
const STORM = [...ROUTE, to('dataops'), act('stop_replication')];
const LEDGER = [act('force_stepdown', 'dc2'), act('reconcile_ledger')];

/** What solved each task on the original server. */
export const SOLUTIONS = {
  partition_basic: ROUTE,
  replication_storm: STORM,
  split_brain: [...STORM, ...LEDGER],
  cascading_deadlock: [...ROUTE, to('dataops'), act('clear_cache')],
  regional_wipeout: [
    to('netops'),
    act('throttle_bandwidth', 'dc2_router--dc3_router', { limit_pct: 10 }),
    act('update_route', 'oob_tunnel'),
    to('dataops'),
    act('stop_replication'),
    to('netops'),
    act('update_route', 'dc2_router--dc3_router'),
    act('verify_routing'),
    to('dataops'),
    ...LEDGER,
  ],
};

/** A client of a real server that has no LLM endpoint, whatever the environment says. */
export async function splitBrainClient(options: Partial<ServerOptions> = {}) {
  const server = await served(options);
  server.workspace.inference.source = () => null;
  const get = (path: string, headers = {}) => server.get(`/split-brain${path}`, headers);
  const post = (path: string, body?: unknown, headers = {}) => server.post(`/split-brain${path}`, body, headers);
  const reset = async (task = 'partition_basic', seed = 1) => (await post('/reset', { task, seed })).body;

  /** Stops when it is done, as clients do. Gives the last result, with all of them in `results`. */
  async function play(...actions: object[]) {
    const results = [];
    for (const action of actions) {
      const { status, body } = await post('/step', action);
      if (status !== 200) throw new Error(`${status}: ${JSON.stringify(body)}`);
      results.push(body);
      if (body.done) break;
    }
    return { ...results.at(-1), results, earned: results.reduce((sum, { reward }) => sum + reward, 0) };
  }

  return { server, get, post, reset, play };
}
