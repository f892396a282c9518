import { z } from 'zod';
import { Action, EpisodeId, Observation, Reset, Result, State, StepRequest } from '#shared/protocols/openenv.ts';
import manifest from '../../../package.json' with { type: 'json' };
import type { OutsideEpisodes } from '../../api/outside/episodes.ts';
import { OpenEnvDesk } from '../../api/outside/openenv/desk.ts';
import { LADDER } from '../../api/outside/openenv/tiers.ts';
import type { App } from '../app.ts';
import { serveSocket } from './socket.ts';

const Picked = z.object({ episode_id: EpisodeId.optional() });

export function addOpenEnv(app: App, outside: OutsideEpisodes): void {
  const desk = new OpenEnvDesk(outside, 'many');
  app.get('/ws', { websocket: true }, (socket) => serveSocket(socket, outside));
  app.post('/reset', { schema: { body: Reset, response: { 200: Result } } }, ({ body }) => desk.reset(body));
  app.post(
    '/step',
    { schema: { body: StepRequest, querystring: Picked, response: { 200: Result } } },
    ({ body, query }) => desk.step(body.action.command, body.episode_id ?? query.episode_id),
  );
  app.get('/state', { schema: { querystring: Picked, response: { 200: State } } }, ({ query }) =>
    desk.state(query.episode_id),
  );
  app.post('/resolve', { schema: { body: Picked, response: { 200: Result } } }, ({ body }) =>
    desk.resolve(body.episode_id),
  );
  app.post('/close', { schema: { body: Picked.required() } }, ({ body }) => {
    desk.close(body.episode_id);
    return { status: 'closed' };
  });
  app.get('/health', { config: { isPublic: true } }, () => ({ status: 'healthy' }));
  app.get('/metadata', () => ({
    name: manifest.name,
    description: manifest.description,
    readme_content: null,
    version: manifest.version,
    author: null,
    documentation_url: null,
  }));
  app.get('/schema', () => ({
    action: z.toJSONSchema(Action),
    observation: z.toJSONSchema(Observation),
    state: z.toJSONSchema(State),
  }));
  app.get('/tasks', () =>
    LADDER.map((tier) => ({
      ...tier,
      grader: `server.graders.grade_${tier.id}`,
      action_schema: { command: Action.shape.command.description },
    })),
  );
}
