import { COLUMNS, isTable } from '../../../services/shop/tables.ts';
import type { ColumnDefinition } from '../../../sql/counted.ts';
import type { Row, Table } from '../../../sql/model.ts';
import { type Bytes, lowerCase, upperCase } from '../../../text/bytes.ts';

export const TABLE_NAMES = Object.keys(COLUMNS).filter(isTable);

function declaration(column: ColumnDefinition): Bytes {
  const constraints = [
    column.key && 'PRIMARY KEY',
    column.notNull && 'NOT NULL',
    column.default && `DEFAULT ${column.default}`,
  ];
  return [column.name, upperCase(column.type), ...constraints.filter(Boolean)].join(' ');
}

export const creationOf = (name: keyof typeof COLUMNS): Bytes =>
  `CREATE TABLE ${name} (\n${COLUMNS[name].map((column) => `  ${declaration(column)}`).join(',\n')}\n)`;

export const isSchemaTable = (name: Bytes): boolean => /^sqlite_(master|schema)$/i.test(name);

export const SCHEMA_TABLE: Table = {
  columns: ['type', 'name', 'tbl_name', 'rootpage', 'sql'].map((name) => ({
    name,
    type: name === 'rootpage' ? 'integer' : 'text',
  })),
  rows: () => TABLE_NAMES.map((name, index) => ['table', name, name, index + 2, creationOf(name)]),
};

export const TABLE_INFO_HEADINGS = ['cid', 'name', 'type', 'notnull', 'dflt_value', 'pk'];

export function tableInfo(table: Bytes): Row[] {
  const name = lowerCase(table);
  return (isTable(name) ? COLUMNS[name] : []).map((column, index) => [
    index,
    column.name,
    upperCase(column.type),
    column.notNull ?? false,
    column.default ?? null,
    column.key ?? false,
  ]);
}
