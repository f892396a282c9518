import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import {
  Action,
  AgentRun,
  ArenaRun,
  Chat,
  Observation,
  Opening,
  Reset,
  Result,
  State,
} from '#shared/protocols/chaoslab.ts';
import manifest from '../../../package.json' with { type: 'json' };
import { problemOf } from '../../api/batches/agent-list.ts';
import { reported } from '../../api/errors.ts';
import { playArena } from '../../api/outside/chaoslab/arena.ts';
import { describeScenario, describeTask, listScenarios, listTasks } from '../../api/outside/chaoslab/catalogue.ts';
import { chat } from '../../api/outside/chaoslab/chat.ts';
import { ChaosLabDesk } from '../../api/outside/chaoslab/desk.ts';
import { describeModel, listModels } from '../../api/outside/chaoslab/models.ts';
import type { OutsideEpisodes } from '../../api/outside/episodes.ts';
import type { App } from '../app.ts';
import type { OlderApi } from '../dialects.ts';
import { HttpError } from '../refusals.ts';
import { serveSocket } from './socket.ts';

const SERVICE = 'linux-sre-env';
const VERSION = '2.0.0';

const Keyed = z.object({ key: z.string() });
const Named = z.object({ env_id: z.string() });
const Started = Opening.extend(Named.shape);

/** Fires when the client has gone, or has its answer. */
function departureOf(reply: FastifyReply): AbortSignal {
  const leaving = new AbortController();
  reply.raw.once('close', () => leaving.abort());
  return leaving.signal;
}

function addCatalogue(app: App, { workspace, reveals }: OutsideEpisodes): void {
  const { library } = workspace;
  const keyed = { schema: { params: Keyed } };
  app.get('/api/v1/tasks', () => listTasks(library));
  app.get('/api/v1/tasks/:key', keyed, ({ params }) => describeTask(library, params.key));
  app.get('/api/v1/scenarios', () => listScenarios(library));
  app.get('/api/v1/scenarios/:key', keyed, ({ params }) => describeScenario(library, params.key, reveals));
  app.get('/api/v1/models', () => ({ models: listModels(workspace) }));
  app.get('/api/v1/models/:key', keyed, ({ params }) => describeModel(workspace, params.key));
}

/** ChaosLab has these three under two sets of paths. */
function addPlay(app: App, desk: ChaosLabDesk, paths: Record<'reset' | 'step' | 'state', string>): void {
  app.post(paths.reset, { schema: { body: Reset, response: { 200: Started } } }, ({ body }) => {
    const { id, run } = desk.open(body.scenario, body.seed ?? undefined);
    return { env_id: id, ...run.opening };
  });
  app.post(paths.step, { schema: { params: Named, body: Action, response: { 200: Result } } }, ({ params, body }) =>
    desk.get(params.env_id).step(body.action),
  );
  app.get(
    paths.state,
    { schema: { params: Named, response: { 200: State } } },
    ({ params }) => desk.get(params.env_id).run.state,
  );
}

function addEnvironments(app: App, desk: ChaosLabDesk): void {
  const named = { schema: { params: Named } };
  addPlay(app, desk, {
    reset: '/api/v1/env/reset',
    step: '/api/v1/env/:env_id/step',
    state: '/api/v1/env/:env_id/state',
  });
  app.get('/api/v1/env', () => desk.listing);
  app.delete('/api/v1/env/:env_id', named, ({ params: { env_id } }) => {
    desk.close(env_id);
    return { status: 'deleted', env_id };
  });
  app.get<{ Params: z.infer<typeof Named> }>('/ws/env/:env_id', { websocket: true }, (socket, { params }) =>
    serveSocket(socket, desk, params.env_id),
  );
}

function addAgents(app: App, desk: ChaosLabDesk, outside: OutsideEpisodes): void {
  const { workspace } = outside;
  app.post('/api/v1/env/:env_id/agent_run', { schema: { params: Named, body: AgentRun } }, ({ params, body }) => {
    const environment = desk.get(params.env_id);
    const problem = body.agent_type === 'llm' && problemOf(workspace, 'llm');
    if (!problem) return { status: 'started', agent_type: body.agent_type, model_name: environment.startAgent(body) };
    environment.tell({ type: 'error', message: problem });
    throw new HttpError(503, problem);
  });
  app.post('/api/v1/arena/run', { schema: { body: ArenaRun } }, ({ body }, reply) =>
    playArena(outside, body, departureOf(reply)),
  );
  app.post('/api/v1/chat/:env_id', { schema: { params: Named, body: Chat } }, async ({ params, body }, reply) => {
    const { episode } = desk.get(params.env_id);
    const problem = problemOf(workspace, 'llm');
    if (problem) throw new HttpError(503, problem);
    const departure = departureOf(reply);
    try {
      return await chat(workspace, episode, body.query, departure);
    } catch (error) {
      throw new HttpError(500, departure.aborted ? 'The client has gone.' : reported(error));
    }
  });
}

/** What a fork of ChaosLab added. Without an id, these take the newest environment. */
function addForkRoutes(app: App, desk: ChaosLabDesk): void {
  const querystring = Named.partial();
  app.post('/step', { schema: { querystring, body: Action, response: { 200: Result } } }, ({ query, body }) =>
    desk.get(query.env_id).step(body.action),
  );
  app.get(
    '/state',
    { schema: { querystring, response: { 200: State } } },
    ({ query }) => desk.get(query.env_id).run.state,
  );
  app.get('/metadata', () => ({ name: SERVICE, description: manifest.description, version: VERSION }));
  app.get('/schema', () => ({
    action: z.toJSONSchema(Action),
    observation: z.toJSONSchema(Observation),
    state: z.toJSONSchema(State),
  }));
}

export function chaosLabApi(outside: OutsideEpisodes): OlderApi {
  const desk = new ChaosLabDesk(outside);
  function addUnambiguousRoutes(app: App): void {
    addCatalogue(app, outside);
    addEnvironments(app, desk);
    addAgents(app, desk, outside);
  }
  return {
    addUnambiguousRoutes,
    addRoutes(app) {
      addUnambiguousRoutes(app);
      addPlay(app, desk, { reset: '/reset', step: '/step/:env_id', state: '/state/:env_id' });
      addForkRoutes(app, desk);
      app.get('/health', { config: { isPublic: true } }, () => ({ status: 'ok', service: SERVICE, version: VERSION }));
    },
  };
}
