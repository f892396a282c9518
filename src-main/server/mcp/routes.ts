import { randomUUID } from 'node:crypto';
import { ErrorCode, isJSONRPCNotification, isJSONRPCRequest } from '@modelcontextprotocol/sdk/types.js';
import type { WebSocket } from 'ws';
import { OUTSIDE_EPISODES } from '#shared/limits.ts';
import type { OutsideEpisodes } from '../../api/outside/episodes.ts';
import { McpDesk } from '../../api/outside/mcp.ts';
import type { App } from '../app.ts';
import { refuse } from '../refusals.ts';
import { onEachMessage, sendJson } from '../sockets.ts';
import { answerRpc, rpcError } from './rpc.ts';

const SESSION_HEADER = 'mcp-session-id';
const NOT_JSON = rpcError(null, ErrorCode.ParseError, 'This is not JSON.');

/** Each session has its own latest drill. Past the limit, the one that was used longest ago is closed. */
class Sessions {
  readonly #outside: OutsideEpisodes;
  readonly #desks = new Map<string, McpDesk>();

  constructor(outside: OutsideEpisodes) {
    this.#outside = outside;
  }

  open(): string {
    const [oldest] = this.#desks.keys();
    if (oldest && this.#desks.size >= OUTSIDE_EPISODES) this.close(oldest);
    const id = randomUUID();
    this.#desks.set(id, new McpDesk(this.#outside));
    return id;
  }

  use(id: string): McpDesk | undefined {
    const desk = this.#desks.get(id);
    if (desk && this.#desks.delete(id)) this.#desks.set(id, desk);
    return desk;
  }

  close(id: string): void {
    this.#desks.get(id)?.closeAll();
    this.#desks.delete(id);
  }
}

function serveSocket(socket: WebSocket, desk: McpDesk): void {
  onEachMessage(socket, async (message) => {
    if (isJSONRPCNotification(message)) return;
    sendJson(socket, message === undefined ? NOT_JSON : await answerRpc(desk, message));
  });
  socket.on('close', () => desk.closeAll());
}

/** MCP's streamable HTTP, which names a session in a header, and OpenEnv's form of it, which does so in `params`. */
export function addMcp(app: App, outside: OutsideEpisodes): void {
  const sessions = new Sessions(outside);
  const common = new McpDesk(outside);
  app.post(
    '/mcp',
    {
      errorHandler: (error, request, reply) =>
        error instanceof SyntaxError ? reply.code(200).send(NOT_JSON) : refuse(error, request, reply),
    },
    async ({ body, headers }, reply) => {
      if (isJSONRPCNotification(body)) return reply.code(202).send();
      if (!isJSONRPCRequest(body)) return answerRpc(common, body);
      const { id, method, params } = body;
      if (method === 'openenv/session/create') return { jsonrpc: '2.0', id, result: { session_id: sessions.open() } };
      if (method === 'initialize') reply.header(SESSION_HEADER, sessions.open());
      const session = params?.session_id ?? headers[SESSION_HEADER];
      const desk = session === undefined ? common : sessions.use(String(session));
      if (!desk || (method === 'openenv/session/close' && desk === common)) {
        reply.code(headers[SESSION_HEADER] ? 404 : 200);
        return rpcError(id, ErrorCode.InvalidParams, 'There is no such session.');
      }
      if (method !== 'openenv/session/close') return answerRpc(desk, body);
      sessions.close(String(session));
      return { jsonrpc: '2.0', id, result: { session_id: session, closed: true } };
    },
  );
  app.delete('/mcp', ({ headers }, reply) => {
    sessions.close(String(headers[SESSION_HEADER]));
    return reply.code(204).send();
  });
  app.route({
    method: 'GET',
    url: '/mcp',
    schema: { hide: true },
    handler: (_, reply) => reply.code(405).send({ detail: 'This server sends no stream of its own.' }),
    wsHandler: (socket) => serveSocket(socket, new McpDesk(outside)),
  });
}
