import { BYTES_PER_WORK } from '#engine/limits.ts';
import { type Context, type Filter, flatMap, type Item, one, resultsOf } from '../filter.ts';
import type { Json, Spend } from '../json.ts';

export type Builtin = (context: Context, ...args: Filter[]) => Filter;

/** By name and number of arguments, such as `range/2`. */
export type Builtins = Readonly<Record<string, Builtin>>;

/** A function of the values of its arguments, with any number of results. */
export function generating(generate: (spend: Spend, input: Item, ...args: Json[]) => Iterable<Item>): Builtin {
  return ({ spend }, ...args) => {
    if (args.length === 0) return (input) => generate(spend, input);
    return (input, scope) =>
      flatMap(spend, resultsOf(spend, args, input, scope), (values) => generate(spend, input, ...values));
  };
}

/** A function from values to one value. Reading through its strings once is paid for here. */
export function computing(compute: (spend: Spend, input: Json, ...args: Json[]) => Json): Builtin {
  return generating((spend, { value }, ...args) => {
    for (const operand of [value, ...args])
      spend(typeof operand === 'string' ? 1 + operand.length / BYTES_PER_WORK : 1);
    return one(compute(spend, value, ...args));
  });
}

/** A function that passes on its input if a test holds. */
export function selecting(holds: (value: Json) => boolean): Builtin {
  return () => (input) => (holds(input.value) ? [input] : []);
}
