import type { Compiler } from './compile.ts';
import { CompileError, Failure } from './errors.ts';
import type { Filter, Item } from './filter.ts';
import { isTrue } from './json.ts';
import { Slot } from './names.ts';
import type { NodeOf } from './syntax.ts';

/** Throwing is slow, and slower for each filter that it passes. */
export const CATCH_WORK = 100;

export function compileAlternative(compiler: Compiler, node: NodeOf<'pipe' | 'alternative'>): Filter {
  const [left, right] = [compiler.compile(node.left), compiler.compile(node.right)];
  return function* (input, scope): Generator<Item> {
    let found = false;
    for (const item of left(input, scope)) {
      compiler.spend(1);
      if (!isTrue(item.value)) continue;
      found = true;
      yield item;
    }
    if (!found) yield* metered(compiler, right(input, scope));
  };
}

/** Passes results on, paying for the trip through one more generator. */
export function* metered({ spend }: Compiler, items: Iterable<Item>): Generator<Item> {
  for (const item of items) {
    spend(1);
    yield item;
  }
}

export function compileTry(compiler: Compiler, node: NodeOf<'try'>): Filter {
  const [body, handler] = [compiler.compile(node.body), compiler.compile(node.handler)];
  return function* (input, scope): Generator<Item> {
    try {
      yield* metered(compiler, body(input, scope));
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      compiler.spend(CATCH_WORK);
      yield* metered(compiler, handler({ value: error.value }, scope));
    }
  };
}

export function compileLabel(compiler: Compiler, node: NodeOf<'label'>): Filter {
  const slot = new Slot<object>();
  const body = compiler.labels.with([[node.name, slot]], () => compiler.compile(node.body));
  return function* (input, scope): Generator<Item> {
    const signal = {};
    try {
      yield* metered(compiler, body(input, slot.bind(scope, signal)));
    } catch (error) {
      if (error !== signal) throw error;
      compiler.spend(CATCH_WORK);
    }
  };
}

export function compileBreak({ labels, spend }: Compiler, { name, at }: NodeOf<'variable' | 'break'>): Filter {
  const slot = labels.get(name);
  if (!slot) throw new CompileError(`$*label-${name} is not defined`, at);
  return (_, scope) => {
    throw slot.read(spend, scope);
  };
}
