import type { Proc } from '../../../../kernel/proc.ts';
import type { Keyspace, Value } from '../../../../services/redis/keyspace.ts';
import type { Client, Redis } from '../../../../services/redis/state.ts';
import type { Bytes } from '../../../../text/bytes.ts';
import { matchesGlob } from '../../../../text/glob.ts';

/** Nil, an integer, a string, an array, a status, an error, or text that is shown as it is. */
export type Reply =
  null | number | bigint | Bytes | readonly Reply[] | { status: Bytes } | { error: Bytes } | { text: Bytes };

export const OK: Reply = { status: 'OK' };

/** Ends a command with an error reply. */
export class ReplyError extends Error {}

export function fail(message: Bytes): never {
  throw new ReplyError(message);
}

export const SYNTAX_ERROR = 'ERR syntax error';
export const wrongArity = (name: string): string => `ERR wrong number of arguments for '${name}' command`;

export interface Request {
  proc: Proc;
  server: Redis;
  client: Client;
  keys: Keyspace;
  /** How many keys or items the command went through, which sets how long it took. */
  visited: number;
}

export interface Handler {
  /** The least and the most arguments. */
  takes: readonly [number, number];
  /** A write that `adds` is refused when memory is full. Both kinds are refused while snapshots fail. */
  writes?: 'adds' | 'removes';
  run(request: Request, args: Bytes[]): Reply;
}

/** By name in lower case. A subcommand is `config|get`. */
export type Handlers = Readonly<Record<string, Handler>>;

export const MANY = Number.POSITIVE_INFINITY;

export function visit(request: Request, count: number): void {
  request.visited += count;
  request.proc.spend(count);
}

export function bigIntegerIn(text: Bytes): bigint {
  const isValid = /^(0|-?[1-9]\d{0,18})$/.test(text) && BigInt.asIntN(64, BigInt(text)) === BigInt(text);
  return isValid ? BigInt(text) : fail('ERR value is not an integer or out of range');
}

export const integerIn = (text: Bytes = ''): number => Number(bigIntegerIn(text));

export function pairsOf(items: readonly Bytes[]): [Bytes, Bytes][] {
  return Array.from({ length: items.length >> 1 }, (_, index) => [items[2 * index] ?? '', items[2 * index + 1] ?? '']);
}

export function matcherFor({ proc }: Request, pattern: Bytes): (text: Bytes) => boolean {
  // Nearly every pattern is a prefix, and a fleet has many keys.
  if (/^[^*?[\\]*\*$/.test(pattern)) return (text) => text.startsWith(pattern.slice(0, -1));
  return (text) => matchesGlob(pattern, text, { spend: (work) => proc.spend(work) });
}

/** A key's value, which must be of this type. */
export function find(request: Request, key: Bytes, type?: Value['type']): Value | undefined {
  const value = request.keys.get(key);
  if (value && type && value.type !== type) fail('WRONGTYPE Operation against a key holding the wrong kind of value');
  request.proc.spend(value?.items.length ?? 0);
  return value;
}

/** `find` for a command that only reads, which counts as a hit or a miss. */
export function read(request: Request, key: Bytes, type?: Value['type']): Value | undefined {
  const value = find(request, key, type);
  request.server.daemon.state.stats[value ? 'hits' : 'misses']++;
  return value;
}

export function noteChange({ proc, server }: Request, verb: string, subject: Bytes, count = 1): void {
  server.daemon.state.unsavedChanges += count;
  proc.changed('data', verb, subject);
}

export function write(request: Request, key: Bytes, value: Value): void {
  request.keys.set(key, value);
  noteChange(request, 'wrote', `the Redis key ${key.slice(0, 80)}`);
}
