import { LimitError } from '#engine/errors.ts';
import { JQ_DEPTH } from '#engine/limits.ts';
import { described, fail, preview } from './errors.ts';
import { isContainer, type Json, type JsonObject, type Spend, sizeOf } from './json.ts';

/** The keys that lead to a value, last first. The root's trail is null. */
export type Trail = { key: Json; parent: Trail } | null;

/** A value on its way through a program. Inside `path(...)` or left of an assignment, it also knows where it is. */
export interface Item {
  value: Json;
  trail?: Trail | undefined;
}

/** The variables, function arguments and labels that are bound now, newest first. */
export interface Binding {
  slot: object;
  content: unknown;
  outer: Binding | undefined;
}

export interface Scope {
  bindings: Binding | undefined;
  /** How many filters are running around this one. */
  depth: number;
}

/** Gives an array if it has its results at once, and otherwise works them out as they are asked for. */
export type Filter = (input: Item, scope: Scope) => Iterable<Item>;

/** What a program can reach outside itself. */
export interface Context {
  spend: Spend;
  environment: JsonObject;
  now(): number;
  printError(text: string): void;
  nextInput(): Json | undefined;
  position(): { file: string | null; line: number };
}

const PASSING_WORK = 0.5;

export const one = (value: Json): Item[] => [{ value }];

export function descend(scope: Scope, levels: number, bindings: Binding | undefined): Scope {
  if (scope.depth + levels <= JQ_DEPTH) return { bindings, depth: scope.depth + levels };
  throw new LimitError(
    `filters call each other more than ${JQ_DEPTH} deep (the call depth limit); try recurse or until`,
  );
}

function* lazily<From, To>(
  spend: Spend,
  sources: Iterable<From>,
  expand: (source: From) => Iterable<To>,
): Generator<To> {
  for (const source of sources) {
    spend(PASSING_WORK);
    for (const result of expand(source)) {
      spend(PASSING_WORK);
      yield result;
    }
  }
}

/** Most filters give just one result, and then no generator is needed. */
export function flatMap<From, To>(
  spend: Spend,
  sources: Iterable<From>,
  expand: (source: From) => Iterable<To>,
): Iterable<To> {
  if (!Array.isArray(sources) || sources.length > 1) return lazily(spend, sources, expand);
  return sources.length === 0 ? [] : expand(sources[0]);
}

export function collect(spend: Spend, items: Iterable<Item>): Json[] {
  const values: Json[] = [];
  for (const { value } of items) {
    spend(PASSING_WORK);
    values.push(value);
  }
  return values;
}

export function firstOf(items: Iterable<Item>): Item | undefined {
  for (const item of items) return item;
  return undefined;
}

function* combinations(spend: Spend, choices: readonly Json[][]): Generator<Json[]> {
  const total = choices.reduce((count, options) => count * options.length, 1);
  for (let number = 0; number < total; number++) {
    spend(1 + choices.length);
    let rest = number;
    const picked = choices.toReversed().map((options) => {
      const option = options[rest % options.length] ?? null;
      rest = Math.floor(rest / options.length);
      return option;
    });
    yield picked.reverse();
  }
}

/** Every way to pick one value from each list. The last list changes fastest. */
export function product(spend: Spend, choices: readonly Json[][]): Iterable<Json[]> {
  const isSingle = choices.every((options) => options.length === 1);
  return isSingle ? [choices.map(([only = null]) => only)] : combinations(spend, choices);
}

/** Every combination of the results of several filters. */
export function resultsOf(spend: Spend, filters: readonly Filter[], input: Item, scope: Scope): Iterable<Json[]> {
  return product(
    spend,
    filters.map((filter) => collect(spend, filter({ value: input.value }, scope))),
  );
}

export function childOf({ trail }: Item, key: Json, value: Json): Item {
  return { value, trail: trail === undefined ? undefined : { key, parent: trail } };
}

export function childrenOf(spend: Spend, item: Item): Item[] {
  const { value } = item;
  if (!isContainer(value)) fail(`Cannot iterate over ${described(value)}`);
  spend(sizeOf(value) * PASSING_WORK);
  const children: Item[] = [];
  value.forEach((child: Json, key: string | number) => {
    children.push(childOf(item, key, child));
  });
  return children;
}

export const valuesIn = (spend: Spend, value: Json): Json[] => childrenOf(spend, { value }).map((child) => child.value);

export function pathOf(spend: Spend, { value, trail }: Item): Json[] {
  if (trail === undefined) fail(`Invalid path expression with result ${preview(value, 29)}`);
  const keys: Json[] = [];
  for (let step = trail; step; step = step.parent) keys.push(step.key);
  spend(1 + keys.length / 2);
  return keys.reverse();
}

/** Where in `value` a filter leads. */
export function pathsOf(spend: Spend, filter: Filter, value: Json, scope: Scope): Json[][] {
  return Array.from(filter({ value, trail: null }, scope), (item) => pathOf(spend, item));
}
