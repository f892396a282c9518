import type { DataTypeDef, Expr, ExprBinary, ExprCall, ExprCase, ExprUnary, SelectStatement } from 'pgsql-ast-parser';
import { NotSimulated } from '../errors.ts';
import { callAggregate, callFunction } from './calls.ts';
import { SqlError, type Typed, type Value } from './model.ts';
import { condition, junction, negation, operate } from './operators.ts';
import { positionOf, type Written } from './parse.ts';
import { adapt, cast, commonType, fingerprint, literal, type Scope, type Term, typeOf } from './scope.ts';
import { isList, typeNamed } from './values.ts';

const NULL = literal(null, { type: 'unknown' });
const QUANTIFIERS = ['any', 'some', 'all'];

const isQuery = (expr: Expr): expr is SelectStatement =>
  ['select', 'union', 'union all', 'values', 'with', 'with recursive'].includes(expr.type);

export function declaredType(type: DataTypeDef): string {
  if (type.kind === 'array') return `${declaredType(type.arrayOf)}[]`;
  return type.config?.length ? `${type.name}(${type.config.join(',')})` : type.name;
}

/** The first column of a subquery, as an array. It runs once unless it uses an outer row. */
function subquery(statement: SelectStatement, scope: Scope, most = Infinity): Term & { item: Typed; width: number } {
  const before = scope.uses;
  const query = scope.plan(statement, scope);
  const isCorrelated = scope.uses > before;
  const item = typeOf(query.columns[0] ?? NULL);
  let known: Value[] | undefined;
  const run = (): Value => {
    if (known && !isCorrelated) return known;
    known = [];
    for (const row of query.rows()) if (known.push(row[0] ?? null) >= most) break;
    return known;
  };
  return { type: 'array', element: item.type, item, width: query.columns.length, run };
}

function oneColumn(statement: SelectStatement, scope: Scope, most?: number): Term & { item: Typed } {
  const term = subquery(statement, scope, most);
  if (term.width !== 1) throw new SqlError('subquery must return only one column');
  return term;
}

function itemsOf(term: Term): readonly Value[] {
  const value = term.run();
  return isList(value) ? value : [];
}

function scalar(statement: SelectStatement, scope: Scope): Term {
  const values = oneColumn(statement, scope, 2);
  const run = (): Value => {
    const items = itemsOf(values);
    if (items.length > 1) throw new SqlError('more than one row returned by a subquery used as an expression');
    return items[0] ?? null;
  };
  return { ...values.item, run };
}

function quantified(op: string, left: Term, set: Expr, wantsAll: boolean, scope: Scope): Term {
  const { database } = scope;
  const given = isQuery(set) ? oneColumn(set, scope) : compile(set, scope);
  const array = adapt(given, { type: 'array', element: left.type }, database);
  if (array.type !== 'array') throw new SqlError('op ANY/ALL (array) requires array on right side');
  let item: Value = null;
  const test = operate(op, left, { type: array.element ?? 'text', run: () => item }, database);
  const run = (): Value => {
    const items = array.run();
    if (!isList(items)) return null;
    database.spend(items.length);
    let result: Value = wantsAll;
    for (item of items) {
      const outcome = test.run();
      if (outcome === !wantsAll) return outcome;
      if (outcome === null) result = null;
    }
    return result;
  };
  return { type: 'boolean', run };
}

function binary({ op, left, right }: ExprBinary, scope: Scope): Term {
  const { database } = scope;
  const first = compile(left, scope);
  if (op === 'IN' || op === 'NOT IN') {
    const equals = (item: Expr): Term => operate('=', first, compile(item, scope), database);
    const found = isQuery(right)
      ? quantified('=', first, right, false, scope)
      : junction(true, (right.type === 'list' ? right.expressions : [right]).map(equals));
    return op === 'IN' ? found : negation(found);
  }
  if (right.type === 'call' && QUANTIFIERS.includes(right.function.name) && right.args[0])
    return quantified(op, first, right.args[0], right.function.name === 'all', scope);
  return operate(op, first, compile(right, scope), database);
}

function unary({ op, operand }: ExprUnary, scope: Scope): Term {
  const term = compile(operand, scope);
  if (op === '+') return term;
  if (op === '-') return operate('*', term, literal(-1, { type: 'integer' }), scope.database);
  if (op === 'NOT') return negation(condition(term, op, scope.database));
  const sought = op.endsWith('NULL') ? null : op.endsWith('TRUE');
  const tested = sought === null ? term : condition(term, op, scope.database);
  const negated = op.includes('NOT');
  return { type: 'boolean', run: () => (tested.run() === sought) !== negated };
}

function choice(expr: ExprCase, scope: Scope): Term {
  const { database } = scope;
  const subject = expr.value && compile(expr.value, scope);
  const tests = expr.whens.map(({ when }) => {
    const term = compile(when, scope);
    return subject ? operate('=', subject, term, database) : condition(term, 'CASE/WHEN', database);
  });
  const given = [...expr.whens.map(({ value }) => compile(value, scope)), expr.else ? compile(expr.else, scope) : NULL];
  const typed = commonType(given, 'CASE');
  const results = given.map((term) => adapt(term, typed, database));
  return { ...typed, run: () => results.at(tests.findIndex((test) => test.run() === true))?.run() ?? null };
}

