import { type Bytes, lowerCase } from '../../../../text/bytes.ts';
import { SECOND } from '../../../../text/time.ts';
import {
  bigIntegerIn,
  fail,
  find,
  type Handlers,
  integerIn,
  MANY,
  OK,
  pairsOf,
  type Reply,
  type Request,
  read,
  SYNTAX_ERROR,
  write,
  wrongArity,
} from './request.ts';

const EXPIRY_UNITS = new Map(Object.entries({ ex: SECOND, px: 1, exat: SECOND, pxat: 1 }));

function expiryOf({ server }: Request, unit: string, text: Bytes, command: string): number {
  const ms = integerIn(text) * (EXPIRY_UNITS.get(unit) ?? 1);
  if (ms <= 0 || !Number.isSafeInteger(ms)) fail(`ERR invalid expire time in '${command}' command`);
  return unit.endsWith('at') ? ms : server.world.now + ms;
}

function put(request: Request, key: Bytes, text: Bytes, expiresAt: number | null = null): Reply {
  write(request, key, { type: 'string', items: [text], expiresAt });
  return OK;
}

function set(request: Request, [key = '', text = '', ...rest]: Bytes[]): Reply {
  const flags = new Set<string>();
  let expiresAt: number | null = null;
  for (let index = 0; index < rest.length; index++) {
    const word = lowerCase(rest[index] ?? '');
    const isExpiry = EXPIRY_UNITS.has(word) && expiresAt === null && index + 1 < rest.length;
    if (isExpiry) expiresAt = expiryOf(request, word, rest[++index] ?? '', 'set');
    else if (['nx', 'xx', 'get', 'keepttl'].includes(word)) flags.add(word);
    else fail(SYNTAX_ERROR);
  }
  if ((flags.has('nx') && flags.has('xx')) || (flags.has('keepttl') && expiresAt !== null)) fail(SYNTAX_ERROR);
  const old = find(request, key, flags.has('get') ? 'string' : undefined);
  const isSkipped = flags.has(old ? 'nx' : 'xx');
  if (!isSkipped) put(request, key, text, flags.has('keepttl') ? old?.expiresAt : expiresAt);
  if (flags.has('get')) return old?.items[0] ?? null;
  return isSkipped ? null : OK;
}

function add(request: Request, key: Bytes, amount: bigint): Reply {
  const old = find(request, key, 'string');
  const sum = bigIntegerIn(old?.items[0] ?? '0') + amount;
  if (BigInt.asIntN(64, sum) !== sum) fail('ERR increment or decrement would overflow');
  put(request, key, String(sum), old?.expiresAt);
  return sum;
}

export const STRING_HANDLERS: Handlers = {
  get: { takes: [1, 1], run: (request, [key = '']) => read(request, key, 'string')?.items[0] ?? null },
  mget: {
    takes: [1, MANY],
    run: (request, keys) =>
      keys.map((key) => read(request, key)).map((value) => (value?.type === 'string' ? (value.items[0] ?? '') : null)),
  },
  strlen: { takes: [1, 1], run: (request, [key = '']) => read(request, key, 'string')?.items[0]?.length ?? 0 },
  set: { takes: [2, MANY], writes: 'adds', run: set },
  setnx: { takes: [2, 2], writes: 'adds', run: (request, args) => (set(request, [...args, 'nx']) ? 1 : 0) },
  setex: {
    takes: [3, 3],
    writes: 'adds',
    run: (request, [key = '', seconds = '', text = '']) =>
      put(request, key, text, expiryOf(request, 'ex', seconds, 'setex')),
  },
  mset: {
    takes: [2, MANY],
    writes: 'adds',
    run(request, args) {
      if (args.length % 2 === 1) fail(wrongArity('mset'));
      for (const [key, text] of pairsOf(args)) put(request, key, text);
      return OK;
    },
  },
  incr: { takes: [1, 1], writes: 'adds', run: (request, [key = '']) => add(request, key, 1n) },
  decr: { takes: [1, 1], writes: 'adds', run: (request, [key = '']) => add(request, key, -1n) },
  incrby: { takes: [2, 2], writes: 'adds', run: (request, [key = '', by = '']) => add(request, key, bigIntegerIn(by)) },
  decrby: {
    takes: [2, 2],
    writes: 'adds',
    run: (request, [key = '', by = '']) => add(request, key, -bigIntegerIn(by)),
  },
};
