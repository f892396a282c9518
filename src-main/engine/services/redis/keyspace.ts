import { LimitError } from '../../errors.ts';
import { REDIS_STORED_BYTES } from '../../limits.ts';
import type { Bytes } from '../../text/bytes.ts';
import { humanSize } from '../../text/sizes.ts';
import { bytesEach, countOf, KEY_OVERHEAD, keyAt, msLeftAt, positionOf, type Stock, valueFor } from './families.ts';

const ITEM_OVERHEAD = 8;
/** A cursor is a position times this, plus 0 for the real keys or the number of a family. */
const CURSOR_PARTS = 64;

export const VALUE_TYPES = ['string', 'list', 'hash', 'set'] as const;

export interface Value {
  type: (typeof VALUE_TYPES)[number];
  /** One for a string; fields and values in turn for a hash. */
  items: readonly Bytes[];
  expiresAt: number | null;
}

type Entry = Readonly<Value & { serial: number; bytes: number }>;

export interface Data {
  /** The keys that were set by hand, for each database. */
  databases: Map<number, Map<Bytes, Entry>>;
  realBytes: number;
  nextSerial: number;
  /** No real key expires before this. */
  nextExpiry: number;
  /** The applications' keys, by prefix. They live in database 0. */
  stocks: Map<Bytes, Stock>;
}

export const emptyData = (): Data => ({
  databases: new Map(),
  realBytes: 0,
  nextSerial: 0,
  nextExpiry: Number.POSITIVE_INFINITY,
  stocks: new Map(),
});

export const bytesOf = (key: Bytes, { items }: Value): number =>
  items.reduce((sum, item) => sum + ITEM_OVERHEAD + item.length, KEY_OVERHEAD + key.length);

export function dataBytes({ realBytes, stocks }: Data): number {
  let bytes = realBytes;
  for (const stock of stocks.values()) bytes += countOf(stock) * bytesEach(stock);
  return bytes;
}

/** One database, in which real and counted keys look alike. A counted key that is written becomes real. */
export class Keyspace {
  readonly #data: Data;
  readonly #number: number;
  readonly #now: number;
  readonly real: Map<Bytes, Entry>;
  readonly stocks: Stock[];

  constructor(data: Data, number: number, now: number) {
    this.#data = data;
    this.#number = number;
    this.#now = now;
    this.real = data.databases.get(number) ?? new Map();
    this.stocks = number === 0 ? [...data.stocks.values()] : [];
  }

  get size(): number {
    return this.stocks.reduce((sum, stock) => sum + countOf(stock), this.real.size);
  }

  get(key: Bytes): Value | undefined {
    const counted = this.#counted(key);
    if (!counted) return this.real.get(key);
    const { stock, position } = counted;
    const expiresAt = stock.ttlSeconds > 0 ? this.#now + msLeftAt(stock, position) : null;
    return { type: 'string', items: [valueFor(stock, key)], expiresAt };
  }

  /** As in Redis, an empty collection or a time in the past removes the key. */
  set(key: Bytes, value: Value): void {
    const { type, items, expiresAt } = value;
    if (items.length === 0 || (expiresAt !== null && expiresAt <= this.#now)) {
      this.delete(key);
      return;
    }
    const data = this.#data;
    const old = this.real.get(key);
    const bytes = bytesOf(key, value);
    const realBytes = data.realBytes + bytes - (old?.bytes ?? 0);
    if (realBytes > REDIS_STORED_BYTES) {
      throw new LimitError(
        `Redis holds at most ${humanSize(REDIS_STORED_BYTES)} of keys set by hand (the Redis limit)`,
      );
    }
    if (!old) this.delete(key);
    this.real.set(key, Object.freeze({ type, items, expiresAt, bytes, serial: old?.serial ?? data.nextSerial++ }));
    data.databases.set(this.#number, this.real);
    data.realBytes = realBytes;
    data.nextExpiry = Math.min(data.nextExpiry, expiresAt ?? data.nextExpiry);
  }

  delete(key: Bytes): boolean {
    const counted = this.#counted(key);
    counted?.stock.holes.add(counted.position);
    return this.deleteReal(key) || counted !== undefined;
  }

  deleteReal(key: Bytes): boolean {
    this.#data.realBytes -= this.real.get(key)?.bytes ?? 0;
    return this.real.delete(key);
  }

  clear(): void {
    for (const key of this.real.keys()) this.deleteReal(key);
    if (this.#number === 0) this.#data.stocks.clear();
  }

  /** The keys from a cursor on, each with the cursor that would start at it. Deleting keys moves no other. */
  *from(cursor: number): Generator<[key: Bytes, cursor: number]> {
    const startPart = cursor % CURSOR_PARTS;
    const start = Math.floor(cursor / CURSOR_PARTS);
    for (const [key, { serial }] of startPart === 0 ? this.real : []) {
      if (serial >= start) yield [key, serial * CURSOR_PARTS];
    }
    for (const [index, stock] of this.stocks.entries()) {
      const part = index + 1;
      if (part < startPart) continue;
      for (let at = Math.max(stock.first, part === startPart ? start : 0); at < stock.end; at++) {
        if (!stock.holes.has(at)) yield [keyAt(stock, at), at * CURSOR_PARTS + part];
      }
    }
  }

  #counted(key: Bytes): { stock: Stock; position: number } | undefined {
    for (const stock of this.stocks) {
      const position = positionOf(stock, key);
      if (position !== undefined) return { stock, position };
    }
    return undefined;
  }
}

/** The databases that may hold keys, in order. */
export const keyspacesOf = (data: Data, now: number): [number, Keyspace][] =>
  [...new Set([0, ...data.databases.keys()])].sort((a, b) => a - b).map((at) => [at, new Keyspace(data, at, now)]);
