import { once } from 'node:events';
import { onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import { Api } from '../../api/api.ts';
import { Workspace } from '../../api/workspace.ts';
import { temporaryFolder } from '../../history/testing/samples.ts';
import { type ServerOptions, startServer } from '../server.ts';

/** A real server on a free port, with a history of its own. */
export async function served(options: Partial<ServerOptions> = {}) {
  const workspace = new Workspace(temporaryFolder());
  const api = new Api(workspace);
  const server = await startServer(workspace, api, { host: '127.0.0.1', port: 0, allowedOrigins: [], ...options });
  onTestFinished(async () => {
    await server.close();
    await api.close();
  });

  /** A body that is a string is sent as it is. */
  async function request(method: string, path: string, body?: unknown, headers = {}) {
    const text = typeof body === 'string' ? body : JSON.stringify(body);
    const response = await fetch(server.url + path, { method, body: text, headers });
    const reply = await response.text();
    return { status: response.status, headers: response.headers, body: reply && JSON.parse(reply) };
  }

  async function connect(path: string, headers = {}) {
    const socket = new WebSocket(server.url.replace('http', 'ws') + path, { headers });
    const frames: string[] = [];
    socket.on('message', (frame) => frames.push(frame.toString()));
    const closed = new Promise<number>((resolve) => socket.on('close', resolve));
    await once(socket, 'open');
    const send = (message: unknown) => socket.send(typeof message === 'string' ? message : JSON.stringify(message));
    async function next() {
      while (frames.length === 0) await once(socket, 'message');
      return JSON.parse(frames.shift() ?? '');
    }
    function ask(message: unknown) {
      send(message);
      return next();
    }
    return { socket, closed, send, next, ask };
  }

  return {
    ...server,
    workspace,
    request,
    connect,
    get: (path: string, headers = {}) => request('GET', path, undefined, headers),
    post: (path: string, body?: unknown, headers = {}) => request('POST', path, body, headers),
  };
}
