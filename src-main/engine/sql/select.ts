import type { Expr, OrderByStatement, SelectFromStatement } from 'pgsql-ast-parser';
import { isStar } from './calls.ts';
import { compile } from './expressions.ts';
import { addFilter, addFrom, addSource, combinations, type Level } from './from.ts';
import { ALL_KEYS, type Row, SqlError, type Table, type Value } from './model.ts';
import { condition } from './operators.ts';
import { columnsOf, type Output, outputNamed, outputsOf } from './projection.ts';
import { type Accumulator, type Aggregate, cast, fingerprint, type Query, type Scope, type Term } from './scope.ts';
import { compare } from './values.ts';

const GROUP_WORK = 20;
const SORT_WORK = 5;
const ONE_EMPTY_ROW: Table = { columns: [], rows: () => [[]] };

type SortKey = Pick<OrderByStatement, 'order' | 'nulls'> & { index: number };

function* grouped(
  each: Iterable<void>,
  keys: readonly Term[],
  aggregates: readonly Aggregate[],
  scope: Scope,
): Generator<void> {
  const groups = new Map<Value, { rows: Row[]; states: Accumulator[] }>();
  const groupFor = (identity: Value): Accumulator[] => {
    let group = groups.get(identity);
    if (!group) {
      scope.database.spend(GROUP_WORK * (1 + aggregates.length));
      group = { rows: scope.sources.map(({ row }) => row), states: aggregates.map(({ start }) => start()) };
      groups.set(identity, group);
    }
    return group.states;
  };
  const only = keys.length === 1 && keys[0]?.type !== 'array' ? keys[0] : undefined;
  const whole = keys.length === 0 ? groupFor(null) : undefined;
  for (const _ of each) {
    scope.database.spend(keys.length + aggregates.length);
    for (const state of whole ?? groupFor(only ? only.run() : JSON.stringify(keys.map((key) => key.run()))))
      state.add();
  }
  for (const { rows, states } of groups.values()) {
    for (const [index, source] of scope.sources.entries()) source.row = rows[index] ?? [];
    for (const [index, aggregate] of aggregates.entries()) aggregate.value = states[index]?.result() ?? null;
    yield;
  }
}

export function* distinct(rows: Iterable<Row>, indexes: readonly number[], scope: Scope): Generator<Row> {
  const seen = new Set<string>();
  for (const row of rows) {
    scope.database.spend(2 * indexes.length);
    const identity = JSON.stringify(indexes.map((index) => row[index]));
    if (!seen.has(identity)) yield row;
    seen.add(identity);
  }
}

/** Sorts, keeping no more than it needs for the first `wanted` rows. */
function sorted(rows: Iterable<Row>, keys: readonly SortKey[], wanted: number, scope: Scope): Row[] {
  const order = (a: Row, b: Row): number => {
    for (const { index, order: direction, nulls } of keys) {
      const [left, right] = [a[index] ?? null, b[index] ?? null];
      const result = compare(left, right);
      const reversed = nulls && (left === null || right === null) ? nulls === 'FIRST' : direction === 'DESC';
      if (result !== 0) return reversed ? -result : result;
    }
    return 0;
  };
  let kept: Row[] = [];
  let worst: Row | undefined;
  for (const row of rows) {
    if (worst && order(row, worst) >= 0) continue;
    scope.database.spend(SORT_WORK);
    if (kept.push(row) <= 2 * wanted + 100) continue;
    kept = kept.sort(order).slice(0, wanted);
    worst = kept.at(-1);
  }
  return kept.sort(order);
}

function refuseUngrouped(scope: Scope, groupBy: readonly Expr[]): void {
  const keys = groupBy.flatMap((expr) => (expr.type === 'ref' && scope.find(expr)) || []);
  for (const { source, index, position } of scope.ungrouped) {
    if (keys.some((key) => key.source === source && [index, source.table.key].includes(key.index))) continue;
    const column = `${source.alias}.${source.table.columns[index]?.name}`;
    const message = `column "${column}" must appear in the GROUP BY clause or be used in an aggregate function`;
    throw new SqlError(message, { position });
  }
}

