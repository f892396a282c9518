// What the Python package needs beyond the protocols.
import { z } from 'zod';
import { Seed } from '#shared/drill.ts';
import { BATCH_REQUESTS } from '#shared/limits.ts';
import { EpisodeId } from '#shared/protocols/openenv.ts';
import { DISCRETE_SPACES, DiscreteDesk } from '../api/outside/discrete.ts';
import type { OutsideEpisodes } from '../api/outside/episodes.ts';
import type { App } from './app.ts';

const Named = z.object({ episode_id: EpisodeId });
const DiscreteReset = Named.extend({ task_id: z.string().max(200), seed: Seed });
const DiscreteStep = Named.extend({ action: z.int().min(0).lt(DISCRETE_SPACES.actions.length) });

const Batch = z
  .array(
    z.object({
      method: z.enum(['POST', 'DELETE']).default('POST'),
      path: z
        .string()
        .regex(/^[\w/-]*\/(reset|step|close|env\/[\w-]+)$/, 'Only resets, steps and closes can be batched.'),
      body: z.unknown().optional(),
    }),
  )
  .max(BATCH_REQUESTS);

export function addTraining(app: App, outside: OutsideEpisodes): void {
  const desk = new DiscreteDesk(outside);
  app.get('/discrete', () => DISCRETE_SPACES);
  app.post('/discrete/reset', { schema: { body: DiscreteReset } }, ({ body }) =>
    desk.reset(body.episode_id, body.task_id, body.seed),
  );
  app.post('/discrete/step', { schema: { body: DiscreteStep } }, ({ body }) => desk.step(body.episode_id, body.action));
  app.post('/discrete/close', { schema: { body: Named } }, ({ body }) => {
    desk.close(body.episode_id);
    return { status: 'closed' };
  });
  app.post(
    '/batch',
    { schema: { body: Batch } },
    async ({ body: requests, headers: { host, authorization = '' } }, reply) => {
      const replies: string[] = [];
      for (const { method, path: url, body = {} } of requests) {
        const headers = { host, authorization, 'content-type': 'application/json' };
        const { statusCode, payload } = await app.inject({ method, url, headers, payload: JSON.stringify(body) });
        replies.push(`{"status":${statusCode},"body":${payload}}`);
      }
      return reply.type('application/json').send(`[${replies.join()}]`);
    },
  );
}
