import type { Expr, ExprCall } from 'pgsql-ast-parser';
import { NotSimulated } from '../errors.ts';
import { BYTES_PER_WORK } from '../limits.ts';
import { AGGREGATES, type Fold } from './aggregates.ts';
import { FUNCTIONS } from './functions.ts';
import { SqlError, type SqlType, type Value } from './model.ts';
import { condition, operate } from './operators.ts';
import { type Aggregate, adapt, cast, commonType, literal, type Scope, type Term, typeOf } from './scope.ts';
import { areAlike, compare, typeName } from './values.ts';

const CALL_WORK = 2;
const NO_SUCH_FUNCTION =
  'No function matches the given name and argument types. You might need to add explicit type casts.';

type Compile = (expr: Expr, scope: Scope) => Term;

export const isStar = (expr: Expr | undefined): boolean => expr?.type === 'ref' && expr.name === '*';

const noFunction = (name: string, args: readonly Term[]): SqlError =>
  new SqlError(`function ${name}(${args.map(typeName).join(', ')}) does not exist`, { hint: NO_SUCH_FUNCTION });

function aggregateOf(call: ExprCall, fold: Fold, [input, extra]: readonly Term[], filter?: Term): Aggregate {
  const keepsNull = call.function.name === 'array_agg';
  const start: Aggregate['start'] = () => {
    const state = fold.start();
    const seen = call.distinct === 'distinct' ? new Map<Value, [Value, Value]>() : undefined;
    const add = (): void => {
      if (filter && filter.run() !== true) return;
      const value = input?.run() ?? null;
      const identity = typeof value === 'object' ? JSON.stringify(value) : value;
      if ((value === null && !keepsNull) || seen?.has(identity)) return;
      if (seen) seen.set(identity, [value, extra?.run() ?? null]);
      else state.add(value, extra?.run() ?? null);
    };
    // PostgreSQL finds distinct values by sorting them, which shows in a list.
    const result = (): Value => {
      for (const pair of [...(seen?.values() ?? [])].sort(([a], [b]) => compare(a, b))) state.add(...pair);
      seen?.clear();
      return state.result();
    };
    return { add, result };
  };
  return { start, value: null };
}

/** Undefined if the call is not to an aggregate. */
export function callAggregate(call: ExprCall, scope: Scope, compile: Compile): Term | undefined {
  const { name } = call.function;
  const foldFor = AGGREGATES.get(name);
  if (!foldFor) return undefined;
  const { aggregates, database, ungrouped } = scope;
  if (call.orderBy || call.withinGroup) throw new NotSimulated('ORDER BY in an aggregate');
  if (!aggregates) throw new SqlError('aggregate functions are not allowed here');
  const before = ungrouped.length;
  scope.aggregates = undefined;
  const args = call.args.map((arg) => (isStar(arg) ? literal(true, { type: 'boolean' }) : compile(arg, scope)));
  const filter = call.filter ? condition(compile(call.filter, scope), 'FILTER', database) : undefined;
  scope.aggregates = aggregates;
  ungrouped.length = before;
  const [input] = args;
  if (!input || args.length > (name === 'string_agg' ? 2 : 1)) throw noFunction(name, args);
  const fold = foldFor(input, database);
  const aggregate = aggregateOf(call, fold, args, filter);
  aggregates.push(aggregate);
  return { ...typeOf(fold), run: () => aggregate.value };
}

/** The forms that look like functions but choose among their arguments. */
function callChooser(name: string, args: readonly Term[], { database }: Scope): Term | undefined {
  const [first, second] = args;
  if (name === 'nullif' && first && second) {
    const same = operate('=', first, second, database);
    return { ...typeOf(first), run: () => (same.run() ? null : first.run()) };
  }
  if (!first || !['coalesce', 'greatest', 'least'].includes(name)) return undefined;
  const typed = commonType(args, name.toUpperCase());
  const terms = args.map((arg) => adapt(arg, typed, database));
  const run = (): Value => {
    let best: Value = null;
    for (const term of terms) {
      const value = term.run();
      if (value === null) continue;
      if (name === 'coalesce') return value;
      if (best === null || compare(value, best) > 0 === (name === 'greatest')) best = value;
    }
    return best;
  };
  return { ...typed, run };
}

const fits = (given: SqlType, wanted: SqlType): boolean =>
  areAlike(given, wanted) || (wanted === 'regclass' && given === 'text');

export function callFunction(name: string, given: readonly Term[], scope: Scope): Term {
  const { database } = scope;
  const definition = database.functionNamed?.(name) ?? FUNCTIONS.get(name);
  if (!definition) {
    const chosen = callChooser(name, given, scope);
    if (chosen) return chosen;
    throw new SqlError(noFunction(name, given).message, { hint: 'Only the common functions are simulated.' });
  }
  const { parameters, required = parameters.length, variadic, returns } = definition;
  if (given.length < required || (given.length > parameters.length && !variadic)) throw noFunction(name, given);
  const args = given.map((arg, index) => {
    const type = parameters[index] ?? parameters.at(-1) ?? 'any';
    if (type === 'any' || type === arg.type) return arg;
    if (!fits(arg.type, type)) throw noFunction(name, given);
    return type === 'numeric' && arg.type === 'integer' ? arg : cast(arg, { type }, database);
  });
  const run = (): Value => {
    const values = args.map((arg) => arg.run());
    for (const value of values)
      database.spend(CALL_WORK + (typeof value === 'string' ? value.length / BYTES_PER_WORK : 0));
    return values.includes(null) && !definition.takesNull ? null : definition.call(values, database, args);
  };
  return { ...(typeof returns === 'string' ? { type: returns } : returns(args)), run };
}
