import { type Bytes, linesOf, wordsOf } from '../../../text/bytes.ts';
import { memoized } from '../../../text/memoized.ts';
import { SECOND } from '../../../text/time.ts';
import { attempt } from '../../../world/errno.ts';
import { parseOnce } from '../../../world/files/disk.ts';
import { filesOf } from '../../service.ts';
import { jsonIn, jsonResponse } from '../../traffic/http.ts';
import type { Flow } from '../flow.ts';
import { logEvent, logEvery } from '../log.ts';
import { defineRole, type Member, type Problem, unavailable } from '../role.ts';
import { hasSessionTable, sessionDamage, writeSessionTable } from '../session-table.ts';
import { ADDRESS, type Address } from '../settings.ts';

export const BACKENDS_FILE = '/data/loadbalancer/backends';
export const DEFAULT_BACKENDS_FILE = '/etc/shop/backends.default';
const NO_BACKENDS = unavailable(`no backends are in service (${BACKENDS_FILE})`);

/** Lines of `/path NAME:PORT`. */
function parseBackends(text: Bytes): ReadonlyMap<Bytes, Address> {
  const lines = linesOf(text).map((line) => wordsOf(line.split('#', 1)[0] ?? ''));
  return new Map(
    lines.flatMap(([path = '', place = '']) => {
      const address = ADDRESS.read(place);
      return address ? [[path, address]] : [];
    }),
  );
}

function backendsOf(self: Member): ReadonlyMap<Bytes, Address> {
  const inode = filesOf(self).peek(BACKENDS_FILE);
  return inode ? parseOnce(inode, parseBackends) : new Map();
}

function lostSessions(self: Member): Problem | undefined {
  const damage = sessionDamage(filesOf(self));
  return damage ? unavailable(`cannot match sessions, so every request logs in again: ${damage}`) : undefined;
}

function rebuildSessions(self: Member): void {
  writeSessionTable(filesOf(self));
  logEvent(self, 'info', 'built a new session table');
}

const prefixOf = memoized((path) => `/${path.split(/[/?]/)[1]}`);
const serviceAt = memoized((name) => name.split('.', 1)[0] ?? '');

function forward(self: Member, flow: Flow): unknown {
  const { method, path } = flow.request;
  const backends = backendsOf(self);
  const backend = backends.get(prefixOf(path));
  if (!backend)
    return flow.fail(backends.size === 0 ? NO_BACKENDS : { status: 404, message: 'no backend serves this path' });
  flow.call('gateway', 'GET /admit');
  if (sessionDamage(filesOf(self))) flow.call('auth', 'POST /login');
  const found = flow.call('dns', `GET /resolve?name=${backend.name}`);
  const address = found && { name: String(jsonIn(found).address), port: backend.port };
  return flow.call(serviceAt(backend.name), `${method} ${path}`, flow.alive, address);
}

/** Where customers come in. It asks the gateway for leave, looks the backend up in dns, and passes the request on. */
export const loadbalancer = defineRole({
  name: 'loadbalancer',
  calls: ['dns', 'gateway', 'auth'],
  settings: {},
  start: () => null,
  routes: { '*': { cpuMs: 1, handle: forward } },
  controls: {
    '/lb/restore_backends'(self) {
      const files = filesOf(self);
      files.write(BACKENDS_FILE, files.content(DEFAULT_BACKENDS_FILE));
      rebuildSessions(self);
      return jsonResponse(200, { backends: backendsOf(self).size, sessions: 'rebuilt' });
    },
  },
  tick(self) {
    if (!hasSessionTable(filesOf(self))) attempt(() => rebuildSessions(self));
    const problem = lostSessions(self);
    if (problem) logEvery(self, 10 * SECOND, 'warn', problem.message);
  },
  problem: (self) => (backendsOf(self).size === 0 ? NO_BACKENDS : lostSessions(self)),
});
