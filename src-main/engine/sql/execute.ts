import type {
  DeleteStatement,
  Expr,
  InsertStatement,
  Name,
  QNameAliased,
  Statement,
  UpdateStatement,
} from 'pgsql-ast-parser';
import { NotSimulated } from '../errors.ts';
import { compile } from './expressions.ts';
import { addFilter, addSource, combinations, type Level, noRelation } from './from.ts';
import {
  type Column,
  type Database,
  type Result,
  type Row,
  SqlError,
  type Value,
  type WritableTable,
} from './model.ts';
import { positionOf } from './parse.ts';
import { columnsOf, outputsOf } from './projection.ts';
import { planQuery } from './query.ts';
import { cast, literal, Scope, type Term } from './scope.ts';
import { areAlike, typeName } from './values.ts';

type Write = InsertStatement | UpdateStatement | DeleteStatement;
type Draft = (Value | undefined)[];

interface Target {
  name: string;
  table: WritableTable;
  level: Level;
  scope: Scope;
}

function targetOf(name: QNameAliased, root: Scope): Target {
  const table = root.database.writableTable(name);
  if (!table) throw noRelation(name);
  const scope = root.child();
  return { name: name.name, table, scope, level: addSource(scope, name.alias ?? name.name, table) };
}

function columnNamed(name: Name, target: Target): [number, Column] {
  const found = [...target.table.columns.entries()].find(([, column]) => column.name === name.name);
  if (found) return found;
  throw new SqlError(`column "${name.name}" of relation "${target.name}" does not exist`, {
    position: positionOf(name),
  });
}

function assignable(term: Term, column: Column, { database }: Scope): Term {
  if (column.type === 'text' || areAlike(term.type, column.type)) return cast(term, column, database);
  throw new SqlError(
    `column "${column.name}" is of type ${typeName(column)} but expression is of type ${typeName(term)}`,
    {
      hint: 'You will need to rewrite or cast the expression.',
    },
  );
}

const isDefault = (expr: Expr): boolean => expr.type === 'default';

function inserted({ insert, columns, onConflict }: InsertStatement, target: Target, root: Scope): Draft[] {
  if (!insert) throw new SqlError('syntax error at end of input');
  if (onConflict) throw new NotSimulated('ON CONFLICT');
  const places = columns?.map((name) => columnNamed(name, target)) ?? [...target.table.columns.entries()];
  const draft = (terms: readonly (Term | undefined)[]): Draft => {
    if (terms.length > places.length) throw new SqlError('INSERT has more expressions than target columns');
    if (columns && terms.length < places.length) throw new SqlError('INSERT has more target columns than expressions');
    const row: Draft = target.table.columns.map(() => undefined);
    root.database.spend(4 * row.length);
    for (const [given, [index, column]] of places.entries()) {
      const term = terms[given];
      if (term) row[index] = assignable(term, column, root).run();
    }
    return row;
  };
  if (insert.type === 'values')
    return insert.values.map((row) => draft(row.map((expr) => (isDefault(expr) ? undefined : compile(expr, root)))));
  const query = planQuery(insert, root);
  return Array.from(query.rows(), (row) =>
    draft(query.columns.map((type, index) => literal(row[index] ?? null, type))),
  );
}

function changed(statement: UpdateStatement | DeleteStatement, target: Target): [Row[], Draft[]] {
  const { level, scope } = target;
  if (statement.type === 'update' && statement.from) throw new NotSimulated('UPDATE with FROM');
  const sets = (statement.type === 'update' ? statement.sets : []).map(({ column: name, value }) => {
    const [index, column] = columnNamed(name, target);
    return { index, term: isDefault(value) ? undefined : assignable(compile(value, scope), column, scope) };
  });
  addFilter([level], statement.where, scope);
  const [removed, added]: [Row[], Draft[]] = [[], []];
  for (const _ of combinations([level], scope)) {
    removed.push(level.source.row);
    if (statement.type === 'delete') continue;
    const row: Draft = [...level.source.row];
    for (const { index, term } of sets) row[index] = term?.run();
    added.push(row);
  }
  return [removed, added];
}

function write(statement: Write, root: Scope): Result {
  const name =
    statement.type === 'insert' ? statement.into : statement.type === 'update' ? statement.table : statement.from;
  const target = targetOf(name, root);
  const outputs = outputsOf(statement.returning ?? [], target.scope);
  const terms = outputs.map(({ term }) => term());
  const [removed, added] =
    statement.type === 'insert' ? [[], inserted(statement, target, root)] : changed(statement, target);
  const stored = target.table.write(removed, added);
  const touched = statement.type === 'delete' ? removed : stored;
  if (!statement.returning) return { rows: [], count: touched.length };
  const rows = touched.map((row) => {
    root.database.spend(terms.length);
    target.level.source.row = row;
    return terms.map((term) => term.run());
  });
  return { columns: columnsOf(outputs, terms), rows, count: rows.length };
}

/** Runs a query or a write that `parseSql` read. Throws `SqlError`, `NotSimulated` or `LimitError`. */
export function execute(statement: Statement, database: Database): Result {
  const root = new Scope(database, planQuery);
  switch (statement.type) {
    case 'insert':
    case 'update':
    case 'delete':
      return write(statement, root);
    case 'select':
    case 'union':
    case 'union all':
    case 'values':
    case 'with':
    case 'with recursive': {
      const query = planQuery(statement, root);
      const rows = [...query.rows()];
      return { columns: query.columns, rows, count: rows.length };
    }
    default:
      throw new NotSimulated(statement.type.toUpperCase());
  }
}

/** The value of an expression that uses no table, such as a column's default. */
export function evaluate(expr: Expr, to: Column, database: Database): Value {
  const scope = new Scope(database, planQuery);
  return assignable(compile(expr, scope), to, scope).run();
}
