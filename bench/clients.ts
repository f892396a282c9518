import { once } from 'node:events';
import { Agent, request } from 'node:http';
import { json } from 'node:stream/consumers';
import { WebSocket } from 'ws';

/** One OpenEnv client, which waits for each reply. */
export interface Client {
  reset(terms: object): Promise<unknown>;
  step(command: string): Promise<unknown>;
  close(): void;
}

function resultOf(reply: unknown): unknown {
  if (typeof reply === 'object' && reply && 'done' in reply && reply.done === false) return reply;
  throw new Error(`the server answered ${JSON.stringify(reply)}`);
}

/** `fetch` would spend more time on a request than the server does. */
export function httpClient(url: string): Client {
  const agent = new Agent({ keepAlive: true });
  async function post(path: string, body: object): Promise<unknown> {
    const options = { method: 'POST', agent, headers: { 'content-type': 'application/json' } };
    const [response] = await once(request(url + path, options).end(JSON.stringify(body)), 'response');
    return resultOf(await json(response));
  }
  return {
    reset: (terms) => post('/reset', terms),
    step: (command) => post('/step', { action: { command } }),
    close: () => agent.destroy(),
  };
}

export async function socketClient(url: string): Promise<Client> {
  const socket = new WebSocket(`${url.replace('http', 'ws')}/ws`, { perMessageDeflate: false });
  await once(socket, 'open');
  async function ask(type: string, data: object): Promise<unknown> {
    socket.send(JSON.stringify({ type, data }));
    const [message] = await once(socket, 'message');
    return resultOf(JSON.parse(String(message)).data);
  }
  return {
    reset: (terms) => ask('reset', terms),
    step: (command) => ask('step', { command }),
    close: () => socket.close(),
  };
}
