import { BYTES_PER_WORK } from '#engine/limits.ts';
import { fail } from './errors.ts';
import { compare, deeper, isContainer, type Json, type JsonObject, type Spend, sizeOf, typeOf } from './json.ts';

/** The characters of a string, which is its own list unless some of them take two UTF-16 units. */
export function charactersOf(spend: Spend, text: string): string | string[] {
  spend(text.length / 128);
  if (!/[\ud800-\udfff]/.test(text)) return text;
  spend(text.length / 2);
  return [...text];
}

/** Copying these takes less time than that, but the price also bounds the memory that copies can hold. */
const ITEMS_PER_WORK = 4;

/** Pays for a shallow copy. */
export function payForCopy(spend: Spend, value: Json): void {
  const perWork = Array.isArray(value) ? ITEMS_PER_WORK : BYTES_PER_WORK;
  spend(1 + sizeOf(value) / (value instanceof Map ? 1 : perWork));
}

function bounds(slice: JsonObject, length: number): [start: number, end: number] {
  const [from, to] = [slice.get('start') ?? 0, slice.get('end') ?? length];
  if (typeof from !== 'number' || typeof to !== 'number')
    fail('Start and end indices of an array slice must be numbers');
  const clamp = (index: number): number => Math.min(length, Math.max(0, index < 0 ? index + length : index)) || 0;
  const start = Math.floor(clamp(from));
  return [start, Math.max(start, Math.ceil(clamp(to)))];
}

function sliceOf(spend: Spend, value: string | Json[], slice: JsonObject): Json {
  const items = typeof value === 'string' ? charactersOf(spend, value) : value;
  const part = items.slice(...bounds(slice, items.length));
  payForCopy(spend, part);
  return typeof value === 'string' && Array.isArray(part) ? part.join('') : part;
}

function occurrences(spend: Spend, items: Json[], run: Json[]): Json[] {
  payForCopy(spend, items);
  const startsRun = (start: number): boolean =>
    start + run.length <= items.length &&
    run.every((item, offset) => compare(spend, items[start + offset] ?? null, item) === 0);
  return run.length === 0 ? [] : [...items.keys()].filter(startsRun);
}

/** `value[key]`, or undefined if their types do not go together. */
export function tryIndex(spend: Spend, value: Json, key: Json): Json | undefined {
  if (value === null)
    return typeof key === 'string' || typeof key === 'number' || key instanceof Map ? null : undefined;
  if (value instanceof Map) return typeof key === 'string' ? (value.get(key) ?? null) : undefined;
  if (key instanceof Map && (typeof value === 'string' || Array.isArray(value))) return sliceOf(spend, value, key);
  if (!Array.isArray(value)) return undefined;
  if (typeof key === 'number') return Number.isInteger(key) ? (value.at(key) ?? null) : null;
  return Array.isArray(key) ? occurrences(spend, value, key) : undefined;
}

function cannotIndex(value: Json, key: Json): never {
  return fail(`Cannot index ${typeOf(value)} with ${typeof key === 'string' ? `string "${key}"` : typeOf(key)}`);
}

export function index(spend: Spend, value: Json, key: Json): Json {
  const found = tryIndex(spend, value, key);
  return found === undefined ? cannotIndex(value, key) : found;
}

export function getPath(spend: Spend, root: Json, path: readonly Json[]): Json {
  spend(path.length / 2);
  return path.reduce<Json>((value, key) => index(spend, value, key), root);
}

/** Makes a changed version of a value. It copies each container the first time only, and then changes its own copy. */
export class Editor {
  readonly #spend: Spend;
  readonly #copies = new Set<Json>();
  #root: Json;

  constructor(spend: Spend, root: Json) {
    this.#spend = spend;
    this.#root = root;
  }

  /** The value so far. A later change may alter it, unless it came from `get`. */
  get root(): Json {
    return this.#root;
  }

