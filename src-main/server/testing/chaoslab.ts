import { Library } from '../../api/library.ts';
import { settingsFrom } from '../../inference/environment.ts';
import { mockEndpoint } from '../../inference/testing/mock-endpoint.ts';
import type { ServerOptions } from '../server.ts';
import { served } from './served.ts';

export const V1 = '/chaoslab/api/v1';
export const START_DB = 'systemctl restart postgres';

/** One for all servers, so that each drill's past is played once. */
const library = new Library();

/** A server with no LLM endpoint, whatever the environment says. */
export async function lab(options: Partial<ServerOptions> = {}) {
  const server = await served(options);
  const { inference } = Object.assign(server.workspace, { library });
  inference.source = () => null;

  async function open(scenario = 'process_recovery') {
    const { body: opening } = await server.post(`${V1}/env/reset`, { scenario, seed: 1 });
    const id: string = opening.env_id;
    const step = async (action: string) => (await server.post(`${V1}/env/${id}/step`, { action })).body;
    async function play(...commands: string[]) {
      const results = [];
      for (const command of commands) results.push(await step(command));
      return results;
    }
    return {
      id,
      opening,
      step,
      play,
      state: async () => (await server.get(`${V1}/env/${id}/state`)).body,
      watch: () => server.connect(`/chaoslab/ws/env/${id}`),
      startAgent: (body: object) => server.post(`${V1}/env/${id}/agent_run`, body),
    };
  }

  async function useModel(...answers: Parameters<typeof mockEndpoint>) {
    const mock = await mockEndpoint(...answers);
    inference.source = () => settingsFrom({ API_BASE_URL: mock.address, MODEL_NAME: 'usual' });
    return mock;
  }

  return { ...server, open, useModel };
}
