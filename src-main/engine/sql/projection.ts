import type { Expr, SelectedColumn } from 'pgsql-ast-parser';
import { compile, headingOf } from './expressions.ts';
import { type Column, SqlError } from './model.ts';
import { positionOf } from './parse.ts';
import { type Scope, type Term, typeOf } from './scope.ts';

export interface Output {
  name: string;
  expr: Expr;
  /** Compiles it. A column that `*` stands for goes by its place, since a subquery's names may repeat. */
  term(): Term;
}

/** The list after SELECT or RETURNING, with each `*` spelt out. */
export function outputsOf(selected: readonly SelectedColumn[], scope: Scope): Output[] {
  return selected.flatMap(({ expr, alias }): Output[] => {
    if (expr.type !== 'ref' || expr.name !== '*')
      return [{ name: alias?.name ?? headingOf(expr), expr, term: () => compile(expr, scope) }];
    const position = positionOf(expr);
    if (alias) throw new SqlError(`syntax error at or near "${alias.name}"`, { position: positionOf(alias) });
    const sources = scope.sources.filter(
      (source) => source.alias !== '' && source.alias === (expr.table?.name ?? source.alias),
    );
    if (sources.length === 0 && expr.table)
      throw new SqlError(`missing FROM-clause entry for table "${expr.table.name}"`, { position });
    if (sources.length === 0) throw new SqlError('SELECT * with no tables specified is not valid', { position });
    return sources.flatMap((source) =>
      source.table.columns.flatMap(({ name }, index): Output[] => {
        if (!expr.table && source.merged.includes(name)) return [];
        scope.database.spend(10);
        const ref: Expr = { type: 'ref', name, table: { name: source.alias } };
        return [{ name, expr: ref, term: () => scope.use({ source, index, position }) }];
      }),
    );
  });
}

export const columnsOf = (outputs: readonly Output[], terms: readonly Term[]): Column[] =>
  outputs.map(({ name }, index) => ({ name, ...typeOf(terms[index] ?? { type: 'text' }) }));

/** Which output an item of ORDER BY or GROUP BY names by its number or heading, or -1. */
export function outputNamed(expr: Expr, outputs: readonly Output[], clause: string): number {
  if (expr.type === 'ref' && !expr.table) return outputs.findIndex(({ name }) => name === expr.name);
  if (expr.type !== 'integer') return -1;
  if (outputs[expr.value - 1]) return expr.value - 1;
  throw new SqlError(`${clause} position ${expr.value} is not in select list`, { position: positionOf(expr) });
}
