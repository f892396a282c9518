import type { Bytes } from '../text/bytes.ts';

/** Times are milliseconds since 1970, intervals are milliseconds, a `regclass` is a relation's number and a `pg_lsn` an offset. */
export type Value = null | boolean | number | Bytes | readonly Value[];
export type Row = readonly Value[];

/** `unknown` is a quoted literal or NULL, which takes its type from where it is used. */
export type SqlType =
  | 'integer'
  | 'numeric'
  | 'text'
  | 'boolean'
  | 'timestamptz'
  | 'timestamp'
  | 'date'
  | 'interval'
  | 'regclass'
  | 'pg_lsn'
  | 'array'
  | 'unknown';

export interface Typed {
  type: SqlType;
  /** Digits after the point of a `numeric`. Without it, as many as the value needs. */
  scale?: number;
  element?: SqlType;
}

export interface Column extends Typed {
  name: Bytes;
}

/** Both ends count. */
export interface KeyRange {
  from: number;
  to: number;
  descending: boolean;
}

export const ALL_KEYS: KeyRange = { from: -Infinity, to: Infinity, descending: false };

export interface Table {
  columns: readonly Column[];
  /** Columns that the real table has and this one lacks. They are refused by name. */
  notSimulated?: readonly Bytes[];
  /** The integer column that `rows` is ordered and narrowed by. A table without one ignores the range. */
  key?: number;
  count?(): number;
  rows(range: KeyRange): Iterable<Row>;
}

export interface WritableTable extends Table {
  /** `removed` came from `rows`. In `added`, undefined asks for the column's default. Returns the rows as stored. */
  write(removed: readonly Row[], added: readonly (readonly (Value | undefined)[])[]): Row[];
}

export interface SqlFunction {
  /** Arguments are converted to these. `any` takes what comes. */
  parameters: readonly (SqlType | 'any')[];
  /** How many must be given. By default all. */
  required?: number;
  /** The last parameter may repeat. */
  variadic?: true;
  /** It is called even when an argument is NULL. */
  takesNull?: true;
  returns: SqlType | ((args: readonly (Typed & { constant?: Value })[]) => Typed);
  call(args: readonly Value[], database: Database, types: readonly Typed[]): Value;
}

export interface RelationName {
  name: Bytes;
  schema?: Bytes;
}

/** What a statement runs against. */
export interface Database {
  now: number;
  spend(work: number): void;
  table(name: RelationName): Table | undefined;
  writableTable(name: RelationName): WritableTable | undefined;
  /** The dialect's own functions, which come before the common ones. Keywords such as `current_user` are among them. */
  functionNamed?(name: string): SqlFunction | undefined;
  relationId?(name: Bytes): number;
  relationName?(id: number): Bytes | undefined;
}

export interface Result {
  /** Undefined for a write without RETURNING. */
  columns?: readonly Column[];
  rows: Row[];
  /** Rows returned or written. */
  count: number;
}

/** The statement is wrong, in PostgreSQL's words. `position` is an offset in its text. */
export class SqlError extends Error {
  position: number | undefined;
  readonly detail: Bytes | undefined;
  readonly hint: Bytes | undefined;

  constructor(message: Bytes, more: { position?: number; detail?: Bytes; hint?: Bytes } = {}) {
    super(message);
    this.position = more.position;
    this.detail = more.detail;
    this.hint = more.hint;
  }
}