/** `count(*)`, `min(key)` and `max(key)` of a whole table need no scan. */
function shortcut({ expr }: Output, { table }: Level['source']): (() => Value) | undefined {
  if (expr.type !== 'call' || expr.filter || expr.distinct) return undefined;
  const [[arg], { name }, { key, count }] = [expr.args, expr.function, table];
  const isKey = key !== undefined && arg?.type === 'ref' && arg.name === table.columns[key]?.name;
  if (name === 'count' && count && (isStar(arg) || isKey || arg?.type === 'integer')) return () => count.call(table);
  if (!isKey || (name !== 'min' && name !== 'max')) return undefined;
  return () => {
    const [first] = table.rows({ ...ALL_KEYS, descending: name === 'max' });
    return first?.[key] ?? null;
  };
}

function bound(expr: Expr | null | undefined, clause: string, outer: Scope): () => number | undefined {
  const term = expr && cast(compile(expr, outer.child()), { type: 'integer' }, outer.database);
  return () => {
    const value = term?.run();
    if (typeof value === 'number' && value < 0) throw new SqlError(`${clause} must not be negative`);
    return typeof value === 'number' ? value : undefined;
  };
}

export function planSelect(select: SelectFromStatement, outer: Scope): Query {
  const scope = outer.child();
  const levels = select.from?.map((from) => addFrom(scope, from)) ?? [addSource(scope, '', ONE_EMPTY_ROW)];
  addFilter(levels, select.where, scope);
  const outputs = outputsOf(select.columns ?? [], scope);
  const groupBy = (select.groupBy ?? []).map((expr) =>
    expr.type === 'ref' && scope.find(expr) ? expr : (outputs[outputNamed(expr, outputs, 'GROUP BY')]?.expr ?? expr),
  );
  const groupKeys = groupBy.map((expr) => compile(expr, scope));

  const aggregates: Aggregate[] = [];
  scope.aggregates = aggregates;
  scope.groupedBy = new Set(groupBy.map(fingerprint));
  scope.ungrouped.length = 0;
  const terms = outputs.map(({ term }) => term());
  const place = (expr: Expr): number => {
    const index = outputNamed(expr, outputs, 'ORDER BY');
    return index >= 0 ? index : terms.push(compile(expr, scope)) - 1;
  };
  const having = select.having && condition(compile(select.having, scope), 'HAVING', scope.database);
  const sortKeys = (select.orderBy ?? []).map((key): SortKey => ({ ...key, index: place(key.by) }));
  const distinctOn = Array.isArray(select.distinct) ? select.distinct.map(place) : undefined;
  const isGrouped = groupBy.length > 0 || aggregates.length > 0 || Boolean(having);
  if (isGrouped) refuseUngrouped(scope, groupBy);

  const [first] = levels;
  const leading = sortKeys[0] && (outputs[sortKeys[0].index]?.expr ?? select.orderBy?.[0]?.by);
  const sortColumn = !isGrouped && leading?.type === 'ref' ? scope.find(leading) : undefined;
  const comesSorted =
    first !== undefined &&
    sortColumn?.source === first.source &&
    sortColumn.index === first.source.table.key &&
    (levels.length === 1 || sortKeys.length === 1);
  if (comesSorted) first.descending = sortKeys[0]?.order === 'DESC';
  const isWholeTable = first && levels.length === 1 && !select.where && !having && groupBy.length === 0;
  const shortcuts = isWholeTable && isGrouped ? outputs.flatMap((output) => shortcut(output, first.source) ?? []) : [];

  function* produce(): Generator<Row> {
    if (shortcuts.length > 0 && shortcuts.length === terms.length) return yield shortcuts.map((answer) => answer());
    const each = combinations(levels, scope);
    for (const _ of isGrouped ? grouped(each, groupKeys, aggregates, scope) : each) {
      scope.database.spend(terms.length / 2);
      if (!having || having.run() === true) yield terms.map((term) => term.run());
    }
  }

  const limit = bound(select.limit?.limit, 'LIMIT', outer);
  const offset = bound(select.limit?.offset, 'OFFSET', outer);
  function* rows(): Generator<Row> {
    const start = offset() ?? 0;
    const end = start + (limit() ?? Infinity);
    if (end === start) return;
    let found: Iterable<Row> = produce();
    if (select.distinct === 'distinct') found = distinct(found, [...outputs.keys()], scope);
    if (sortKeys.length > 0 && !comesSorted) found = sorted(found, sortKeys, distinctOn ? Infinity : end, scope);
    if (distinctOn) found = distinct(found, distinctOn, scope);
    let index = 0;
    for (const row of found) {
      if (index++ >= start) yield row.length > outputs.length ? row.slice(0, outputs.length) : row;
      if (index >= end) return;
    }
  }
  return { columns: columnsOf(outputs, terms), rows };
}
