import type { SelectFromUnion, SelectStatement, ValuesStatement, WithStatement } from 'pgsql-ast-parser';
import { NotSimulated } from '../errors.ts';
import { compile } from './expressions.ts';
import { type Row, SqlError } from './model.ts';
import { adapt, commonType, type Query, type Scope } from './scope.ts';
import { distinct, planSelect } from './select.ts';
import { convert } from './values.ts';

function planValues({ values }: ValuesStatement, outer: Scope): Query {
  const scope = outer.child();
  const given = values.map((row) => row.map((expr) => compile(expr, scope)));
  const [first = []] = given;
  if (given.some((row) => row.length !== first.length)) throw new SqlError('VALUES lists must all be the same length');
  const columns = first.map((_, index) => ({
    name: `column${index + 1}`,
    ...commonType(
      given.flatMap((row) => row[index] ?? []),
      'VALUES',
    ),
  }));
  const terms = given.map((row) => row.map((term, index) => adapt(term, columns[index] ?? term, scope.database)));
  return { columns, rows: () => terms.map((row) => row.map((term) => term.run())) };
}

function planUnion(union: SelectFromUnion, outer: Scope): Query {
  // The parser nests to the right, and hangs ORDER BY and LIMIT on the last SELECT.
  const arms = [union.left];
  const operators = [union.type];
  let last = union.right;
  for (; last.type === 'union' || last.type === 'union all'; last = (last as SelectFromUnion).right) {
    arms.push(last.left);
    operators.push(last.type);
  }
  const { orderBy, limit } = last.type === 'select' ? last : { orderBy: undefined, limit: undefined };
  arms.push(last.type === 'select' ? { ...last, orderBy: undefined, limit: undefined } : last);
  const queries = arms.map((arm) => planQuery(arm, outer));
  const headings = queries[0]?.columns ?? [];
  if (queries.some(({ columns }) => columns.length !== headings.length))
    throw new SqlError('each UNION query must have the same number of columns');
  const columns = headings.map(({ name }, index) => ({
    name,
    ...commonType(
      queries.flatMap((query) => query.columns[index] ?? []),
      'UNION',
    ),
  }));
  function* chain(part: readonly Query[]): Generator<Row> {
    for (const query of part)
      for (const row of query.rows())
        yield columns.map((to, index) => convert(row[index] ?? null, query.columns[index] ?? to, to, outer.database));
  }
  const merged = operators.includes('union') ? operators.lastIndexOf('union') + 2 : 0;
  function* rows(): Generator<Row> {
    yield* distinct(chain(queries.slice(0, merged)), [...columns.keys()], outer);
    yield* chain(queries.slice(merged));
  }
  const scope = outer.child();
  scope.named.set('union', { columns, rows });
  const from = [{ type: 'table', name: { name: 'union' } } as const];
  return planSelect({ type: 'select', columns: [{ expr: { type: 'ref', name: '*' } }], from, orderBy, limit }, scope);
}

function planWith(statement: WithStatement, outer: Scope): Query {
  const scope = outer.child();
  const planPart = (part: WithStatement['in']): Query => {
    if (part.type === 'insert' || part.type === 'update' || part.type === 'delete')
      throw new NotSimulated('a write together with WITH');
    return planQuery(part, scope);
  };
  for (const { alias, statement: part } of statement.bind) scope.named.set(alias.name, planPart(part));
  return planPart(statement.in);
}

export function planQuery(statement: SelectStatement, outer: Scope): Query {
  if (statement.type === 'select') return planSelect(statement, outer);
  if (statement.type === 'values') return planValues(statement, outer);
  if (statement.type === 'with') return planWith(statement, outer);
  if (statement.type === 'with recursive') throw new NotSimulated('WITH RECURSIVE');
  return planUnion(statement, outer);
}
