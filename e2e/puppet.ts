import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect } from '@playwright/test';

const event = (data: object): string => `data: ${JSON.stringify(data)}\n\n`;

/** One call, which stays open until the test ends it. */
class Turn {
  readonly #response: ServerResponse;

  constructor(response: ServerResponse) {
    this.#response = response;
  }

  send(delta: object, finish: string | null = null): this {
    if (!this.#response.headersSent) this.#response.writeHead(200, { 'content-type': 'text/event-stream' });
    this.#response.write(event({ choices: [{ index: 0, delta, finish_reason: finish }] }));
    return this;
  }

  say(content: string): void {
    this.send({ content }, 'stop').#end();
  }

  run(command: string, reason: string): void {
    const call = { index: 0, id: 'call', function: { name: 'run', arguments: JSON.stringify({ reason, command }) } };
    this.send({ tool_calls: [call] }, 'tool_calls').#end();
  }

  refuse(status: number, message: string, headers: Record<string, string> = {}): void {
    this.#response.writeHead(status, { 'content-type': 'application/json', ...headers });
    this.#response.end(JSON.stringify({ error: { message } }));
  }

  #end(): void {
    this.#response.end(
      `${event({ choices: [], usage: { prompt_tokens: 100, completion_tokens: 20 } })}data: [DONE]\n\n`,
    );
  }
}

export interface Puppet {
  address: string;
  /** Waits for the next call. */
  next(): Promise<Turn>;
  close(): void;
}

/** An endpoint on loopback through which a test speaks, piece by piece. */
export async function startPuppet(): Promise<Puppet> {
  const waiting: ServerResponse[] = [];
  const server = createServer((request, response) => request.resume().on('end', () => waiting.push(response)));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    address: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    async next() {
      await expect.poll(() => waiting.length).toBeGreaterThan(0);
      return new Turn(waiting.shift() as ServerResponse);
    },
    close: () => server.close().closeAllConnections(),
  };
}
