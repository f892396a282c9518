import { update } from '../assignment.ts';
import { described, fail, reject, rejectBoth } from '../errors.ts';
import {
  childOf,
  childrenOf,
  collect,
  descend,
  type Filter,
  flatMap,
  type Item,
  one,
  product,
  type Scope,
  valuesIn,
} from '../filter.ts';
import {
  compare,
  deeper,
  isContainer,
  isTrue,
  type Json,
  type JsonObject,
  objectOf,
  type Spend,
  sizeOf,
  sortedKeys,
  typeOf,
} from '../json.ts';
import { toText } from '../json-writer.ts';
import { add } from '../operators.ts';
import { charactersOf, index, payForCopy } from '../paths.ts';
import { type Builtin, type Builtins, computing, generating } from './define.ts';

const WALK_LEVELS = 3;

function lengthOf(spend: Spend, value: Json): number {
  if (typeof value === 'boolean') return reject(value, 'has no length');
  if (typeof value === 'number') return Math.abs(value);
  return typeof value === 'string' ? charactersOf(spend, value).length : sizeOf(value);
}

function keysOf(spend: Spend, value: Json): Json[] {
  spend(sizeOf(value) / 2);
  return isContainer(value) ? [...value.keys()] : reject(value, 'has no keys');
}

function has(container: Json, key: Json): boolean {
  if (container === null) return false;
  if (container instanceof Map && typeof key === 'string') return container.has(key);
  if (Array.isArray(container) && typeof key === 'number') return key >= 0 && key < container.length;
  return fail(`Cannot check whether ${typeOf(container)} has a ${typeOf(key)} key`);
}

function includes(spend: Spend, whole: Json | undefined, part: Json, depth: number): boolean {
  spend(1 + (typeof whole === 'string' ? whole.length / 16 : sizeOf(part)));
  if (typeof whole === 'string' && typeof part === 'string') return whole.includes(part);
  if (Array.isArray(whole) && Array.isArray(part)) {
    return part.every((wanted) => whole.some((item) => includes(spend, item, wanted, deeper(depth))));
  }
  if (!(whole instanceof Map && part instanceof Map)) return whole === part;
  return [...part].every(([key, wanted]) => includes(spend, whole.get(key), wanted, deeper(depth)));
}

function contains(spend: Spend, whole: Json, part: Json): boolean {
  if (typeOf(whole) !== typeOf(part)) rejectBoth(whole, part, 'cannot have their containment checked');
  return includes(spend, whole, part, 0);
}

/** Arrays and objects are added in one pass, not copied again for each. */
function sum(spend: Spend, value: Json): Json {
  const terms = valuesIn(spend, value).filter((term) => term !== null);
  for (const term of terms) if (isContainer(term)) spend(sizeOf(term));
  if (terms.length > 0 && terms.every((term) => Array.isArray(term))) return terms.flat();
  if (terms.length > 0 && terms.every((term) => term instanceof Map))
    return new Map(terms.flatMap((term) => [...term]));
  return terms.reduce<Json>((total, term) => add(spend, total, term), null);
}

function flatten(spend: Spend, value: Json, levels: Json, depth = 0): Json[] {
  if (typeof levels !== 'number' || levels < 0) fail('flatten depth must not be negative');
  const flat = valuesIn(spend, value).flatMap((item) =>
    Array.isArray(item) && depth < levels ? flatten(spend, item, levels, deeper(depth)) : [item],
  );
  spend(2 + flat.length);
  return flat;
}

function toEntries(spend: Spend, value: Json): Json[] {
  spend(sizeOf(value) * 4);
  return keysOf(spend, value).map((key) => objectOf({ key, value: index(spend, value, key) }));
}

function fromEntries(spend: Spend, entries: Json): JsonObject {
  const object: JsonObject = new Map();
  for (const entry of valuesIn(spend, entries)) {
    spend(3);
    const key = ['key', 'Key', 'name', 'Name'].map((name) => index(spend, entry, name)).find(isTrue) ?? null;
    if (typeof key !== 'string') fail(`Cannot use ${described(key)} as object key`);
    object.set(key, index(spend, entry, has(entry, 'value') ? 'value' : 'Value'));
  }
  return object;
}

function mapped(spend: Spend, value: Json, filter: Filter, scope: Scope): Json[] {
  return collect(
    spend,
    flatMap(spend, childrenOf(spend, { value }), (child) => filter(child, scope)),
  );
}

