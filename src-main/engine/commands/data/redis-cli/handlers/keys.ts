import { NotSimulated } from '../../../../errors.ts';
import { type Keyspace, keyspacesOf } from '../../../../services/redis/keyspace.ts';
import { save } from '../../../../services/redis/saving.ts';
import { type Bytes, lowerCase } from '../../../../text/bytes.ts';
import { SECOND } from '../../../../text/time.ts';
import { hash } from '../../../../world/chance.ts';
import {
  fail,
  find,
  type Handler,
  type Handlers,
  integerIn,
  MANY,
  matcherFor,
  noteChange,
  OK,
  pairsOf,
  type Reply,
  type Request,
  read,
  SYNTAX_ERROR,
  visit,
  write,
} from './request.ts';

function scan(request: Request, [cursor = '', ...rest]: Bytes[]): Reply {
  if (!/^\d{1,15}$/.test(cursor)) fail('ERR invalid cursor');
  const options = new Map(pairsOf(rest).map(([name, value]) => [lowerCase(name), value]));
  const isKnown = [...options.keys()].every((name) => ['match', 'count', 'type'].includes(name));
  let left = integerIn(options.get('count') ?? '10');
  if (rest.length % 2 === 1 || !isKnown || left < 1) fail(SYNTAX_ERROR);
  const { keys, proc } = request;
  const matches = matcherFor(request, options.get('match') ?? '*');
  const type = options.get('type');
  const found: Bytes[] = [];
  proc.spend(keys.real.size / 8 + keys.stocks.reduce((sum, { holes }) => sum + holes.size / 64, 0));
  for (const [key, next] of keys.from(Number(cursor))) {
    if (left-- === 0) return [String(next), found];
    visit(request, 1);
    if (matches(key) && (type === undefined || lowerCase(type) === (keys.real.get(key)?.type ?? 'string')))
      found.push(key);
  }
  return ['0', found];
}

function matching(request: Request, pattern: Bytes): Bytes[] {
  visit(request, request.keys.size);
  const matches = matcherFor(request, pattern);
  return Array.from(request.keys.from(0), ([key]) => key).filter((key) => matches(key));
}

const remove: Handler = {
  takes: [1, MANY],
  writes: 'removes',
  run(request, keys) {
    const { length } = keys.filter((key) => request.keys.delete(key));
    if (length > 0) noteChange(request, 'deleted', 'keys in Redis', length);
    return length;
  },
};

const timeLeft = (unit: number): Handler => ({
  takes: [1, 1],
  run(request, [key = '']) {
    const value = read(request, key);
    if (!value) return -2;
    return value.expiresAt === null ? -1 : Math.round((value.expiresAt - request.server.world.now) / unit);
  },
});

const expire = (unit: number, name: string): Handler => ({
  takes: [2, MANY],
  writes: 'removes',
  run(request, [key = '', amount, condition]) {
    if (/^(nx|xx|gt|lt)$/i.test(condition ?? '')) throw new NotSimulated('a condition on an expiry');
    if (condition !== undefined) fail(`ERR Unsupported option ${condition}`);
    const expiresAt = request.server.world.now + integerIn(amount) * unit;
    if (!Number.isSafeInteger(expiresAt)) fail(`ERR invalid expire time in '${name}' command`);
    const value = find(request, key);
    if (value) write(request, key, { ...value, expiresAt });
    return value ? 1 : 0;
  },
});

function flush(request: Request, [mode = 'sync', extra]: Bytes[], keyspaces: Keyspace[], subject: string): Reply {
  if (!/^a?sync$/i.test(mode) || extra !== undefined) fail(SYNTAX_ERROR);
  const count = keyspaces.reduce((sum, { size }) => sum + size, 0);
  if (lowerCase(mode) === 'sync') request.visited += count;
  for (const keyspace of keyspaces) keyspace.clear();
  noteChange(request, 'flushed', subject, count);
  return OK;
}

export const KEY_HANDLERS: Handlers = {
  dbsize: { takes: [0, 0], run: ({ keys }) => keys.size },
  keys: { takes: [1, 1], run: (request, [pattern = '']) => matching(request, pattern) },
  scan: { takes: [1, MANY], run: scan },
  randomkey: {
    takes: [0, 0],
    run(request) {
      const { world, daemon } = request.server;
      const all = matching({ ...request }, '*');
      return all[hash(world.seed, 'random key', daemon.state.stats.commands) % all.length] ?? null;
    },
  },
  exists: { takes: [1, MANY], run: (request, keys) => keys.filter((key) => read(request, key)).length },
  type: { takes: [1, 1], run: (request, [key = '']) => ({ status: read(request, key)?.type ?? 'none' }) },
  del: remove,
  unlink: remove,
  ttl: timeLeft(SECOND),
  pttl: timeLeft(1),
  expire: expire(SECOND, 'expire'),
  pexpire: expire(1, 'pexpire'),
  persist: {
    takes: [1, 1],
    writes: 'removes',
    run(request, [key = '']) {
      const value = find(request, key);
      if (!value || value.expiresAt === null) return 0;
      write(request, key, { ...value, expiresAt: null });
      return 1;
    },
  },
  flushdb: {
    takes: [0, MANY],
    writes: 'removes',
    run: (request, args) => flush(request, args, [request.keys], `database ${request.client.database} of Redis`),
  },
  flushall: {
    takes: [0, MANY],
    writes: 'removes',
    run(request, args) {
      const { world, daemon } = request.server;
      const all = keyspacesOf(daemon.state.data, world.now).map(([, keyspace]) => keyspace);
      const reply = flush(request, args, all, 'all of Redis');
      // As in Redis, this also replaces the snapshot, so a restart brings nothing back.
      if (daemon.config.save !== '') save(request.server);
      return reply;
    },
  },
};
