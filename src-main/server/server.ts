import type { AddressInfo } from 'node:net';
import cors from '@fastify/cors';
import swagger from '@fastify/swagger';
import websocket from '@fastify/websocket';
import Fastify from 'fastify';
import { jsonSchemaTransform } from 'fastify-type-provider-zod';
import { REQUEST_BYTES } from '#shared/limits.ts';
import { type Dialect, KEY } from '#shared/local-server.ts';
import type { Api } from '../api/api.ts';
import { UsageError, UserError } from '../api/errors.ts';
import type { Listening } from '../api/local-server.ts';
import { OutsideEpisodes, type OutsideRules } from '../api/outside/episodes.ts';
import type { Workspace } from '../api/workspace.ts';
import type { App } from './app.ts';
import { addProtocols } from './dialects.ts';
import { type Admission, isLoopback, rebuffOf } from './guard.ts';
import { addInterface } from './interface.ts';
import { addMcp } from './mcp/routes.ts';
import { refuse, validatorFor } from './refusals.ts';
import { addTraining } from './training.ts';

export interface ServerOptions extends Admission, OutsideRules {
  host: string;
  port: number;
  /** The older API that answers at the root. OpenEnv then moves to `/openenv`. */
  dialect?: Dialect;
}

async function guardedApp(admission: Admission): Promise<App> {
  const app: App = Fastify({ bodyLimit: REQUEST_BYTES, forceCloseConnections: true });
  app.setValidatorCompiler(validatorFor);
  // Schemas of replies are for /openapi.json. Checking each reply against its own would only cost time.
  app.setSerializerCompiler(() => JSON.stringify);
  app.setErrorHandler(refuse);
  app.setNotFoundHandler((_, reply) => reply.code(404).send({ detail: 'Not Found' }));
  // Clients of the older protocols send JSON under any content type, or no body at all.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('*', { parseAs: 'string' }, async (_: unknown, body: string) => JSON.parse(body || '{}'));
  await app.register(websocket, { options: { maxPayload: REQUEST_BYTES, allowSynchronousEvents: false } });
  app.addHook('onRequest', (request, reply, done) => {
    const isPublic = request.method === 'OPTIONS' || Boolean(request.routeOptions.config.isPublic);
    const rebuff = rebuffOf(request, admission, isPublic);
    if (rebuff) reply.code(rebuff.status).send({ detail: rebuff.detail });
    else done();
  });
  if (admission.allowedOrigins.length > 0)
    await app.register(cors, { origin: true, methods: ['GET', 'POST', 'DELETE'] });
  await app.register(swagger, {
    openapi: { info: { title: 'Brownout', version: '1.0.0' } },
    transform: jsonSchemaTransform,
  });
  app.get('/openapi.json', { schema: { hide: true } }, () => app.swagger());
  return app;
}

/** Resolves once it listens. */
export async function startServer(workspace: Workspace, api: Api, options: ServerOptions): Promise<Listening> {
  const { host, port, token } = options;
  if (!token && !isLoopback(host))
    throw new UsageError(
      `Other machines could reach ${host}, so it needs a token: give --token, or set BROWNOUT_TOKEN.`,
    );
  const outside = new OutsideEpisodes(workspace, options);
  const app = await guardedApp(options);
  app.addHook('onClose', async () => outside.closeAll());
  await addProtocols(app, outside, options.dialect);
  addMcp(app, outside);
  addTraining(app, outside);
  const key = await addInterface(app, api);
  try {
    await app.listen({ host, port });
  } catch (cause) {
    await app.close();
    const { code, message } = cause as NodeJS.ErrnoException;
    const reason = code === 'EADDRINUSE' ? 'another program has it. Choose another port.' : message;
    throw new UserError(`Cannot listen on ${host}, port ${port}: ${reason}`, { cause });
  }
  const shownHost = host.includes(':') ? `[${host}]` : host;
  const url = `http://${shownHost}:${(app.server.address() as AddressInfo).port}`;
  return { url, pageUrl: `${url}/#${KEY}=${key}`, close: () => app.close() };
}
