import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import type { Message } from '#shared/inference.ts';

export interface Received {
  url: string;
  headers: IncomingHttpHeaders;
  body: { messages: Message[] } & Record<string, unknown>;
}

export type Answer = (response: ServerResponse, request: Received) => unknown;

const USAGE = { prompt_tokens: 100, completion_tokens: 20 };

export const chunk = (delta: object, finish: string | null = null): object => ({
  choices: [{ index: 0, delta, finish_reason: finish }],
});

export function sendEvents(response: ServerResponse, events: readonly object[], then?: () => void): void {
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.write(events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join(''), then);
}

/** These events and no others. */
export const streams =
  (...events: object[]): Answer =>
  (response) => {
    sendEvents(response, events);
    response.end('data: [DONE]\n\n');
  };

export const replies = (deltas: object[], finish = 'stop'): Answer =>
  streams(...deltas.map((delta) => chunk(delta)), chunk({}, finish), { choices: [], usage: USAGE });

export const says = (...pieces: string[]): Answer => replies(pieces.map((content) => ({ content })));

/** The name comes once, and then the arguments in pieces, as from llama-server. */
export const callDeltas = (given: string, index = 0, name = 'run'): object[] => [
  { tool_calls: [{ index, id: `id${index}`, function: { name, arguments: given.slice(0, 5) } }] },
  { tool_calls: [{ index, function: { arguments: given.slice(5) } }] },
];

export const runs = (...commands: string[]): Answer =>
  replies(
    commands.flatMap((command, index) => callDeltas(JSON.stringify({ reason: 'To see.', command }), index)),
    'tool_calls',
  );

/** A string is sent as a web page. */
export const sends =
  (status: number, body: object | string, headers: Record<string, string> = {}): Answer =>
  (response) => {
    const isPage = typeof body === 'string';
    response.writeHead(status, { 'content-type': isPage ? 'text/html' : 'application/json', ...headers });
    response.end(isPage ? body : JSON.stringify(body));
  };

export const LOADING = sends(503, { error: { code: 503, type: 'unavailable_error', message: 'Loading model' } });

export interface MockEndpoint {
  address: string;
  requests: Received[];
  /** The most requests that were unanswered at one time. */
  peak: number;
  close(): Promise<void>;
}

/** A server on loopback that gives these answers in order, and the last one from then on. */
export async function mockEndpoint(...answers: Answer[]): Promise<MockEndpoint> {
  const open = new Set<ServerResponse>();
  const server = createServer(async (request, response) => {
    const body = JSON.parse((await text(request)) || '{}');
    const received = { url: request.url ?? '', headers: request.headers, body };
    const answer = answers[Math.min(mock.requests.push(received), answers.length) - 1];
    for (const earlier of open.add(response)) if (earlier.writableEnded || earlier.destroyed) open.delete(earlier);
    mock.peak = Math.max(mock.peak, open.size);
    await answer(response, received);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const mock: MockEndpoint = {
    address: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    requests: [],
    peak: 0,
    close: () => new Promise((resolve) => server.close(() => resolve()).closeAllConnections()),
  };
  onTestFinished(mock.close);
  return mock;
}
