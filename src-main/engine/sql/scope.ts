import type { Expr, ExprRef, SelectStatement } from 'pgsql-ast-parser';
import { NotSimulated } from '../errors.ts';
import type { Bytes } from '../text/bytes.ts';
import { type Column, type Database, type Row, SqlError, type Table, type Typed, type Value } from './model.ts';
import { positionOf } from './parse.ts';
import { areAlike, convert, typeName } from './values.ts';

/** A compiled expression. It reads the row that each source is at. */
export interface Term extends Typed {
  run(): Value;
  /** Set for a literal. */
  constant?: Value;
}

/** One item of FROM. `row` is empty where an outer join found no partner. */
export interface Source {
  alias: Bytes;
  table: Table;
  row: Row;
  /** Columns that USING merged into an earlier source's. */
  merged: readonly Bytes[];
}

export interface Accumulator {
  add(): void;
  result(): Value;
}

export interface Aggregate {
  start(): Accumulator;
  /** Its result for the group that is being put out. */
  value: Value;
}

export interface Reference {
  source: Source;
  index: number;
  position: number | undefined;
}

export interface Query {
  columns: readonly Column[];
  rows(): Iterable<Row>;
}

/** The names that one SELECT can see, and what compiling has learnt about it. */
export class Scope {
  readonly database: Database;
  readonly parent: Scope | undefined;
  /** Compiles a subquery. It is passed in, since queries and expressions hold each other. */
  readonly plan: (statement: SelectStatement, outer: Scope) => Query;
  readonly sources: Source[] = [];
  /** What WITH defined. */
  readonly named = new Map<Bytes, Table>();
  /** Undefined in a clause that allows none. */
  aggregates: Aggregate[] | undefined;
  /** The `fingerprint` of each GROUP BY expression. */
  groupedBy: ReadonlySet<string> = new Set();
  /** Every use of a column of this scope, and those outside any aggregate or grouped expression. */
  readonly references: Reference[] = [];
  readonly ungrouped: Reference[] = [];

  constructor(database: Database, plan: Scope['plan'], parent?: Scope) {
    this.database = database;
    this.plan = plan;
    this.parent = parent;
  }

  child(): Scope {
    return new Scope(this.database, this.plan, this);
  }

  /** Grows whenever a column of this or an outer scope is used. */
  get uses(): number {
    return this.references.length + (this.parent?.uses ?? 0);
  }

  tableNamed(name: Bytes): Table | undefined {
    return this.named.get(name) ?? this.parent?.tableNamed(name);
  }

  /** The column among this scope's own sources. */
  find(ref: ExprRef): Reference | undefined {
    const position = positionOf(ref);
    const found = this.sources.flatMap((source) => {
      if (ref.table ? ref.table.name !== source.alias : source.merged.includes(ref.name)) return [];
      const index = source.table.columns.findIndex(({ name }) => name === ref.name);
      return index < 0 ? [] : { source, index, position };
    });
    if (found.length > 1) throw new SqlError(`column reference "${ref.name}" is ambiguous`, { position });
    return found[0];
  }

  use(reference: Reference): Term {
    const { source, index } = reference;
    this.references.push(reference);
    this.ungrouped.push(reference);
    return { type: 'unknown', ...source.table.columns[index], run: () => source.row[index] ?? null };
  }

  column(ref: ExprRef): Term {
    let knowsTable = false;
    for (let scope: Scope | undefined = this; scope; scope = scope.parent) {
      const reference = scope.find(ref);
      if (reference) return scope.use(reference);
      const named = scope.sources.filter(({ alias }) => alias === (ref.table?.name ?? alias));
      if (named.some(({ table }) => table.notSimulated?.includes(ref.name)))
        throw new NotSimulated(`the column ${ref.name}`);
      knowsTable ||= named.length > 0;
    }
    const position = positionOf(ref);
    if (!ref.table) throw new SqlError(`column "${ref.name}" does not exist`, { position });
    if (knowsTable) throw new SqlError(`column ${ref.table.name}.${ref.name} does not exist`, { position });
    throw new SqlError(`missing FROM-clause entry for table "${ref.table.name}"`, { position });
  }
}

export const fingerprint = (expr: Expr): string =>
  JSON.stringify(expr, (key, value: unknown) => (key === '_location' ? undefined : value));

export const typeOf = ({ type, scale, element }: Typed): Typed => ({ type, scale, element });

export const literal = (constant: Value, typed: Typed): Term => ({ ...typeOf(typed), constant, run: () => constant });

export function cast(term: Term, to: Typed, database: Database): Term {
  if (term.type === to.type && term.scale === to.scale && term.element === to.element) return term;
  if (term.constant !== undefined) return literal(convert(term.constant, term, to, database), to);
  return { ...typeOf(to), run: () => convert(term.run(), term, to, database) };
}

/** Gives a quoted literal the type that its place asks for. */
export const adapt = (term: Term, to: Typed, database: Database): Term =>
  term.type === 'unknown' ? cast(term, { type: to.type, element: to.element }, database) : term;

/** The type that the branches of a CASE, a list or a UNION share. */
export function commonType(types: readonly Typed[], construct: string): Typed {
  const known = types.filter(({ type }) => type !== 'unknown');
  const first = known.find(({ type }) => type === 'numeric') ?? known[0] ?? { type: 'text' };
  const odd = known.find(({ type }) => !areAlike(type, first.type));
  if (odd) throw new SqlError(`${construct} types ${typeName(first)} and ${typeName(odd)} cannot be matched`);
  const agree = known.every(({ type, scale }) => type !== 'numeric' || scale === first.scale);
  return { ...typeOf(first), scale: agree ? first.scale : undefined };
}
