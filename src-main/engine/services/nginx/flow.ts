import type { Bytes } from '../../text/bytes.ts';
import { memoizedByParts } from '../../text/memoized.ts';
import { writeLines } from '../logs.ts';
import type { Placed } from '../service.ts';
import { type Arrival, type Reply, type Response, reasonPhrase, type Send } from '../traffic/http.ts';
import type { Clients } from './clients.ts';
import { errorLines } from './log-lines.ts';
import type { Location, Scope, Server } from './model.ts';
import { expand } from './variables.ts';

const OWN_MS = 0.2;

/** Alike requests in the hands of a worker. An internal redirect changes the method, the URI and the location. */
export interface Flow {
  worker: Placed;
  arrival: Arrival;
  send: Send;
  statusPage(): Bytes;
  server: Server;
  location: Location;
  clients: Clients;
  count: number;
  method: string;
  uri: Bytes;
  redirects: number;
}

/** What became of a part of a flow. `isOwnError` marks nginx's own error pages, which `error_page` may replace. */
export interface Outcome {
  flow: Flow;
  reply: Reply;
  isOwnError?: true;
}

export const serverToken = ({ showsVersion }: Scope): Bytes => (showsVersion ? 'nginx/1.22.1' : 'nginx');

export function filledIn({ arrival, uri, clients, server }: Flow, text: Bytes): Bytes {
  return expand(text, { arrival, uri, client: clients.addresses[0] ?? '', serverName: server.names[0] ?? '' });
}

export function answered(flow: Flow, response: Response, ms = OWN_MS): Outcome {
  return { flow, reply: { count: flow.count, ms, response } };
}

const page = memoizedByParts((server: Bytes, status: number): Response => {
  const title = `${status} ${status === 503 ? 'Service Temporarily Unavailable' : reasonPhrase(status)}`;
  const lines = [
    '<html>',
    `<head><title>${title}</title></head>`,
    '<body>',
    `<center><h1>${title}</h1></center>`,
    `<hr><center>${server}</center>`,
    '</body>',
    '</html>',
    '',
  ];
  return { status, headers: [['Content-Type', 'text/html']], body: lines.join('\r\n') };
});

export function failed(flow: Flow, status: number, ms = OWN_MS): Outcome {
  return {
    flow,
    reply: { count: flow.count, ms, response: page(serverToken(flow.location), status) },
    isOwnError: true,
  };
}

export function redirected(flow: Flow, status: number, target: Bytes): Outcome {
  const { port } = flow.arrival.connection.listener;
  const origin = filledIn(flow, `$scheme://$host${port === 80 || port === 443 ? '' : `:${port}`}`);
  const response = page(serverToken(flow.location), status);
  return answered(flow, {
    ...response,
    headers: [...response.headers, ['Location', target.startsWith('/') ? origin + target : target]],
  });
}

/** Fails the requests, and says why in the error log. */
export function complain(flow: Flow, status: number, problem: Bytes, upstream?: { url: Bytes; ms: number }): Outcome {
  const { worker, server, location, arrival } = flow;
  const table = errorLines(flow, worker.process.pid, problem, server.names[0] ?? '', upstream?.url);
  writeLines(worker, location.errorLog, table, flow.count, arrival.request.windowMs);
  return failed(flow, status, upstream?.ms);
}
