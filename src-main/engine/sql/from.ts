import type { Expr, From, FromCall, JoinClause, Name } from 'pgsql-ast-parser';
import { NotSimulated } from '../errors.ts';
import { compile } from './expressions.ts';
import { type KeyRange, type Row, SqlError, type Table } from './model.ts';
import { condition, operate } from './operators.ts';
import { positionOf } from './parse.ts';
import { type Scope, type Source, type Term, typeOf } from './scope.ts';
import { isList, isNumber } from './values.ts';

const ROW_WORK = 4;
const MIRRORED: Readonly<Record<string, string>> = { '=': '=', '<': '>', '<=': '>=', '>': '<', '>=': '<=' };

/** One loop of the nested loops that join the sources. */
export interface Level {
  source: Source;
  outer: boolean;
  on: Term[];
  where: Term[];
  /** Comparisons of the key with what is known before the loop starts. */
  bounds: { op: string; term: Term }[];
  descending: boolean;
}

export const noRelation = (name: Name & { schema?: string }): SqlError =>
  new SqlError(`relation "${name.schema ? `${name.schema}.` : ''}${name.name}" does not exist`, {
    position: positionOf(name),
  });

function functionTable(call: FromCall, scope: Scope): Table {
  const name = call.alias?.name ?? call.function.name;
  if (call.withOrdinality) throw new NotSimulated('WITH ORDINALITY');
  if (call.function.name !== 'unnest' && call.function.name !== 'generate_series') {
    const term = compile(call, scope);
    return { columns: [{ name, ...typeOf(term) }], rows: () => [[term.run()]] };
  }
  const args = call.args.map((arg) => compile(arg, scope));
  const [first] = args;
  if (
    call.function.name === 'unnest'
      ? first?.type !== 'array'
      : args.length < 2 || args.some((arg) => arg.type !== 'integer')
  )
    throw new NotSimulated(`${call.function.name} with these arguments`);
  function* rows(): Generator<Row> {
    const [from = null, to = null, step = 1] = args.map((arg) => arg.run());
    if (isList(from)) yield* from.map((item) => [item]);
    if (typeof from !== 'number' || typeof to !== 'number' || typeof step !== 'number') return;
    if (step === 0) throw new SqlError('step size cannot equal zero');
    for (let value = from; step > 0 ? value <= to : value >= to; value += step) yield [value];
  }
  return { columns: [{ name, type: first?.element ?? 'integer' }], rows };
}

function renamed(table: Table, names: readonly Name[] | null | undefined): Table {
  if (!names) return table;
  const columns = table.columns.map((column, index) => ({ ...column, name: names[index]?.name ?? column.name }));
  return { columns, key: table.key, rows: (range) => table.rows(range) };
}

function open(from: From, scope: Scope): [alias: string, table: Table] {
  if (from.type === 'statement') return [from.alias, renamed(scope.plan(from.statement, scope), from.columnNames)];
  if (from.type === 'call')
    return [from.alias?.name ?? from.function.name, renamed(functionTable(from, scope), from.alias?.columns)];
  const { name } = from;
  const table = (name.schema ? undefined : scope.tableNamed(name.name)) ?? scope.database.table(name);
  if (!table) throw noRelation(name);
  return [name.alias ?? name.name, renamed(table, name.columnNames)];
}

export function conjuncts(expr: Expr | null | undefined): Expr[] {
  if (expr?.type === 'binary' && expr.op === 'AND') return [...conjuncts(expr.left), ...conjuncts(expr.right)];
  return expr ? [expr] : [];
}

/** Compiles, and says which is the last source that the expression needs. */
function placed(expr: Expr, scope: Scope): { term: Term; depth: number } {
  const before = scope.references.length;
  const term = compile(expr, scope);
  const depths = scope.references.slice(before).map(({ source }) => scope.sources.indexOf(source));
  return { term, depth: Math.max(-1, ...depths) };
}

