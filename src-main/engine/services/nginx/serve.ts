import { LimitError } from '../../errors.ts';
import type { Bytes } from '../../text/bytes.ts';
import { memoized } from '../../text/memoized.ts';
import { absolutePath } from '../../world/files/paths.ts';
import { writeLines } from '../logs.ts';
import type { Placed } from '../service.ts';
import { type Arrival, pathOnly, portion, type Reply, type Send } from '../traffic/http.ts';
import { clientsOf, sortByAccess } from './clients.ts';
import type { NginxConfig } from './config.ts';
import { answered, complain, type Flow, failed, filledIn, type Outcome, redirected, serverToken } from './flow.ts';
import { accessLines } from './log-lines.ts';
import { locationFor, serverFor } from './matching.ts';
import { proxy } from './proxy.ts';
import { firstPresent, serveFile } from './static-files.ts';

const CLOSE_WITHOUT_ANSWER = 444;
const MOST_REDIRECTS = 10;
const REDIRECT_STATUSES = [301, 302, 303, 307, 308];

function returned(flow: Flow, status: number, text: Bytes): Outcome {
  if (status === CLOSE_WITHOUT_ANSWER) return { flow, reply: { count: flow.count, ms: 0, failure: 'closed' } };
  if (REDIRECT_STATUSES.includes(status)) return redirected(flow, status, filledIn(flow, text));
  if (text === '' && status >= 400) return failed(flow, status);
  return answered(flow, { status, headers: [['Content-Type', flow.location.defaultType]], body: filledIn(flow, text) });
}

function produce(flow: Flow): Outcome[] {
  const { action, tryFiles } = flow.location;
  const fallback = tryFiles.at(-1);
  const uri = fallback === undefined ? flow.uri : firstPresent(flow);
  if (uri === undefined)
    return fallback?.startsWith('=')
      ? [returned(flow, Number(fallback.slice(1)), '')]
      : redirectWithin(flow, filledIn(flow, fallback ?? ''));
  if (action.kind === 'proxy') return proxy({ ...flow, uri }, action);
  if (action.kind !== 'status') return [serveFile({ ...flow, uri })];
  return [answered(flow, { status: 200, headers: [['Content-Type', 'text/plain']], body: flow.statusPage() })];
}

/** In nginx's order of phases: `return` comes before the access rules, and they before any content. */
function handle(flow: Flow): Outcome[] {
  const { worker, location, clients, count } = flow;
  const { action, mostBodyBytes } = location;
  const bodyBytes = flow.arrival.request.body.length;
  if (location.isInternal && flow.redirects === 0) return [failed(flow, 404)];
  if (flow.redirects === 0 && mostBodyBytes > 0 && bodyBytes > mostBodyBytes)
    return [complain(flow, 413, `client intended to send too large body: ${bodyBytes} bytes`)];
  if (action.kind === 'return') return [returned(flow, action.status, action.text)];
  if (location.access.length === 0) return produce(flow);
  const { allowed, denied } = sortByAccess(clients, location);
  const turnedAway = portion(
    worker.world,
    count,
    denied.addresses.length / clients.addresses.length,
    `denied ${flow.uri}`,
  );
  return [
    ...(turnedAway > 0
      ? [complain({ ...flow, clients: denied, count: turnedAway }, 403, 'access forbidden by rule')]
      : []),
    ...(turnedAway < count ? produce({ ...flow, clients: allowed, count: count - turnedAway }) : []),
  ];
}

/** Hands a flow to the location for its URI, or to a named one. */
function route(flow: Flow, target = flow.uri): Outcome[] {
  let location: Flow['location'] | undefined;
  try {
    location = locationFor(flow.server, target);
  } catch (error) {
    if (!(error instanceof LimitError)) throw error;
    return [complain(flow, 500, `pcre2_match() failed: -47 on "${target}"`)];
  }
  return location ? handle({ ...flow, location }) : [complain(flow, 500, `could not find named location "${target}"`)];
}

