import type { FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { EpisodeId } from '#shared/protocols/openenv.ts';
import {
  Action,
  AGENT_ID,
  AgentChoice,
  type AgentResult,
  type Observation,
  Reset,
} from '#shared/protocols/split-brain.ts';
import { UserError } from '../../api/errors.ts';
import type { OutsideEpisodes } from '../../api/outside/episodes.ts';
import { checkAgent, SplitBrainDesk } from '../../api/outside/split-brain/desk.ts';
import { askModel } from '../../api/outside/split-brain/model.ts';
import { AGENT } from '../../api/outside/split-brain/tasks.ts';
import type { Workspace } from '../../api/workspace.ts';
import type { OlderApi } from '../dialects.ts';
import { HttpError, refuse } from '../refusals.ts';

const OWN_EPISODE = 'x-episode-id';
const Name = EpisodeId.optional();

function nameIn({ headers }: FastifyRequest): string | undefined {
  const { data, error } = Name.safeParse(headers[OWN_EPISODE]);
  if (error) throw new HttpError(400, `${OWN_EPISODE} is wrong. ${z.prettifyError(error)}`);
  return data;
}

/** Settings that are wrong count as none. */
function modelIn({ inference }: Workspace): { llm_configured: boolean; model: string } {
  try {
    return { llm_configured: true, model: inference.settings().model ?? '' };
  } catch (error) {
    if (error instanceof UserError) return { llm_configured: false, model: '' };
    throw error;
  }
}

export function splitBrainApi(outside: OutsideEpisodes): OlderApi {
  const { workspace } = outside;
  const desk = new SplitBrainDesk(outside);

  function reset(body: Reset, request: FastifyRequest, reply: FastifyReply): Observation {
    const { episode, observation } = desk.reset(body, nameIn(request));
    reply.header('x-recorded-as', episode.id);
    return observation;
  }

  async function playByModel(request: FastifyRequest, reply: FastifyReply): Promise<AgentResult> {
    const run = desk.get(nameIn(request));
    run.episode.refuseIfEnded();
    const asking = new AbortController();
    reply.raw.once('close', () => asking.abort());
    const action = await askModel(workspace, run, asking.signal).catch((error: unknown) => {
      const isCallFailure = error instanceof UserError || asking.signal.aborted;
      throw isCallFailure ? new HttpError(502, `LLM call failed: ${(error as Error).message}`) : error;
    });
    const { info, ...result } = run.step(action, 'llm');
    return { agent_id: AGENT_ID, action, ...result, ...info };
  }

  return {
    addRoutes(app) {
      app.get('/health', { config: { isPublic: true } }, () => ({
        status: 'ok',
        env: 'split-brain',
        version: '1.0.0',
        ...modelIn(workspace),
      }));
      app.post(
        '/reset',
        {
          schema: { body: Reset },
          // A body that is not JSON stands for the defaults.
          errorHandler: (error, request, reply) =>
            error instanceof SyntaxError
              ? reply.code(200).send(reset({}, request, reply))
              : refuse(error, request, reply),
        },
        (request, reply) => reset(request.body, request, reply),
      );
      app.post('/step', { schema: { body: Action } }, (request) => desk.get(nameIn(request)).step(request.body));
      app.get('/state', (request) => desk.get(nameIn(request)).observation);
      app.get('/tasks', { schema: { querystring: AgentChoice } }, ({ query }) => {
        if ((query.agent_id ?? AGENT_ID) !== AGENT_ID) throw new HttpError(404, 'Agent not found.');
        return { tasks: AGENT.tasks };
      });
      app.get('/agents', () => [AGENT]);
      app.post('/agent/step', { schema: { body: AgentChoice } }, (request, reply) => {
        if (!workspace.inference.source()) throw new HttpError(503, 'HF_TOKEN not configured.');
        checkAgent(request.body.agent_id);
        return playByModel(request, reply);
      });
    },
  };
}
