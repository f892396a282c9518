import type { Value } from '../../../../services/redis/keyspace.ts';
import type { Bytes } from '../../../../text/bytes.ts';
import {
  fail,
  find,
  type Handler,
  type Handlers,
  integerIn,
  MANY,
  OK,
  pairsOf,
  type Reply,
  type Request,
  read,
  write,
  wrongArity,
} from './request.ts';

type Items = readonly Bytes[];

/** A command that reads one collection. A missing key is an empty one. */
const reading = (type: Value['type'], more: number, answer: (items: Items, args: Bytes[]) => Reply): Handler => ({
  takes: [1 + more, 1 + more],
  run: (request, [key = '', ...args]) => answer(read(request, key, type)?.items ?? [], args),
});

/** A command that gives a collection new items, and a reply. */
const changing = (
  type: Value['type'],
  writes: Handler['writes'],
  takes: Handler['takes'],
  change: (items: Items, args: Bytes[]) => [Items, Reply],
): Handler => ({
  takes,
  writes,
  run(request: Request, [key = '', ...args]) {
    const old = find(request, key, type);
    const [items, reply] = change(old?.items ?? [], args);
    if (old || items.length > 0) write(request, key, { type, items, expiresAt: old?.expiresAt ?? null });
    return reply;
  },
});

const withLength = (items: Items): [Items, Reply] => [items, items.length];

function range(items: Items, [from, to]: Bytes[]): Items {
  const [start, stop] = [integerIn(from), integerIn(to)];
  return items.slice(start, stop === -1 ? undefined : stop + 1);
}

function pop(items: Items, count: Bytes | undefined, fromEnd: boolean): [Items, Reply] {
  const wanted = integerIn(count ?? '1');
  if (wanted < 0) fail('ERR value is out of range, must be positive');
  const kept = [...items];
  const taken = fromEnd ? kept.splice(Math.max(0, kept.length - wanted)).reverse() : kept.splice(0, wanted);
  return [kept, count === undefined || items.length === 0 ? (taken[0] ?? null) : taken];
}

const fieldsOf = (items: Items): Map<Bytes, Bytes> => new Map(pairsOf(items));

export const COLLECTION_HANDLERS: Handlers = {
  lpush: changing('list', 'adds', [2, MANY], (items, args) => withLength([...args.toReversed(), ...items])),
  rpush: changing('list', 'adds', [2, MANY], (items, args) => withLength([...items, ...args])),
  lpop: changing('list', 'removes', [1, 2], (items, [count]) => pop(items, count, false)),
  rpop: changing('list', 'removes', [1, 2], (items, [count]) => pop(items, count, true)),
  ltrim: changing('list', 'removes', [3, 3], (items, args) => [range(items, args), OK]),
  llen: reading('list', 0, (items) => items.length),
  lrange: reading('list', 2, range),
  lindex: reading('list', 1, (items, [index]) => items.at(integerIn(index)) ?? null),

  hset: changing('hash', 'adds', [3, MANY], (items, args) => {
    if (args.length % 2 === 1) fail(wrongArity('hset'));
    const fields = fieldsOf([...items, ...args]);
    return [[...fields].flat(), fields.size - items.length / 2];
  }),
  hdel: changing('hash', 'removes', [2, MANY], (items, args) => {
    const fields = fieldsOf(items);
    const removed = args.filter((field) => fields.delete(field));
    return [[...fields].flat(), removed.length];
  }),
  hget: reading('hash', 1, (items, [field = '']) => fieldsOf(items).get(field) ?? null),
  hexists: reading('hash', 1, (items, [field = '']) => Number(fieldsOf(items).has(field))),
  hgetall: reading('hash', 0, (items) => items),
  hkeys: reading('hash', 0, (items) => [...fieldsOf(items).keys()]),
  hvals: reading('hash', 0, (items) => [...fieldsOf(items).values()]),
  hlen: reading('hash', 0, (items) => items.length / 2),

  sadd: changing('set', 'adds', [2, MANY], (items, args) => {
    const members = new Set([...items, ...args]);
    return [[...members], members.size - items.length];
  }),
  srem: changing('set', 'removes', [2, MANY], (items, args) => {
    const members = new Set(items);
    const removed = args.filter((member) => members.delete(member));
    return [[...members], removed.length];
  }),
  smembers: reading('set', 0, (items) => items),
  sismember: reading('set', 1, (items, [member = '']) => Number(items.includes(member))),
  scard: reading('set', 0, (items) => items.length),
};
