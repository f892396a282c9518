import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import files from '@fastify/static';
import type { WebSocket } from 'ws';
import { z } from 'zod';
import { parsedJson } from '#shared/json.ts';
import { INTERFACE_MESSAGE_BYTES } from '#shared/limits.ts';
import { INTERFACE_SOCKET, KEY } from '#shared/local-server.ts';
import { type Api, isMethod } from '../api/api.ts';
import type { App } from './app.ts';
import { isOwnOrigin, isSameSecret, queryOf } from './guard.ts';
import { sendJson } from './sockets.ts';

const RENDERER_FOLDER = join(import.meta.dirname, '../../out/renderer');
const KEY_BYTES = 24;
const TOO_BIG = 1009;

const Call = z.object({ id: z.int(), method: z.unknown(), request: z.unknown() });

/** A call comes as binary pieces, since a bundle is larger than a frame may be. An empty frame ends it. */
function serveSocket(socket: WebSocket, api: Api): void {
  const send = (message: object): void => sendJson(socket, message, INTERFACE_MESSAGE_BYTES);
  let pieces: Buffer[] = [];
  let bytes = 0;

  async function answer(text: string): Promise<void> {
    const { id, method, request } = Call.safeParse(parsedJson(text)).data ?? {};
    send({ id, result: isMethod(method) ? await api.call(method, request) : { error: 'There is no such method.' } });
  }

  socket.on('message', (piece: Buffer) => {
    bytes += piece.length;
    if (bytes > INTERFACE_MESSAGE_BYTES) return socket.close(TOO_BIG);
    if (piece.length > 0) return void pieces.push(piece);
    void answer(Buffer.concat(pieces).toString());
    [pieces, bytes] = [[], 0];
  });
  socket.on(
    'close',
    api.subscribe((push) => send({ push })),
  );
}

/** Serves the app's own interface. Gives the key, without which its socket does not open. */
export async function addInterface(app: App, api: Api): Promise<string> {
  const key = randomBytes(KEY_BYTES).toString('base64url');
  const open = { config: { isPublic: true }, schema: { hide: true } };
  await app.register(files, { root: RENDERER_FOLDER, serve: false });
  app.get('/', open, (_, reply) => reply.header('x-frame-options', 'DENY').sendFile('index.html'));
  app.get<{ Params: { name: string } }>('/assets/:name', open, ({ params }, reply) =>
    reply.sendFile(params.name, join(RENDERER_FOLDER, 'assets')),
  );
  app.get(
    INTERFACE_SOCKET,
    {
      ...open,
      websocket: true,
      onRequest: async (request, reply) => {
        if (!isOwnOrigin(request) || !isSameSecret(queryOf(request).get(KEY), key))
          await reply.code(403).send({ detail: 'This needs the address that the server printed when it started.' });
      },
    },
    (socket) => serveSocket(socket, api),
  );
  return key;
}
