import { chance } from '../../world/chance.ts';
import { thrashing } from '../../world/resources.ts';
import { useCache } from '../redis/clients.ts';
import {
  type Arrival,
  jsonResponse,
  pathOnly,
  portion,
  type Reply,
  type Request,
  type Response,
  type Send,
} from '../traffic/http.ts';
import { offer } from '../work-queue.ts';
import { mishandled } from './bugs.ts';
import { askDatabase } from './database.ts';
import { relayCheck } from './full-health.ts';
import { hostRefusal } from './host-use.ts';
import { LIVE_PATH, shakeHands } from './live.ts';
import { logRequests, noteLogHealth } from './log.ts';
import { recommendationsMs } from './recommendations.ts';
import { CACHED_KEYS, ROUTES, type Route } from './routes.ts';
import type { App } from './state.ts';
import { refusedTokens } from './tokens.ts';
import { inspect } from './waf.ts';

const INTERNAL_ERROR = jsonResponse(500, { error: 'internal server error' });
const OVERLOADED = jsonResponse(503, { error: 'server is overloaded' });
const BLOCKED = jsonResponse(403, { error: 'blocked by the web application firewall' });
const HEALTH_PATHS = ['/health', '/healthz'];

/** How a call to a dependency went. */
interface Call {
  ms: number;
  error?: string;
}

function askCache(self: App, use: 'lookup' | 'store', count: number): Call & { hitShare: number } {
  const { config } = self.daemon;
  const at = { host: config['cache.host'], port: config['cache.port'], password: config['cache.password'] };
  return useCache(self, at, use, count, CACHED_KEYS[use]);
}

/** Splits the requests by how their dependencies answered. */
function callDependencies(self: App, route: Route, count: number): (Call & { count: number })[] {
  const cached = route.cache && askCache(self, route.cache, count);
  if (!route.database) return [{ count, ms: cached?.ms ?? 0, error: cached?.error }];
  const cacheMs = cached?.ms ?? 0;
  const hits = portion(self.world, count, cached?.hitShare ?? 0, 'cache hits');
  if (hits === count) return [{ count, ms: cacheMs }];
  const { ms, error, failedShare = 1 } = askDatabase(self, { ...route.database, count: count - hits });
  const failed = error ? portion(self.world, count - hits, failedShare, 'database errors') : 0;
  return [
    { count: hits, ms: cacheMs },
    { count: count - hits - failed, ms: cacheMs + ms },
    { count: failed, ms: cacheMs + ms, error },
  ];
}

function answer(self: App, request: Request, count: number, ms: number, response: Response, error?: string): Reply {
  const { responses } = self.daemon.state;
  responses.set(response.status, (responses.get(response.status) ?? 0) + count);
  if (count > 0) noteLogHealth(self, logRequests(self, request, count, response.status, ms, error));
  return { count, ms, response };
}

function work(self: App, route: Route, request: Request, send: Send): Reply[] {
  const { world, host, daemon } = self;
  const { queue } = daemon.state;
  const firewall = inspect(self, request.path);
  const cpuMs =
    (route.cpuMs + firewall.ms) * thrashing(host) * (0.85 + 0.3 * chance(world.seed, request.path, world.now));
  const rejected = portion(world, request.count, queue.rejectedShare, `rejected ${request.path}`);
  const accepted = request.count - rejected;
  const extrasMs = recommendationsMs(self, request, accepted, send);
  offer(queue, rejected, cpuMs + extrasMs);
  daemon.state.leakedBytes += accepted * (world.builds.get(daemon.build)?.leakBytesPerRequest ?? 0);
  const replies = [answer(self, request, rejected, 1, OVERLOADED, 'accept queue is full')];
  if (accepted === 0) return replies;
  if (route.audited && daemon.state.logFailing)
    return [...replies, answer(self, request, accepted, cpuMs / 4, INTERNAL_ERROR, 'audit record not written')];
  const refusal = hostRefusal(self, request);
  if (refusal) return [...replies, answer(self, request, accepted, cpuMs / 4, INTERNAL_ERROR, refusal)];
  const blocked = portion(world, accepted, firewall.blockedShare, 'blocked');
  if (blocked > 0) replies.push(answer(self, request, blocked, queue.waitMs + cpuMs, BLOCKED));
  let sound = accepted - blocked;
  for (const { count, response = INTERNAL_ERROR, error } of mishandled(self, request, sound)) {
    replies.push(answer(self, request, count, queue.waitMs + cpuMs, response, error));
    sound -= count;
  }
  if (sound === 0) return replies;
  daemon.state.computedMs += sound * cpuMs;
  for (const { count, ms: dataMs, error } of callDependencies(self, route, sound)) {
    const ms = dataMs + extrasMs;
    offer(queue, count, cpuMs + ms);
    replies.push(
      answer(self, request, count, queue.waitMs + cpuMs + ms, error ? INTERNAL_ERROR : route.response, error),
    );
  }
  return replies;
}

