import { type Bytes, lowerCase } from '../../text/bytes.ts';
import { attempt, SystemError } from '../../world/errno.ts';
import { absolutePath } from '../../world/files/paths.ts';
import { ANY_ADDRESS } from '../../world/network/addresses.ts';
import { type Arrival, type Failure, pathOnly, type Reply, type Response, reasonPhrase, type Send } from '../http.ts';
import { writeLines } from '../logs.ts';
import { filesOf, type Placed, readSettings } from '../service.ts';
import { type Action, describeErrno, type Location, type NginxConfig, type Server } from './config.ts';
import { accessLines, errorLines } from './log-lines.ts';

const VERSION = 'nginx/1.22.1';
/** A site that proxies to itself runs out of connections. */
const PROXY_HOPS = 8;
const OWN_MS = 0.2;
const CLOSE_WITHOUT_ANSWER = 444;

const CONNECTING = 'while connecting to upstream';
const READING = 'while reading response header from upstream';

const UPSTREAM_FAILURES: Partial<Record<Failure, [status: number, problem: string]>> = {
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

/** One flow of requests in the hands of a worker. */
interface Handling {
  worker: Placed;
  arrival: Arrival;
  server: Server;
  location: Location;
}

function errorPage(status: number): Response {
  const title = `${status} ${reasonPhrase(status)}`;
  const lines = [
    '<html>',
    `<head><title>${title}</title></head>`,
    '<body>',
    `<center><h1>${title}</h1></center>`,
    `<hr><center>${VERSION}</center>`,
    '</body>',
    '</html>',
    '',
  ];
  return { status, headers: [['Content-Type', 'text/html']], body: lines.join('\r\n') };
}

function logError(
  { worker, arrival, server, location }: Handling,
  count: number,
  problem: Bytes,
  upstream?: Bytes,
): void {
  const table = errorLines(arrival, worker.process.pid, problem, server.names[0] ?? '', upstream);
  writeLines(worker, location.errorLog, table, count, arrival.request.windowMs);
}

/** Requests that one peer fails are tried on the next, as nginx does by default. */
function proxy(
  handling: Handling,
  { peers, tls, replacement }: Extract<Action, { kind: 'proxy' }>,
  send: Send,
): Reply[] {
  const { worker, arrival, location } = handling;
  const { request } = arrival;
  if (request.hops >= PROXY_HOPS) return [{ count: request.count, ms: OWN_MS, response: errorPage(500) }];
  const path = replacement === null ? request.path : replacement + request.path.slice(location.path.length);
  const answered: Reply[] = [];
  let failed: Reply[] = [];
  let count = request.count;
  for (const { address, port } of peers) {
    const target = { name: address, port, tls, timeoutMs: location.timeoutMs };
    const replies = send(worker.world, worker.host, target, { ...request, path, count, hops: request.hops + 1 });
    answered.push(...replies.filter((reply) => 'response' in reply));
    failed = replies.flatMap((reply) => {
      if ('response' in reply) return [];
      const [status, problem] = UPSTREAM_FAILURES[reply.failure] ?? NO_ROUTE;
      logError(handling, reply.count, problem, `http${tls ? 's' : ''}://${address}:${port}${path}`);
      return { count: reply.count, ms: reply.ms, response: errorPage(status) };
    });
    count = failed.reduce((sum, reply) => sum + reply.count, 0);
    if (count === 0 || request.hops > 0) break;
  }
  return [...answered, ...failed];
}

function serveFile(handling: Handling): Response {
  const { worker, arrival, location } = handling;
  const { request } = arrival;
  if (request.method !== 'GET' && request.method !== 'HEAD') return errorPage(405);
  const asked = location.root + absolutePath('/', pathOnly(request)).replace(/\/$/, '');
  const isDirectory = filesOf(worker).peek(asked)?.kind === 'directory';
  const path = isDirectory ? `${asked}/${location.index[0]}` : asked;
  const body = attempt(() => readSettings(worker, path));
  if (!(body instanceof SystemError))
    return {
      status: 200,
      headers: [['Content-Type', path.endsWith('.html') ? 'text/html' : 'application/octet-stream']],
      body,
    };
  logError(handling, request.count, `open() "${path}" failed ${describeErrno(body)}`);
  return errorPage(body.code === 'EACCES' || isDirectory ? 403 : 404);
}

function returned({ request }: Arrival, { status, text }: Extract<Action, { kind: 'return' }>): Response {
  const filled = text
    .replaceAll('$host', () => request.headers.get('host') ?? '')
    .replaceAll('$request_uri', () => request.path);
  const page = errorPage(status);
  if (status >= 301 && status <= 308) return { ...page, headers: [...page.headers, ['Location', filled]] };
  return text === '' && status >= 400
    ? page
    : { status, headers: [['Content-Type', 'application/octet-stream']], body: filled };
}

function handle(handling: Handling, send: Send, statusPage: () => Bytes): Reply[] {
  const { arrival, location } = handling;
  const { action } = location;
  const { count } = arrival.request;
  if (action.kind === 'proxy') return proxy(handling, action, send);
  if (action.kind === 'files') return [{ count, ms: OWN_MS, response: serveFile(handling) }];
  if (action.kind === 'status')
    return [
      { count, ms: OWN_MS, response: { status: 200, headers: [['Content-Type', 'text/plain']], body: statusPage() } },
    ];
  return [
    action.status === CLOSE_WITHOUT_ANSWER
      ? { count, ms: 0, failure: 'closed' }
      : { count, ms: OWN_MS, response: returned(arrival, action) },
  ];
}

export function serve(
  worker: Placed,
  config: NginxConfig,
  arrival: Arrival,
  send: Send,
  statusPage: () => Bytes,
): Reply[] {
  const { request, connection } = arrival;
  const { count } = request;
  const listenOf = (server: Server): Server['listens'][number] | undefined =>
    server.listens.find(
      ({ address, port }) =>
        port === connection.listener.port && (address === ANY_ADDRESS || address === connection.address),
    );
  const candidates = config.servers.filter(listenOf);
  const name = lowerCase(request.headers.get('host') ?? '').split(':')[0] ?? '';
  const server =
    candidates.find((each) => each.names.includes(name)) ??
    candidates.find((each) => listenOf(each)?.isDefault) ??
    candidates[0];
  const path = pathOnly(request);
  const location = server?.locations.find((each) => (each.exact ? path === each.path : path.startsWith(each.path)));
  if (!server || !location) return [{ count, ms: 0, failure: 'closed' }];
  const wantsTls = candidates.some((each) => listenOf(each)?.tls);
  if (arrival.tls && !wantsTls) return [{ count, ms: 0, failure: 'not-tls' }];
  if (arrival.certifiedName && arrival.certifiedName !== worker.world.fleet.traffic.site)
    return [{ count, ms: 0, failure: 'wrong-certificate' }];
  const replies =
    wantsTls === arrival.tls
      ? handle({ worker, arrival, server, location }, send, statusPage)
      : [{ count, ms: OWN_MS, response: errorPage(400) }];
  return replies.map((reply) => {
    if (!('response' in reply)) return reply;
    const { status, headers, body } = reply.response;
    if (location.accessLog)
      writeLines(worker, location.accessLog, accessLines(arrival, status, body.length), reply.count, request.windowMs);
    const added = status < 400 ? location.addedHeaders : [];
    return {
      ...reply,
      response: {
        ...reply.response,
        headers: [['Server', VERSION], ...headers.filter(([key]) => key !== 'Server'), ...added],
      },
    };
  });
}