  /** A part that the program may keep. */
  get(path: readonly Json[]): Json {
    const value = getPath(this.#spend, this.#root, path);
    if (this.#copies.has(value) || path.at(-1) instanceof Map) this.#copies.clear();
    return value;
  }

  /** Lets the program keep anything inside the root, though not the root itself. */
  shareParts(): void {
    const ownsRoot = this.#copies.has(this.#root);
    if (this.#copies.size === Number(ownsRoot)) return;
    this.#copies.clear();
    if (ownsRoot) this.#copies.add(this.#root);
  }

  set(path: readonly Json[], value: Json): void {
    this.#root = this.#set(this.#root, path, 0, value);
  }

  #own<Container extends Json[] | JsonObject>(container: Container): Container {
    if (this.#copies.has(container)) return container;
    payForCopy(this.#spend, container);
    const copy = (Array.isArray(container) ? container.slice() : new Map(container)) as Container;
    this.#copies.add(copy);
    return copy;
  }

  #set(parent: Json, path: readonly Json[], depth: number, value: Json): Json {
    const key = path[depth];
    if (key === undefined) return value;
    this.#spend(2);
    const child = this.#set(index(this.#spend, parent, key), path, deeper(depth), value);
    if (typeof key === 'string') return this.#own(parent instanceof Map ? parent : new Map()).set(key, child);
    const items = parent ?? [];
    if (!Array.isArray(items) || Array.isArray(key)) fail(`Cannot update field at object index of ${typeOf(parent)}`);
    return key instanceof Map ? this.#splice(items, key, child) : this.#setItem(items, Number(key), child);
  }

  #setItem(original: Json[], position: number, value: Json): Json {
    const at = Math.trunc(position < 0 ? position + original.length : position);
    if (!(at >= 0)) fail('Out of bounds negative array index');
    this.#spend(Math.max(0, at - original.length));
    const items = this.#own(original);
    while (items.length < at) items.push(null);
    items[at] = value;
    return items;
  }

  #splice(items: Json[], slice: JsonObject, replacement: Json): Json {
    if (!Array.isArray(replacement)) fail('A slice of an array can only be assigned another array');
    payForCopy(this.#spend, items);
    payForCopy(this.#spend, replacement);
    const [start, end] = bounds(slice, items.length);
    this.#copies.clear();
    return items.slice(0, start).concat(replacement, items.slice(end));
  }
}

/** The keys or positions that `key` stands for in a container. */
function keysNamed(container: Json[] | JsonObject, key: Json): Json[] {
  if (container instanceof Map) return typeof key === 'string' ? [key] : cannotIndex(container, key);
  if (typeof key === 'number') return [Math.trunc(key < 0 ? key + container.length : key)];
  if (!(key instanceof Map)) return cannotIndex(container, key);
  const [start, end] = bounds(key, container.length);
  return Array.from({ length: end - start }, (_, offset) => start + offset);
}

/** Deletes all the paths at once, so that none shifts the positions that another means. */
export function deletePaths(spend: Spend, value: Json, paths: readonly (readonly Json[])[], depth = 0): Json {
  if (paths.length === 0) return value;
  if (value === null || paths.some((path) => path.length === depth)) return null;
  if (!isContainer(value)) fail(`Cannot delete fields from ${typeOf(value)}`);
  const byKey = new Map<Json, (readonly Json[])[]>();
  for (const path of paths) {
    const keys = keysNamed(value, path[depth] ?? null);
    spend(1 + keys.length * 2);
    const isSlice = path[depth] instanceof Map && path.length > depth + 1;
    const rest = isSlice ? path.toSpliced(depth, 1) : path;
    const inner = isSlice ? keysNamed(keys, path[depth + 1] ?? null).flatMap((at) => keys[Number(at)] ?? []) : keys;
    for (const key of inner) {
      if (!byKey.has(key)) byKey.set(key, []);
      byKey.get(key)?.push(rest);
    }
  }
  spend(1 + sizeOf(value));
  const kept: [string | number, Json][] = [];
  for (const [key, child] of value.entries()) {
    const below = byKey.get(key) ?? [];
    if (below.every((path) => path.length > depth + 1))
      kept.push([key, deletePaths(spend, child, below, deeper(depth))]);
  }
  return Array.isArray(value)
    ? kept.map(([, child]) => child)
    : new Map(kept.map(([key, child]) => [String(key), child]));
}
