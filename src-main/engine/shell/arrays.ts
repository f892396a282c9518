import type { Bytes } from '../text/bytes.ts';

const HASH_BUCKETS = 1024;

/** bash lists an associative array in the order of its hash table, which uses FNV-1. */
function bucketOf(key: Bytes): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < key.length; index++) hash = Math.imul(hash, 0x01000193) ^ key.charCodeAt(index);
  return hash & (HASH_BUCKETS - 1);
}

/** An indexed array, whose keys are decimal numbers, or an associative one. */
export class ShellArray {
  readonly associative: boolean;
  #entries = new Map<Bytes, Bytes>();
  #keys: Bytes[] | undefined;
  #nextIndex: number | undefined = 0;

  constructor(associative: boolean, values: readonly Bytes[] = []) {
    this.associative = associative;
    for (const value of values) this.set(String(this.nextIndex), value);
  }

  get size(): number {
    return this.#entries.size;
  }

  /** One more than the highest index. */
  get nextIndex(): number {
    this.#nextIndex ??= Number(this.keys().at(-1) ?? -1) + 1;
    return this.#nextIndex;
  }

  get(key: Bytes): Bytes | undefined {
    return this.#entries.get(key);
  }

  set(key: Bytes, value: Bytes): void {
    if (!this.associative) this.#nextIndex = Math.max(this.nextIndex, Number(key) + 1);
    if (!this.#entries.has(key)) this.#keys = undefined;
    this.#entries.set(key, value);
  }

  delete(key: Bytes): void {
    if (!this.#entries.delete(key)) return;
    this.#keys = undefined;
    if (this.associative || Number(key) + 1 !== this.#nextIndex) return;
    this.#nextIndex = this.#entries.has(String(Number(key) - 1)) ? Number(key) : undefined;
  }

  keys(): readonly Bytes[] {
    const rankOf = this.associative ? bucketOf : Number;
    this.#keys ??= [...this.#entries.keys()]
      .map((key, age) => ({ key, age, rank: rankOf(key) }))
      .sort((a, b) => a.rank - b.rank || b.age - a.age)
      .map(({ key }) => key);
    return this.#keys;
  }

  values(): Bytes[] {
    return this.keys().map((key) => this.#entries.get(key) ?? '');
  }

  copy(): ShellArray {
    const copy = new ShellArray(this.associative);
    copy.#entries = new Map(this.#entries);
    copy.#nextIndex = this.#nextIndex;
    return copy;
  }
}