function call(expr: ExprCall, scope: Scope): Term {
  const { name } = expr.function;
  const [first] = expr.args;
  const all = (args: readonly Expr[]): Term[] => args.map((arg) => compile(arg, scope));
  if (expr.over) throw new NotSimulated('a window function');
  if (name === 'unnest' || name === 'generate_series') throw new NotSimulated(`${name} outside FROM`);
  if (name === 'position' && first?.type === 'binary' && first.op === 'IN')
    return callFunction('strpos', all([first.right, first.left]), scope);
  if (name === 'exists' && first && isQuery(first)) {
    const found = subquery(first, scope, 1);
    return { type: 'boolean', run: () => itemsOf(found).length > 0 };
  }
  return callAggregate(expr, scope, compile) ?? callFunction(name, all(expr.args), scope);
}

function array(items: readonly Expr[], scope: Scope): Term {
  const given = items.map((item) => compile(item, scope));
  const typed = commonType(given, 'ARRAY');
  if (typed.type === 'array') throw new NotSimulated('an array of arrays');
  const terms = given.map((term) => adapt(term, typed, scope.database));
  return { type: 'array', element: typed.type, run: () => terms.map((term) => term.run()) };
}

function compileNode(expr: Expr, scope: Scope): Term {
  const { database } = scope;
  const sub = (inner: Expr): Term => compile(inner, scope);
  if (isQuery(expr)) return scalar(expr, scope);
  switch (expr.type) {
    case 'null':
      return NULL;
    case 'string':
      return literal(expr.value, { type: 'unknown' });
    case 'integer':
    case 'boolean':
      return literal(expr.value, { type: expr.type });
    case 'numeric':
      return literal(expr.value, { type: 'numeric', scale: (expr as Written).scale });
    case 'ref':
      return scope.column(expr);
    case 'keyword':
      return callFunction(expr.keyword, [], scope);
    case 'cast':
      return cast(sub(expr.operand), typeNamed(declaredType(expr.to)), database);
    case 'binary':
      return binary(expr, scope);
    case 'unary':
      return unary(expr, scope);
    case 'ternary': {
      const value = sub(expr.value);
      const bounds = [operate('>=', value, sub(expr.lo), database), operate('<=', value, sub(expr.hi), database)];
      return expr.op === 'BETWEEN' ? junction(false, bounds) : negation(junction(false, bounds));
    }
    case 'case':
      return choice(expr, scope);
    case 'call':
      return call(expr, scope);
    case 'extract':
      return callFunction('extract', [literal(expr.field.name, { type: 'text' }), sub(expr.from)], scope);
    case 'substring': {
      const from = expr.from ? sub(expr.from) : literal(1, { type: 'integer' });
      return callFunction('substring', [sub(expr.value), from, ...(expr.for ? [sub(expr.for)] : [])], scope);
    }
    case 'array':
      return array(expr.expressions, scope);
    case 'array select':
      return oneColumn(expr.select, scope);
    case 'arrayIndex': {
      const [items, index] = [sub(expr.array), sub(expr.index)];
      return { type: items.element ?? 'text', run: () => itemsOf(items)[Number(index.run()) - 1] ?? null };
    }
    default:
      throw new NotSimulated(`an expression of the kind "${expr.type}"`);
  }
}

/** The parser keeps no place for an operator, so this takes it to be one space before its right side. */
function operatorPosition({ op, right }: ExprBinary): number | undefined {
  const start = positionOf(right);
  return start && Math.max(0, start - op.length - 1);
}

export function compile(expr: Expr, scope: Scope): Term {
  const before = scope.ungrouped.length;
  try {
    const term = compileNode(expr, scope);
    if (scope.groupedBy.size > 0 && scope.groupedBy.has(fingerprint(expr))) scope.ungrouped.length = before;
    // Operators may run an operand several times, so each run of a compound one is paid for.
    if (term.constant !== undefined || expr.type === 'ref') return term;
    const run = (): Value => {
      scope.database.spend(1);
      return term.run();
    };
    return { ...typeOf(term), run };
  } catch (error) {
    if (error instanceof SqlError)
      error.position ??= expr.type === 'binary' ? operatorPosition(expr) : positionOf(expr);
    throw error;
  }
}

/** The heading that PostgreSQL gives a column with no alias. */
export function headingOf(expr: Expr): string {
  if (expr.type === 'ref') return expr.name;
  if (expr.type === 'call') return expr.function.name;
  if (expr.type === 'keyword') return expr.keyword;
  if (expr.type === 'arrayIndex') return headingOf(expr.array);
  if (['case', 'extract', 'substring', 'array'].includes(expr.type)) return expr.type;
  const first = expr.type === 'select' ? expr.columns?.[0] : undefined;
  if (first) return first.alias?.name ?? headingOf(first.expr);
  if (expr.type !== 'cast') return '?column?';
  const inner = headingOf(expr.operand);
  return inner === '?column?' ? declaredType(expr.to).replace(/[([].*/, '') : inner;
}
