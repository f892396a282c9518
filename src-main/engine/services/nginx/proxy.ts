import { type Bytes, lowerCase } from '../../text/bytes.ts';
import { memoized, memoizedByParts } from '../../text/memoized.ts';
import { type Failure, pathOnly, portion, type Request } from '../traffic/http.ts';
import { complain, type Flow, filledIn, type Outcome } from './flow.ts';
import type { Location, Peer, Proxying } from './model.ts';

/** A site that proxies to itself runs out of connections. */
const PROXY_HOPS = 8;
const MOST_TRIES = 8;

const CONNECTING = 'while connecting to upstream';
const READING = 'while reading response header from upstream';

const FAILURES: Partial<Record<Failure, [status: number, problem: string]>> = {
  refused: [502, `connect() failed (111: Connection refused) ${CONNECTING}`],
  timeout: [504, `upstream timed out (110: Connection timed out) ${CONNECTING}`],
  'no-answer': [504, `upstream timed out (110: Connection timed out) ${READING}`],
  closed: [502, `upstream prematurely closed connection ${READING}`],
  'not-http': [502, `upstream sent no valid HTTP/1.0 header ${READING}`],
  'not-tls': [
    502,
    'SSL_do_handshake() failed (SSL: error:0A00010B:SSL routines::wrong version number) while SSL handshaking to upstream',
  ],
};
const NO_ROUTE: [number, string] = [502, `connect() failed (113: No route to host) ${CONNECTING}`];

const headerName = memoized(lowerCase);

const urlOf = memoizedByParts(
  (tls: boolean, host: Bytes, port: number | null, path: Bytes): Bytes =>
    `http${tls ? 's' : ''}://${host}${port === null ? '' : `:${port}`}${path}`,
);

function upstreamPath({ arrival: { request }, location, uri, redirects }: Flow, { replacement }: Proxying): Bytes {
  if (replacement === null && redirects === 0) return request.path;
  const query = request.path.slice(pathOnly(request).length);
  return (replacement === null ? uri : replacement + uri.slice(location.path.length)) + query;
}

function upstreamRequest(flow: Flow, action: Proxying): Request {
  const { request } = flow.arrival;
  const headers = new Map<string, Bytes>();
  for (const [name, value] of request.headers) headers.set(name, value);
  headers.set('host', action.authority);
  for (const [name, value] of flow.location.proxyHeaders) headers.set(headerName(name), filledIn(flow, value));
  return {
    ...request,
    method: flow.method,
    path: upstreamPath(flow, action),
    headers,
    count: flow.count,
    hops: request.hops + 1,
  };
}

/** It takes all three: a pool, HTTP/1.1, and no `Connection: close`, which nginx sends unless it is told not to. */
const keepsConnections = ({ hasPool }: Proxying, { proxyVersion, proxyHeaders }: Location): boolean =>
  hasPool &&
  proxyVersion === '1.1' &&
  proxyHeaders.some(([name, value]) => headerName(name) === 'connection' && lowerCase(value) !== 'close');

/** Requests that one peer fails go on to the next, except a POST that the peer may have acted on. */
function tryInTurn(flow: Flow, action: Proxying, [peer, ...others]: readonly Peer[], waitedMs: number): Outcome[] {
  const { worker, arrival, location } = flow;
  const request = upstreamRequest(flow, action);
  const urlOn = (host: Bytes, port: number | null = null): Bytes => urlOf(action.tls, host, port, request.path);
  if (!peer) return [complain(flow, 502, `no live upstreams ${CONNECTING}`, { url: urlOn(action.authority), ms: 0 })];
  const { address, port } = peer;
  const target = {
    name: address,
    port,
    tls: action.tls,
    timeoutMs: location.readMs,
    connectMs: location.connectMs,
    connections: keepsConnections(action, location) ? 'kept' : 'one each',
  } as const;
  // The answer to another question than the client's serves nobody.
  const isAsAsked = pathOnly(request) === pathOnly(arrival.request) && request.method === arrival.request.method;
  return flow.send(worker.world, worker.host, target, request).flatMap((reply) => {
    const part = { ...flow, count: reply.count };
    const ms = waitedMs + reply.ms;
    if ('response' in reply)
      return {
        flow: part,
        reply: { ...reply, ms, response: isAsAsked ? reply.response : { ...reply.response, fulfilled: undefined } },
      };
    const [status, problem] =
      reply.failure === 'no-port'
        ? [502, `connect() to ${address}:${port} failed (99: Cannot assign requested address) ${CONNECTING}`]
        : (FAILURES[reply.failure] ?? NO_ROUTE);
    const outcome = complain(part, status, problem, { url: urlOn(address, port), ms });
    const mayRetry =
      others.length > 0 && arrival.request.hops === 0 && (flow.method !== 'POST' || problem.endsWith(CONNECTING));
    return mayRetry ? tryInTurn(part, action, others, ms) : outcome;
  });
}

/** Shares the requests out by weight. */
export function proxy(flow: Flow, action: Proxying): Outcome[] {
  if (flow.arrival.request.hops >= PROXY_HOPS)
    return [complain(flow, 500, `worker_connections are not enough ${CONNECTING}`)];
  const primaries = action.peers.filter(({ weight }) => weight > 0);
  const backups = action.peers.filter(({ weight }) => weight === 0);
  if (primaries.length === 0) return tryInTurn(flow, action, backups.slice(0, MOST_TRIES), 0);
  let weightLeft = primaries.reduce((sum, { weight }) => sum + weight, 0);
  let countLeft = flow.count;
  return primaries.flatMap(({ weight }, index) => {
    const count = portion(flow.worker.world, countLeft, weight / weightLeft, `peer ${index}`);
    weightLeft -= weight;
    countLeft -= count;
    if (count === 0) return [];
    const order = [...primaries.slice(index), ...primaries.slice(0, index), ...backups];
    return tryInTurn({ ...flow, count }, action, order.slice(0, MOST_TRIES), 0);
  });
}