function redirectWithin(flow: Flow, target: Bytes): Outcome[] {
  if (flow.redirects >= MOST_REDIRECTS)
    return [complain(flow, 500, `rewrite or internal redirection cycle while internally redirecting to "${target}"`)];
  const next = { ...flow, redirects: flow.redirects + 1 };
  return target.startsWith('@') ? route(next, target) : route({ ...next, uri: target.split('?')[0] ?? '' });
}

/** An error in serving the page is sent as it is. */
function withErrorPage(outcome: Outcome): Outcome[] {
  const { flow, reply } = outcome;
  if (!outcome.isOwnError || !('response' in reply)) return [outcome];
  const { status } = reply.response;
  const page = flow.location.errorPages.find(({ statuses }) => statuses.includes(status));
  if (!page) return [outcome];
  const target = filledIn(flow, page.target);
  if (!/^[/@]/.test(target))
    return [redirected(flow, REDIRECT_STATUSES.find((each) => each === page.sentAs) ?? 302, target)];
  const sentAs = page.sentAs === 'error' ? status : page.sentAs;
  return redirectWithin({ ...flow, method: target.startsWith('@') ? flow.method : 'GET' }, target).map((shown) => {
    const later = { ...shown.reply, ms: reply.ms + shown.reply.ms };
    if (shown.isOwnError || sentAs === 'page' || !('response' in later)) return { ...shown, reply: later };
    const fulfilled = sentAs < 300 ? later.response.fulfilled : undefined;
    return { ...shown, reply: { ...later, response: { ...later.response, status: sentAs, fulfilled } } };
  });
}

/** Logs an outcome, and adds nginx's own headers. */
function sendOff({ flow, reply }: Outcome): Reply {
  const { worker, location, arrival } = flow;
  const { status, headers, body } =
    'response' in reply ? reply.response : { status: CLOSE_WITHOUT_ANSWER, headers: [], body: '' };
  const bytes = arrival.request.method === 'HEAD' ? 0 : body.length;
  if (location.accessLog)
    writeLines(worker, location.accessLog, accessLines(flow, status, bytes), reply.count, arrival.request.windowMs);
  if (!('response' in reply)) return reply;
  const added = location.addedHeaders
    .filter(({ always }) => always || status < 400)
    .map(({ name, value }) => [name, filledIn(flow, value)] as const);
  const own = ['Server', serverToken(location)] as const;
  return {
    ...reply,
    response: { ...reply.response, headers: [own, ...headers.filter(([key]) => key !== 'Server'), ...added] },
  };
}

/** The path with its escapes, dots and doubled slashes resolved. */
const normalised = memoized((path): Bytes => {
  const decoded = path.replace(/%([\da-f]{2})/gi, (_whole, hex: string) =>
    String.fromCharCode(Number.parseInt(hex, 16)),
  );
  const uri = absolutePath('/', decoded);
  return decoded.endsWith('/') && !uri.endsWith('/') ? `${uri}/` : uri;
});

export function serve(
  worker: Placed,
  config: NginxConfig,
  arrival: Arrival,
  send: Send,
  statusPage: () => Bytes,
): Reply[] {
  const { request } = arrival;
  const { count, method } = request;
  const { server, tls } = serverFor(config.servers, arrival.connection, request.headers.get('host') ?? '');
  const location = server?.locations.at(-1);
  if (!server || !location) return [{ count, ms: 0, failure: 'closed' }];
  if (arrival.tls && !tls) return [{ count, ms: 0, failure: 'not-tls' }];
  const uri = normalised(pathOnly(request));
  const flow = {
    worker,
    arrival,
    send,
    statusPage,
    server,
    location,
    clients: clientsOf(arrival, location),
    count,
    method,
    uri,
    redirects: 0,
  };
  const outcomes = tls === arrival.tls ? route(flow).flatMap(withErrorPage) : [failed(flow, 400)];
  return outcomes.map(sendOff);
}
