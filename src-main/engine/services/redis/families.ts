import type { Bytes } from '../../text/bytes.ts';
import { SECOND } from '../../text/time.ts';
import { hash, hex32 } from '../../world/chance.ts';

/** What Redis spends on a key besides its name and value. */
export const KEY_OVERHEAD = 56;

/** A kind of key that an application stores, such as `cart:N`. Such keys are counted, not kept. */
export interface KeyFamily {
  prefix: Bytes;
  /** How many different keys the application asks for. The share of them that is present is the hit share. */
  population: number;
  valueBytes: number;
  /** Zero for keys that never expire. */
  ttlSeconds: number;
}

/** The keys of a family that are present: the positions from `first` up to `end`, oldest first, less the holes. */
export interface Stock extends KeyFamily {
  first: number;
  end: number;
  holes: Set<number>;
}

export const countOf = ({ first, end, holes }: Stock): number => end - first - holes.size;

export const warmthOf = (stock: Stock): number => countOf(stock) / stock.population;

export const bytesEach = ({ prefix, valueBytes }: KeyFamily): number => KEY_OVERHEAD + prefix.length + valueBytes;

export const keyAt = ({ prefix, population }: KeyFamily, position: number): Bytes =>
  `${prefix}${1 + (position % population)}`;

export function positionOf(stock: Stock, key: Bytes): number | undefined {
  const { prefix, population, first, end, holes } = stock;
  if (!key.startsWith(prefix)) return undefined;
  const position = first + ((Number(key.slice(prefix.length)) - 1 - (first % population) + population) % population);
  const isPresent = Number.isInteger(position) && position >= first && position < end && !holes.has(position);
  return isPresent && keyAt(stock, position) === key ? position : undefined;
}

export function valueFor({ prefix, valueBytes }: KeyFamily, key: Bytes): Bytes {
  const start = `{"id":${key.slice(prefix.length)},"data":"`;
  return `${start.padEnd(valueBytes - 2, hex32(hash(0, key)) + hex32(hash(1, key)) + hex32(hash(2, key)))}"}`;
}

/** The older a key, the less time it has left. */
export const msLeftAt = ({ ttlSeconds, first, end }: Stock, position: number): number =>
  Math.ceil((ttlSeconds * SECOND * (position - first + 1)) / (end - first));

/** Adds keys that are missing, and tells `added` the position of each. */
export function addKeys(stock: Stock, count: number, added?: (position: number) => void): void {
  const fresh = Math.min(count, stock.population - (stock.end - stock.first));
  for (let index = 0; added && index < fresh; index++) added(stock.end + index);
  stock.end += fresh;
  let left = count - fresh;
  for (const hole of stock.holes) {
    if (left-- <= 0) break;
    stock.holes.delete(hole);
    added?.(hole);
  }
}

/** Says how many went. */
export function dropOldest(stock: Stock, count: number): number {
  const dropped = Math.min(count, countOf(stock));
  let left = dropped;
  while (left > 0 && stock.holes.size > 0) if (!stock.holes.delete(stock.first++)) left--;
  stock.first += left;
  return dropped;
}
