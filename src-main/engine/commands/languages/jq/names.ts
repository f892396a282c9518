import type { Binding, Scope } from './filter.ts';
import type { Spend } from './json.ts';

const BINDINGS_PER_WORK = 16;

/** One place in a program that binds a name. What it holds is found in the scope at run time. */
export class Slot<Content> {
  bind(scope: Scope, content: Content): Scope {
    return { bindings: { slot: this, content, outer: scope.bindings }, depth: scope.depth };
  }

  read(spend: Spend, scope: Scope): Content {
    let binding: Binding | undefined = scope.bindings;
    let passed = 0;
    for (; binding && binding.slot !== this; passed++) binding = binding.outer;
    spend(passed / BINDINGS_PER_WORK);
    return binding?.content as Content;
  }
}

/** What names mean at the point that is being compiled. An inner meaning hides an outer one. */
export class Names<Meaning> {
  readonly #meanings = new Map<string, Meaning[]>();

  get(name: string): Meaning | undefined {
    return this.#meanings.get(name)?.at(-1);
  }

  with<Result>(entries: readonly (readonly [string, Meaning])[], compile: () => Result): Result {
    for (const [name, meaning] of entries) {
      if (!this.#meanings.has(name)) this.#meanings.set(name, []);
      this.#meanings.get(name)?.push(meaning);
    }
    const result = compile();
    for (const [name] of entries) this.#meanings.get(name)?.pop();
    return result;
  }
}