/** What is audited is a customer's own, and needs their token. */
function workSignedIn(self: App, route: Route, request: Request, send: Send): Reply[] {
  const refused = refusedTokens(self, request);
  if (!refused) return work(self, route, request, send);
  return [
    answer(self, request, refused.count, 1, jsonResponse(401, { error: refused.error }), refused.error),
    ...work(self, route, { ...request, count: request.count - refused.count }, send),
  ];
}

function health(self: App, more: Readonly<Record<string, string>> = {}): Response {
  const { version, logFailing } = self.daemon.state;
  const checks = {
    database: askDatabase(self, { table: 'products', writes: false, count: 1 }).error ?? 'ok',
    cache: askCache(self, 'lookup', 1).error ?? 'ok',
    audit_log: logFailing ? 'write failed' : 'ok',
    ...more,
  };
  const isWell = Object.values(checks).every((check) => check === 'ok');
  return jsonResponse(isWell ? 200 : 503, { status: isWell ? 'ok' : 'unhealthy', version, checks });
}

function metrics({ world, process, daemon: { state, config } }: App): Response {
  const lines = [
    '# TYPE http_requests_total counter',
    ...[...state.responses]
      .filter(([, count]) => count > 0)
      .map(([status, count]) => `http_requests_total{code="${status}"} ${count}`),
    '# TYPE app_workers_busy gauge',
    `app_workers_busy ${Math.round(state.queue.utilisation * config['server.workers'])}`,
    '# TYPE app_queue_wait_seconds gauge',
    `app_queue_wait_seconds ${(state.queue.waitMs / 1000).toFixed(3)}`,
    '# TYPE process_heap_bytes gauge',
    `process_heap_bytes ${Math.round(process.memoryBytes)}`,
    ...(world.phones ? ['# TYPE app_live_connections gauge', `app_live_connections ${state.connectedPhones}`] : []),
    '# TYPE app_build_info gauge',
    `app_build_info{version="${state.version}"} 1`,
  ];
  return { status: 200, headers: [['Content-Type', 'text/plain; version=0.0.4']], body: `${lines.join('\n')}\n` };
}

function otherResponse(self: App, path: string): Response {
  if (HEALTH_PATHS.includes(path)) return health(self);
  if (path === '/metrics') return metrics(self);
  const exists = ROUTES.has(`GET ${path}`) || ROUTES.has(`POST ${path}`);
  return exists ? jsonResponse(405, { error: 'method not allowed' }) : jsonResponse(404, { error: 'not found' });
}

export function serve(self: App, { request, tls }: Arrival, send: Send): Reply[] {
  if (tls) return [{ count: request.count, ms: 0, failure: 'not-tls' }];
  const path = pathOnly(request);
  const route = ROUTES.get(`${request.method === 'HEAD' ? 'GET' : request.method} ${path}`);
  if (route) return (route.audited ? workSignedIn : work)(self, route, request, send);
  if (path === LIVE_PATH && self.world.phones)
    return shakeHands(self, request).map(({ count, ms, response, error }) =>
      answer(self, request, count, ms, response, error),
    );
  if (path === '/health/full') {
    const { ms, verdict } = relayCheck(self);
    return [answer(self, request, request.count, ms + 2, health(self, { mail_relay: verdict }))];
  }
  return [
    answer(
      self,
      request,
      request.count,
      self.daemon.state.queue.waitMs + 2 * thrashing(self.host),
      otherResponse(self, path),
    ),
  ];
}
