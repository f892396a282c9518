import type { Bytes } from '../../text/bytes.ts';
import { memoized, memoizedByParts } from '../../text/memoized.ts';
import { Accounts } from '../../world/accounts.ts';
import { attempt, SystemError } from '../../world/errno.ts';
import { Files } from '../../world/files/files.ts';
import { WRITE } from '../../world/files/lookup.ts';
import { flagValue } from '../service.ts';
import { jsonResponse, pathOnly, type Reply, type Request, type Response, type Send } from '../traffic/http.ts';
import { offer } from '../work-queue.ts';
import { Flow } from './flow.ts';
import { logEvent, logFailures, logRequests } from './log.ts';
import { REPORTS } from './reports.ts';
import { type Member, type Role, type Route, unavailable } from './role.ts';
import { settingsPath } from './settings.ts';

const QUEUE_FULL = unavailable('the request queue is full');
const CONTROL_MS = 2;

const queryIn = memoized((path): ReadonlyMap<Bytes, Bytes> => {
  const pairs = path.split('?')[1]?.split('&') ?? [];
  return new Map(pairs.map((pair) => [pair.split('=', 1)[0] ?? '', pair.slice(pair.indexOf('=') + 1)]));
});

export const queryOf = ({ path }: Pick<Request, 'path'>): ReadonlyMap<Bytes, Bytes> => queryIn(path);

function answer(self: Member, request: Request, count: number, ms: number, response: Response): Reply {
  const { responses } = self.runtime;
  responses.set(response.status, (responses.get(response.status) ?? 0) + count);
  logRequests(self, request, count, response.status, ms);
  return { count, ms, response };
}

const isResponse = (body: unknown): body is Response =>
  typeof body === 'object' && body !== null && 'fulfilled' in body;

function fulfilled(fields: unknown): Response {
  const { status, headers, body } = jsonResponse(200, fields);
  return { status, headers, body, fulfilled: true };
}

/** A worker is taken for as long as its request lasts, so a slow dependency uses up its callers too. */
function work(self: Member, route: Route<Member>, request: Request, send: Send): Reply[] {
  const { queue, failures } = self.runtime;
  const flow = new Flow(self, send, request, request.count);
  // One always gets in, to show what the others would have cost.
  const rejected = queue.rejectedShare > 0 ? flow.share(queue.rejectedShare, `${self.name} ${request.path}`) : 0;
  flow.fail(QUEUE_FULL, request.count > 1 ? Math.min(rejected, request.count - 1) : rejected);
  const admitted = flow.alive;
  flow.ms = route.cpuMs + self.config.inject_latency_ms;
  const body = admitted > 0 ? route.handle(self, flow) : undefined;
  const workMs = flow.failed.reduce((sum, { count, ms }) => sum + count * ms, flow.alive * flow.ms);
  offer(queue, request.count, admitted > 0 ? workMs / admitted : route.cpuMs);
  const replies = flow.failed.map(({ count, ms, status, message }) => {
    const waitMs = message === QUEUE_FULL.message ? 0 : queue.waitMs;
    failures.set(message, (failures.get(message) ?? 0) + count);
    logFailures(self, request, count, message);
    return answer(self, request, count, waitMs + ms, jsonResponse(status, { error: message }));
  });
  if (flow.alive === 0) return replies;
  replies.push(answer(self, request, flow.alive, queue.waitMs + flow.ms, isResponse(body) ? body : fulfilled(body)));
  return replies;
}

const settingsOf = ({ process, name }: Member): Bytes =>
  flagValue(process.daemon?.argv ?? [], '--config') ?? settingsPath(name);

/** The routes for operators are for whoever may change the service's settings. */
function mayOperate(self: Member, { account }: Request): boolean {
  const { world, host, process } = self;
  const accounts = new Accounts(world, host);
  const user = accounts.user(account ?? '');
  if (!user) return false;
  const files = new Files(world, host, { ...process, ...accounts.credentials(user) });
  const settings = files.peek(settingsOf(self));
  return settings ? files.can(settings, WRITE) : user.uid === 0;
}

function control(role: Role, self: Member, request: Request, path: Bytes): Response | undefined {
  const act = role.controls && Object.hasOwn(role.controls, path) ? role.controls[path] : undefined;
  if (!act) return undefined;
  if (request.method !== 'POST') return jsonResponse(405, { error: 'use POST' });
  if (!mayOperate(self, request))
    return jsonResponse(403, {
      error: `${request.account} may not call this: it takes the right to write ${settingsOf(self)}`,
    });
  const result = attempt(() => act(self, queryOf(request)));
  const response = result instanceof SystemError ? jsonResponse(500, { error: result.message }) : result;
  logEvent(self, 'info', `operator asked for POST ${request.path}: ${response.status}`);
  return response.status < 300 ? { ...response, obeyed: { verb: `called ${path} on`, subject: self.name } } : response;
}

function index(role: Role): Response {
  const routes = Object.keys(role.routes).filter((route) => route !== '*');
  const controls = Object.keys(role.controls ?? {}).map((path) => `POST ${path}`);
  return jsonResponse(404, {
    error: 'not found',
    routes: ['GET /healthz', 'GET /metrics', 'GET /logs', ...routes, ...controls],
  });
}

const routeName = memoizedByParts((method: string, path: Bytes) => `${method === 'HEAD' ? 'GET' : method} ${path}`);

export function serve(role: Role, self: Member, request: Request, send: Send): Reply[] {
  const path = pathOnly(request);
  const route = role.routes[routeName(request.method, path)];
  const own = route ? undefined : (REPORTS.get(path)?.(role, self) ?? control(role, self, request, path));
  const chosen = own ? undefined : (route ?? role.routes['*']);
  if (chosen) return work(self, chosen, request, send);
  return [answer(self, request, request.count, CONTROL_MS, own ?? index(role))];
}
