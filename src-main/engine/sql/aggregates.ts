import { BYTES_PER_WORK } from '../limits.ts';
import { type Database, SqlError, type Typed, type Value } from './model.ts';
import { typeOf } from './scope.ts';
import { areAlike, compare, isNumber, render, roundTo, typeName } from './values.ts';

/** Folds the values of a group that are not NULL. */
export interface Fold extends Typed {
  start(): { add(value: Value, extra: Value): void; result(): Value };
}

function reducing(typed: Typed, step: (sofar: Value, value: Value, extra: Value) => Value, empty: Value = null): Fold {
  const start: Fold['start'] = () => {
    let sofar = empty;
    return {
      add(value, extra) {
        sofar = sofar === null ? value : step(sofar, value, extra);
      },
      result: () => sofar,
    };
  };
  return { ...typeOf(typed), start };
}

function summing(name: string, input: Typed): Fold {
  if (!isNumber(input.type) && input.type !== 'interval')
    throw new SqlError(`function ${name}(${typeName(input)}) does not exist`);
  const start: Fold['start'] = () => {
    let [sum, count] = [0, 0];
    return {
      add(value) {
        sum += Number(value);
        count++;
      },
      result: () => (count === 0 ? null : roundTo(sum, input.scale) / (name === 'avg' ? count : 1)),
    };
  };
  return { ...(name === 'avg' && isNumber(input.type) ? { type: 'numeric' } : typeOf(input)), start };
}

function collecting(typed: Typed, finish: (values: Value[], extra: Value) => Value): Fold {
  const start: Fold['start'] = () => {
    const values: Value[] = [];
    let last: Value = null;
    return {
      add(value, extra) {
        values.push(value);
        last = extra;
      },
      result: () => (values.length === 0 ? null : finish(values, last)),
    };
  };
  return { ...typed, start };
}

function joining(input: Typed, database: Database): Fold {
  return collecting({ type: 'text' }, (values, separator) => {
    const texts = values.map((value) => render(value, input, database) ?? '');
    const by = String(separator ?? ',');
    database.spend(texts.reduce((sum, text) => sum + text.length + by.length, 0) / BYTES_PER_WORK);
    return texts.join(by);
  });
}

function deciding(name: string, input: Typed): Fold {
  if (!areAlike(input.type, 'boolean')) throw new SqlError(`function ${name}(${typeName(input)}) does not exist`);
  return reducing(input, (a, b) => (name === 'bool_and' ? a && b : a || b));
}

export const AGGREGATES = new Map<string, (input: Typed, database: Database) => Fold>([
  ['count', () => reducing({ type: 'integer' }, (count) => Number(count) + 1, 0)],
  ['sum', (input) => summing('sum', input)],
  ['avg', (input) => summing('avg', input)],
  ['min', (input) => reducing(input, (a, b) => (compare(a, b) <= 0 ? a : b))],
  ['max', (input) => reducing(input, (a, b) => (compare(a, b) >= 0 ? a : b))],
  ['bool_and', (input) => deciding('bool_and', input)],
  ['bool_or', (input) => deciding('bool_or', input)],
  ['array_agg', (input) => collecting({ type: 'array', element: input.type }, (values) => values)],
  ['string_agg', joining],
]);