function comparisonsIn(expr: Expr): [column: Expr, op: string, other: Expr][] {
  if (expr.type === 'ternary' && expr.op === 'BETWEEN')
    return [
      [expr.value, '>=', expr.lo],
      [expr.value, '<=', expr.hi],
    ];
  const mirrored = expr.type === 'binary' && MIRRORED[expr.op];
  if (!mirrored) return [];
  return [
    [expr.left, expr.op, expr.right],
    [expr.right, mirrored, expr.left],
  ];
}

function narrow(level: Level, expr: Expr, scope: Scope): void {
  for (const [column, op, other] of comparisonsIn(expr)) {
    const found = column.type === 'ref' ? scope.find(column) : undefined;
    if (found?.source !== level.source || found.index !== level.source.table.key) continue;
    if (other.type === 'call') continue;
    // It is compiled a second time here, which for subqueries inside subqueries doubles at each level.
    scope.database.spend(JSON.stringify(other).length);
    const { term, depth } = placed(other, scope);
    if (isNumber(term.type) && depth < scope.sources.indexOf(level.source)) level.bounds.push({ op, term });
  }
}

export function addSource(scope: Scope, alias: string, table: Table, join?: JoinClause | null): Level {
  const { database } = scope;
  if (join?.type === 'RIGHT JOIN' || join?.type === 'FULL JOIN') throw new NotSimulated(join.type);
  if (scope.sources.some((source) => source.alias === alias))
    throw new SqlError(`table name "${alias}" specified more than once`);
  const merged = join?.using?.map(({ name }) => name) ?? [];
  const source: Source = { alias, table, row: [], merged };
  scope.sources.push(source);
  const on = merged.map((name) =>
    operate(
      '=',
      scope.column({ type: 'ref', name }),
      scope.column({ type: 'ref', name, table: { name: alias } }),
      database,
    ),
  );
  const level: Level = { source, outer: join?.type === 'LEFT JOIN', on, where: [], bounds: [], descending: false };
  for (const expr of conjuncts(join?.on)) {
    on.push(condition(compile(expr, scope), 'JOIN/ON', database));
    narrow(level, expr, scope);
  }
  return level;
}

export const addFrom = (scope: Scope, from: From): Level => addSource(scope, ...open(from, scope), from.join);

/** Tests each part of WHERE in the outermost loop that can. */
export function addFilter(levels: readonly Level[], where: Expr | null | undefined, scope: Scope): void {
  for (const expr of conjuncts(where)) {
    const { term, depth } = placed(expr, scope);
    const level = levels[Math.max(0, depth)];
    if (!level) continue;
    level.where.push(condition(term, 'WHERE', scope.database));
    narrow(level, expr, scope);
  }
}

function rangeOf({ bounds, descending }: Level): KeyRange {
  const range = { from: -Infinity, to: Infinity, descending };
  for (const { op, term } of bounds) {
    const value = term.run();
    if (typeof value !== 'number') return { from: 1, to: 0, descending };
    if (op[0] !== '<') range.from = Math.max(range.from, Math.ceil(value));
    if (op[0] !== '>') range.to = Math.min(range.to, Math.floor(value));
  }
  return range;
}

const allHold = (terms: readonly Term[]): boolean => terms.every((term) => term.run() === true);

/** Moves the sources through every combination of rows that passes, and yields at each. */
export function* combinations(levels: readonly Level[], scope: Scope, depth = 0): Generator<void> {
  const level = levels[depth];
  if (!level) return yield;
  const { source } = level;
  const isLast = depth === levels.length - 1;
  let matched = false;
  scope.database.spend(ROW_WORK);
  for (const row of source.table.rows(rangeOf(level))) {
    scope.database.spend(ROW_WORK);
    source.row = row;
    if (!allHold(level.on)) continue;
    matched = true;
    if (!allHold(level.where)) continue;
    if (isLast) yield;
    else yield* combinations(levels, scope, depth + 1);
  }
  source.row = [];
  if (level.outer && !matched && allHold(level.where)) yield* combinations(levels, scope, depth + 1);
}
