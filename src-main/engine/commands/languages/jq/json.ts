import { LimitError } from '#engine/errors.ts';
import { JSON_DEPTH } from '#engine/limits.ts';
import { compareBytes } from '#engine/text/bytes.ts';

/** Strings here are Unicode, not bytes. A value is never changed once another part of the program can see it. */
export type Json = null | boolean | number | string | Json[] | JsonObject;
export type JsonObject = Map<string, Json>;
export type Spend = (work: number) => void;

const TYPE_ORDER = ['null', 'boolean', 'number', 'string', 'array', 'object'];
const COMPARED_CHARACTERS_PER_WORK = 128;

export function typeOf(value: Json): string {
  if (value === null) return 'null';
  return Array.isArray(value) ? 'array' : typeof value;
}

export const isTrue = (value: Json): boolean => value !== null && value !== false;
export const isContainer = (value: Json): value is Json[] | JsonObject => typeof value === 'object' && value !== null;
export const objectOf = (fields: Record<string, Json>): JsonObject => new Map(Object.entries(fields));

export function sizeOf(value: Json): number {
  if (value instanceof Map) return value.size;
  return Array.isArray(value) || typeof value === 'string' ? value.length : 0;
}

export function deeper(depth: number): number {
  if (depth <= JSON_DEPTH) return depth + 1;
  throw new LimitError(`a value is nested more than ${JSON_DEPTH} deep (the JSON depth limit)`);
}

export function sortedKeys(spend: Spend, object: JsonObject): string[] {
  return [...object.keys()].sort((a, b) => compare(spend, a, b));
}

function compareLists(spend: Spend, a: readonly Json[], b: readonly Json[], depth: number): number {
  for (let index = 0; index < a.length && index < b.length; index++) {
    const order = compare(spend, a[index] ?? null, b[index] ?? null, depth);
    if (order !== 0) return order;
  }
  return a.length - b.length;
}

function compareObjects(spend: Spend, a: JsonObject, b: JsonObject, depth: number): number {
  spend(3);
  const keys = sortedKeys(spend, a);
  const valuesOf = (object: JsonObject): Json[] => keys.map((key) => object.get(key) ?? null);
  return compareLists(spend, keys, sortedKeys(spend, b), depth) || compareLists(spend, valuesOf(a), valuesOf(b), depth);
}

/** jq's total order: null, false, true, numbers, strings, arrays, objects. NaN is below every number. */
export function compare(spend: Spend, a: Json, b: Json, depth = 0): number {
  spend(0.3);
  if (typeof a === 'number' && typeof b === 'number')
    return a === b ? 0 : Number(a > b || (Number.isNaN(b) && !Number.isNaN(a))) || -1;
  if (typeof a === 'string' && typeof b === 'string') {
    spend(Math.max(a.length, b.length) / COMPARED_CHARACTERS_PER_WORK);
    return compareBytes(a, b);
  }
  if (typeof a === 'boolean' && typeof b === 'boolean') return Number(a) - Number(b);
  if (Array.isArray(a) && Array.isArray(b)) return compareLists(spend, a, b, deeper(depth));
  if (a instanceof Map && b instanceof Map) return compareObjects(spend, a, b, deeper(depth));
  return TYPE_ORDER.indexOf(typeOf(a)) - TYPE_ORDER.indexOf(typeOf(b));
}
