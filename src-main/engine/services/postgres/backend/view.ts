import type { Column, SqlType, Table, Value } from '../../../sql/model.ts';
import { wordsOf } from '../../../text/bytes.ts';
import type { Backend } from './backend.ts';

export type View = (backend: Backend) => Table;
export type Fields = Readonly<Record<string, Value | undefined>>;

const TYPES: Readonly<Record<string, SqlType>> = {
  int: 'integer',
  bool: 'boolean',
  time: 'timestamptz',
  span: 'interval',
  list: 'array',
  lsn: 'pg_lsn',
};

/** `heading` lists the columns as `name` for text or `name:type`. A field that a record lacks is NULL. */
export function view(heading: string, records: (backend: Backend) => readonly Fields[]): View {
  const columns = wordsOf(heading).map((word): Column => {
    const [name = '', type = ''] = word.split(':');
    return { name, type: TYPES[type] ?? 'text' };
  });
  return (backend) => {
    const rows = records(backend).map((record) => columns.map(({ name }) => record[name] ?? null));
    backend.spend(rows.length * columns.length);
    return { columns, rows: () => rows };
  };
}