function reverse(spend: Spend, value: Json): Json {
  payForCopy(spend, value);
  if (Array.isArray(value)) return value.toReversed();
  return lengthOf(spend, value) === 0 ? [] : index(spend, value, 0);
}

function transpose(spend: Spend, value: Json): Json {
  const rows = valuesIn(spend, value);
  const width = rows.reduce<number>((widest, row) => Math.max(widest, sizeOf(row)), 0);
  spend(width * (rows.length + 1));
  return Array.from({ length: width }, (_, column) => rows.map((row) => index(spend, row, column)));
}

function combinations(spend: Spend, lists: Json[]): Iterable<Item> {
  return flatMap(
    spend,
    product(
      spend,
      lists.map((list) => valuesIn(spend, list)),
    ),
    one,
  );
}

function copiesOf(spend: Spend, value: Json, count: Json): Json[] {
  const length = typeof count === 'number' ? Math.max(0, Math.ceil(count)) || 0 : fail('Range bounds must be numeric');
  spend(length * 2);
  return Array.from({ length }, () => value);
}

function binarySearch(spend: Spend, sorted: Json, wanted: Json): number {
  let [low, high] = [0, sizeOf(sorted) - 1];
  while (low <= high) {
    const middle = (low + high) >> 1;
    const order = compare(spend, index(spend, sorted, middle), wanted);
    if (order === 0) return middle;
    if (order < 0) low = middle + 1;
    else high = middle - 1;
  }
  return -1 - low;
}

const walk: Builtin = ({ spend }, change) => {
  const visit: Filter = ({ value }, outer) => {
    const scope = descend(outer, WALK_LEVELS, outer.bindings);
    if (!isContainer(value)) return change({ value }, scope);
    return flatMap(spend, visitChildren({ value }, scope), (item) => change(item, scope));
  };
  const visitFields = update(spend, (input) => childrenOf(spend, input), visit);
  const visitChildren: Filter = (input, scope) =>
    Array.isArray(input.value) ? one(mapped(spend, input.value, visit, scope)) : visitFields(input, scope);
  return visit;
};

const indexBy: Builtin = ({ spend }, ...args) => {
  const [keys, source] = args.toReversed();
  return (input, scope) => {
    const table: JsonObject = new Map();
    for (const row of source?.(input, scope) ?? childrenOf(spend, input)) {
      for (const key of collect(spend, keys?.(row, scope) ?? [])) table.set(toText(spend, key), row.value);
    }
    return one(table);
  };
};

function itemAt(spend: Spend, input: Item, key: Json): Item[] {
  return [childOf(input, key, index(spend, input.value, key))];
}

export const COLLECTION_BUILTINS: Builtins = {
  'length/0': computing(lengthOf),
  'keys/0': computing((spend, value) => (value instanceof Map ? sortedKeys(spend, value) : keysOf(spend, value))),
  'keys_unsorted/0': computing(keysOf),
  'has/1': computing((_spend, container, key) => has(container, key)),
  'in/1': computing((_spend, key, container) => has(container, key)),
  'contains/1': computing(contains),
  'inside/1': computing((spend, part, whole) => contains(spend, whole, part)),
  'add/0': computing(sum),
  'flatten/0': computing((spend, value) => flatten(spend, value, Infinity)),
  'flatten/1': computing((spend, value, levels) => flatten(spend, value, levels)),
  'reverse/0': computing(reverse),
  'transpose/0': computing(transpose),
  'bsearch/1': computing(binarySearch),
  'combinations/0': generating((spend, { value }) => combinations(spend, valuesIn(spend, value))),
  'combinations/1': generating((spend, { value }, count) => combinations(spend, copiesOf(spend, value, count))),
  'first/0': generating((spend, input) => itemAt(spend, input, 0)),
  'last/0': generating((spend, input) => itemAt(spend, input, -1)),
  'nth/1': generating(itemAt),
  'to_entries/0': computing(toEntries),
  'from_entries/0': computing(fromEntries),
  'with_entries/1':
    ({ spend }, change) =>
    ({ value }, scope) =>
      one(fromEntries(spend, mapped(spend, toEntries(spend, value), change, scope))),
  'map/1':
    ({ spend }, change) =>
    ({ value }, scope) =>
      one(mapped(spend, value, change, scope)),
  'map_values/1': ({ spend }, change) => update(spend, (input) => childrenOf(spend, input), change),
  'walk/1': walk,
  'INDEX/1': indexBy,
  'INDEX/2': indexBy,
};
