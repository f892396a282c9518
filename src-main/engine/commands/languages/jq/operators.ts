import { BYTES_PER_WORK } from '#engine/limits.ts';
import { refuseIfTooBig } from '#engine/world/files/content.ts';
import { rejectBoth } from './errors.ts';
import { compare, deeper, isTrue, type Json, type JsonObject, type Spend, sizeOf } from './json.ts';
import { payForCopy } from './paths.ts';

export type Operator = (spend: Spend, a: Json, b: Json) => Json;

export function add(spend: Spend, a: Json, b: Json): Json {
  if (a === null || b === null) return a ?? b;
  if (typeof a === 'number' && typeof b === 'number') return a + b;
  if (typeof a === 'string' && typeof b === 'string') {
    refuseIfTooBig(a.length + b.length);
    spend(Math.min(a.length, b.length) / BYTES_PER_WORK);
    return a + b;
  }
  payForCopy(spend, a);
  payForCopy(spend, b);
  if (Array.isArray(a) && Array.isArray(b)) return a.concat(b);
  return a instanceof Map && b instanceof Map ? new Map([...a, ...b]) : rejectBoth(a, b, 'cannot be added');
}

function subtract(spend: Spend, a: Json, b: Json): Json {
  if (typeof a === 'number' && typeof b === 'number') return a - b;
  if (!Array.isArray(a) || !Array.isArray(b)) return rejectBoth(a, b, 'cannot be subtracted');
  spend(a.length / 4);
  return a.filter((item) => b.every((unwanted) => compare(spend, item, unwanted) !== 0));
}

function merge(spend: Spend, a: JsonObject, b: JsonObject, depth: number): JsonObject {
  spend(2 + a.size + b.size);
  const merged = new Map(a);
  for (const [key, value] of b) {
    const old = a.get(key);
    merged.set(key, old instanceof Map && value instanceof Map ? merge(spend, old, value, deeper(depth)) : value);
  }
  return merged;
}

function repeat(spend: Spend, text: string, count: number): Json {
  if (!(count > 0)) return null;
  const times = text === '' ? 1 : Math.max(1, Math.trunc(count));
  refuseIfTooBig(text.length * times);
  spend((text.length * times) / BYTES_PER_WORK);
  return text.repeat(times);
}

function multiply(spend: Spend, a: Json, b: Json): Json {
  if (typeof a === 'number' && typeof b === 'number') return a * b;
  if (typeof a === 'string' && typeof b === 'number') return repeat(spend, a, b);
  if (typeof a === 'number' && typeof b === 'string') return repeat(spend, b, a);
  return a instanceof Map && b instanceof Map ? merge(spend, a, b, 0) : rejectBoth(a, b, 'cannot be multiplied');
}

export function joinStrings(spend: Spend, parts: readonly Json[], separator: string): string {
  const size = parts.reduce<number>((sum, part) => sum + sizeOf(part) + separator.length, 0);
  refuseIfTooBig(size);
  spend(1 + size / BYTES_PER_WORK);
  return parts.join(separator);
}

export function splitString(spend: Spend, text: string, separator: string): string[] {
  spend(text.length / 4);
  return separator === '' || text === '' ? [...text] : text.split(separator);
}

function divide(spend: Spend, a: Json, b: Json): Json {
  if (typeof a === 'string' && typeof b === 'string') return splitString(spend, a, b);
  if (typeof a !== 'number' || typeof b !== 'number') return rejectBoth(a, b, 'cannot be divided');
  return b === 0 ? rejectBoth(a, b, 'cannot be divided because the divisor is zero') : a / b;
}

function remainder(_spend: Spend, a: Json, b: Json): Json {
  if (typeof a !== 'number' || typeof b !== 'number') return rejectBoth(a, b, 'cannot be divided (remainder)');
  if (Math.trunc(b) === 0) return rejectBoth(a, b, 'cannot be divided (remainder) because the divisor is zero');
  return Math.trunc(a) % Math.trunc(b) || 0;
}

function comparison(holds: (order: number) => boolean): Operator {
  return (spend, a, b) => holds(compare(spend, a, b));
}

const OPERATORS = new Map<string, Operator>([
  ['+', add],
  ['-', subtract],
  ['*', multiply],
  ['/', divide],
  ['%', remainder],
  ['//', (_spend, a, b) => (isTrue(a) ? a : b)],
  ['==', comparison((order) => order === 0)],
  ['!=', comparison((order) => order !== 0)],
  ['<', comparison((order) => order < 0)],
  ['<=', comparison((order) => order <= 0)],
  ['>', comparison((order) => order > 0)],
  ['>=', comparison((order) => order >= 0)],
]);

/** The empty operator is that of plain assignment, which keeps its right side. */
export const operatorNamed = (name: string): Operator => OPERATORS.get(name) ?? ((_spend, _a, b) => b);
