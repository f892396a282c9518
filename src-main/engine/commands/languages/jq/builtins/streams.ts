import { Failure, fail } from '../errors.ts';
import { childrenOf, collect, type Filter, firstOf, flatMap, type Item, one, type Scope } from '../filter.ts';
import { compare, isContainer, isTrue, type Json, type Spend } from '../json.ts';
import { type Builtin, type Builtins, computing, generating } from './define.ts';

const LEVEL_WORK = 25;

/** An item to give out, or one to go on from. */
type Turn = { emit: Item } | { visit: Item };

/** Depth-first search with a stack of its own, so that loops may run for far longer than functions can recurse. */
function* search(spend: Spend, start: Item, visit: (item: Item) => Iterable<Turn>): Generator<Item> {
  const stack: Iterator<Turn>[] = [[{ visit: start }].values()];
  for (let top = stack.at(-1); top; top = stack.at(-1)) {
    const turn = top.next();
    if (turn.done) stack.pop();
    else if ('emit' in turn.value) yield turn.value.emit;
    else {
      spend(LEVEL_WORK);
      stack.push(visit(turn.value.visit)[Symbol.iterator]());
    }
  }
}

function* emitThenVisit(item: Item, next: () => Iterable<Item>): Generator<Turn> {
  yield { emit: item };
  for (const visit of next()) yield { visit };
}

/** A value and everything inside it, parents first. */
export function* descendants(spend: Spend, root: Item): Generator<Item> {
  const waiting = [root];
  for (let item = waiting.pop(); item; item = waiting.pop()) {
    spend(1);
    yield item;
    if (isContainer(item.value)) for (const child of childrenOf(spend, item).reverse()) waiting.push(child);
  }
}

export function where(spend: Spend, test: Filter, item: Item, scope: Scope): Iterable<Item> {
  return flatMap(spend, test({ value: item.value }, scope), ({ value }) => (isTrue(value) ? [item] : []));
}

const recurse: Builtin =
  ({ spend }, step, test?: Filter) =>
  (input, scope) => {
    const next = (item: Item): Iterable<Item> =>
      flatMap(spend, step(item, scope), (child) => (test ? where(spend, test, child, scope) : [child]));
    return search(spend, input, (item) => emitThenVisit(item, () => next(item)));
  };

function looping(turnsAt: (holds: boolean, item: Item, next: () => Iterable<Item>) => Iterable<Turn>): Builtin {
  return ({ spend }, test, step) =>
    (input, scope) =>
      search(spend, input, (item) =>
        flatMap(spend, test(item, scope), ({ value }) => turnsAt(isTrue(value), item, () => step(item, scope))),
      );
}

function* untilTurns(holds: boolean, item: Item, next: () => Iterable<Item>): Generator<Turn> {
  if (holds) yield { emit: item };
  else for (const visit of next()) yield { visit };
}

function* range(spend: Spend, from: Json, to: Json, step: Json): Generator<Item> {
  if (typeof from !== 'number' || typeof to !== 'number' || typeof step !== 'number')
    fail('Range bounds must be numeric');
  for (let value = from; (step > 0 && value < to) || (step < 0 && value > to); value += step) {
    spend(1);
    yield { value };
  }
}

/** As in jq 1.6, a limit of 0 lets one through and a negative one lets all through. */
function* limit(spend: Spend, count: number, items: Iterable<Item>): Generator<Item> {
  let taken = 0;
  for (const item of items) {
    spend(1);
    yield item;
    if (count >= 0 && ++taken >= count) return;
  }
}

function counting(take: (spend: Spend, count: number, items: Iterable<Item>) => Iterable<Item>): Builtin {
  return ({ spend }, counts, source) =>
    (input, scope) =>
      flatMap(spend, counts(input, scope), ({ value }) =>
        typeof value === 'number' ? take(spend, value, source(input, scope)) : fail('the count must be a number'),
      );
}

const lastOf = (spend: Spend, items: Iterable<Item>): Item[] => one(collect(spend, items).at(-1) ?? null);

function some(spend: Spend, items: Iterable<Item>, holds: (value: Json) => boolean): boolean {
  return firstOf(flatMap(spend, items, (item) => (holds(item.value) ? [item] : []))) !== undefined;
}

/** `any` stops at the first true result, and `all` at the first false one. */
function quantifier(decisive: boolean): Builtin {
  return ({ spend }, ...args) => {
    const test = args.at(-1);
    const source = args.at(-2);
    return (input, scope) => {
      const items = source ? source(input, scope) : childrenOf(spend, input);
      const results = test ? flatMap(spend, items, (item) => test(item, scope)) : items;
      return one(some(spend, results, (value) => isTrue(value) === decisive) === decisive);
    };
  };
}

const isAmong: Builtin = ({ spend }, ...args) => {
  const [candidates, source] = args.toReversed();
  return (input, scope) => {
    const isCandidate = (value: Json): boolean =>
      some(spend, candidates?.(input, scope) ?? [], (candidate) => compare(spend, value, candidate) === 0);
    return one(some(spend, source?.(input, scope) ?? [input], isCandidate));
  };
};

/** In jq 1.6, raising null is the same as giving nothing. */
function raise(value: Json): Item[] {
  if (value === null) return [];
  throw new Failure(value);
}

export const STREAM_BUILTINS: Builtins = {
  'empty/0': () => () => [],
  'error/0': () => (input) => raise(input.value),
  'error/1': generating((_spend, _input, value) => raise(value)),
  'not/0': computing((_spend, value) => !isTrue(value)),
  'select/1':
    ({ spend }, test) =>
    (input, scope) =>
      where(spend, test, input, scope),
  'range/1': generating((spend, _input, to) => range(spend, 0, to, 1)),
  'range/2': generating((spend, _input, from, to) => range(spend, from, to, 1)),
  'range/3': generating((spend, _input, from, to, step) => range(spend, from, to, step)),
  'recurse/0': generating(descendants),
  'recurse_down/0': generating(descendants),
  'recurse/1': recurse,
  'recurse/2': recurse,
  'while/2': looping((holds, item, next) => (holds ? emitThenVisit(item, next) : [])),
  'until/2': looping(untilTurns),
  'repeat/1':
    ({ spend }, body) =>
    (input, scope) =>
      flatMap(spend, range(spend, 0, Infinity, 1), () => body(input, scope)),
  'limit/2': counting(limit),
  'nth/2': counting((spend, count, items) =>
    count < 0 ? fail('Out of bounds negative array index') : lastOf(spend, limit(spend, count + 1, items)),
  ),
  'first/1':
    ({ spend }, source) =>
    (input, scope) =>
      limit(spend, 1, source(input, scope)),
  'last/1':
    ({ spend }, source) =>
    (input, scope) =>
      lastOf(spend, source(input, scope)),
  'isempty/1': (_, source) => (input, scope) => one(firstOf(source(input, scope)) === undefined),
  'any/0': quantifier(true),
  'any/1': quantifier(true),
  'any/2': quantifier(true),
  'all/0': quantifier(false),
  'all/1': quantifier(false),
  'all/2': quantifier(false),
  'IN/1': isAmong,
  'IN/2': isAmong,
};
