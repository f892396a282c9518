import { compileAccumulation } from './assignment.ts';
import type { Compiler } from './compile.ts';
import { CATCH_WORK, metered } from './control.ts';
import { Failure } from './errors.ts';
import { collect, type Filter, flatMap, type Item, resultsOf, type Scope } from './filter.ts';
import type { Json } from './json.ts';
import { Slot } from './names.ts';
import { Editor, getPath } from './paths.ts';
import type { Fold, NodeOf, Pattern } from './syntax.ts';

type Slots = Map<string, Slot<Json>>;
type Matcher = (value: Json, scope: Scope) => Scope;

function slotsFor(patterns: readonly Pattern[]): Slots {
  return new Map(patterns.flat().map(({ name }) => [name, new Slot<Json>()]));
}

/** A variable that only another alternative binds is null. */
function compilePattern(compiler: Compiler, pattern: Pattern, slots: Slots): Matcher {
  const { spend } = compiler;
  const routes = new Map(pattern.map(({ name, keys }) => [name, keys.map((key) => compiler.compile(key))]));
  return (value, outer) => {
    let scope = outer;
    for (const [name, slot] of slots) {
      const keys = routes.get(name);
      const [path] = keys ? resultsOf(spend, keys, { value }, outer) : [];
      spend(1);
      scope = slot.bind(scope, path ? getPath(spend, value, path) : null);
    }
    return scope;
  };
}

export function compileBinding(compiler: Compiler, node: NodeOf<'bind'>): Filter {
  const source = compiler.compile(node.source);
  const slots = slotsFor(node.patterns);
  const matchers = node.patterns.map((pattern) => compilePattern(compiler, pattern, slots));
  const body = compiler.variables.with([...slots], () => compiler.compile(node.body));
  function* firstThatWorks(input: Item, value: Json, scope: Scope): Generator<Item> {
    for (const matcher of matchers) {
      try {
        return yield* metered(compiler, body(input, matcher(value, scope)));
      } catch (error) {
        if (!(error instanceof Failure) || matcher === matchers.at(-1)) throw error;
        compiler.spend(CATCH_WORK);
      }
    }
  }
  const only = matchers.length === 1 ? matchers[0] : undefined;
  return (input, scope) =>
    flatMap(compiler.spend, source({ value: input.value }, scope), ({ value }) =>
      only ? body(input, only(value, scope)) : firstThatWorks(input, value, scope),
    );
}

type Folding = (start: Json, turns: Iterable<Scope>) => Iterable<Item>;

function compileReduce(compiler: Compiler, node: Fold): Folding {
  const { spend } = compiler;
  const accumulate = compileAccumulation(compiler, node.update);
  if (accumulate) {
    return (start, turns) => {
      let editor = new Editor(spend, start);
      for (const scope of turns) editor = accumulate(editor, scope);
      return [{ value: editor.root }];
    };
  }
  const update = compiler.compile(node.update);
  return (start, turns) => {
    let value = start;
    for (const scope of turns) value = collect(spend, update({ value }, scope)).at(-1) ?? null;
    return [{ value }];
  };
}

function compileForeach(compiler: Compiler, node: Fold): Folding {
  const [update, extract] = [compiler.compile(node.update), compiler.compile(node.extract)];
  return function* (start, turns): Generator<Item> {
    let value = start;
    for (const scope of turns) {
      for (const state of update({ value }, scope)) {
        value = state.value;
        yield* metered(compiler, extract(state, scope));
      }
    }
  };
}

export function compileFold(compiler: Compiler, node: Fold): Filter {
  const { spend } = compiler;
  const [source, start] = [compiler.compile(node.source), compiler.compile(node.start)];
  const slots = slotsFor([node.pattern]);
  const match = compilePattern(compiler, node.pattern, slots);
  const compileBody = node.kind === 'reduce' ? compileReduce : compileForeach;
  const fold = compiler.variables.with([...slots], () => compileBody(compiler, node));
  return ({ value }, scope) =>
    flatMap(spend, start({ value }, scope), (first) => {
      const turns = flatMap(spend, source({ value }, scope), (item) => [match(item.value, scope)]);
      return fold(first.value, turns);
    });
}
