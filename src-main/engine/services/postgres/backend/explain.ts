import { type Expr, toSql } from 'pgsql-ast-parser';
import { NotSimulated } from '../../../errors.ts';
import { conjuncts } from '../../../sql/from.ts';
import { parseSql } from '../../../sql/parse.ts';
import { planQuery } from '../../../sql/query.ts';
import { Scope } from '../../../sql/scope.ts';
import type { Bytes } from '../../../text/bytes.ts';
import { heapBytes, liveRows, PAGE_BYTES, type Relation } from '../cluster.ts';
import type { Backend, Outcome } from './backend.ts';
import type { Words } from './words.ts';

/** The planner's own defaults, for a column that it has no statistics on. */
const EQUAL_SHARE = 0.005;
const OTHER_SHARE = 1 / 3;
const ROW_COST = 0.01;
const RANDOM_PAGE_COST = 4;

interface Step {
  title: Bytes;
  start: number;
  total: number;
  rows: number;
  details: Bytes[];
}

const equatedColumn = (expr: Expr): string | undefined =>
  expr.type === 'binary' && expr.op === '=' && expr.left.type === 'ref' ? expr.left.name : undefined;

const shown = (exprs: readonly Expr[]): Bytes =>
  exprs.map((expr) => toSql.expr(expr).replace(/\(([\d.]+|'[^']*')\)/g, '$1')).join(' AND ');

function scanOf(table: Relation, conditions: readonly Expr[]): Step {
  const all = liveRows(table);
  const share = conditions.reduce((left, expr) => left * (equatedColumn(expr) ? EQUAL_SHARE : OTHER_SHARE), 1);
  const index = table.indexes.find(({ columns }) => conditions.some((expr) => equatedColumn(expr) === columns[0]));
  const indexed = conditions.filter((expr) => index && equatedColumn(expr) === index.columns[0]);
  const filters = conditions.filter((expr) => !indexed.includes(expr));
  const details = filters.length > 0 ? [`Filter: ${shown(filters)}`] : [];
  const rows = index?.primary ? 1 : Math.max(1, Math.round(all * share));
  if (!index) {
    const total = heapBytes(table) / PAGE_BYTES + all * ROW_COST * (1 + filters.length / 4);
    return { title: `Seq Scan on ${table.name}`, start: 0, total, rows, details };
  }
  const total = 0.42 + (1 + rows) * (RANDOM_PAGE_COST + ROW_COST);
  return {
    title: `Index Scan using ${index.name} on ${table.name}`,
    start: 0.42,
    total,
    rows,
    details: [`Index Cond: ${shown(indexed)}`, ...details],
  };
}

/** Says how a filtered read of one table finds its rows. */
export function explain(backend: Backend, words: Words): Outcome {
  if (/^(analy[sz]e|verbose|\()$/.test(words.next)) throw new NotSimulated('EXPLAIN with ANALYZE or other options');
  const start = words.text.length - words.rest.length;
  const select = parseSql(' '.repeat(start) + words.rest, (work) => backend.spend(work));
  const [from, joined] = (select.type === 'select' && select.from) || [];
  const table = from?.type === 'table' ? backend.relation(from.name) : undefined;
  if (select.type === 'select') planQuery(select, new Scope(backend, planQuery));
  if (
    select.type !== 'select' ||
    !table ||
    joined ||
    select.groupBy ||
    select.orderBy ||
    select.limit ||
    select.distinct
  )
    throw new NotSimulated('EXPLAIN of more than SELECT ... FROM one table WHERE ...');
  const scan = scanOf(table, conjuncts(select.where));
  const line = ({ title, start, total, rows }: Step, width: number): Bytes =>
    `${title}  (cost=${start.toFixed(2)}..${total.toFixed(2)} rows=${rows} width=${width})`;
  const aggregates = select.columns?.some(
    ({ expr }) => expr.type === 'call' && /^(count|sum|avg|min|max)$/.test(expr.function.name),
  );
  const total = scan.total + (scan.rows * ROW_COST) / 4;
  const lines = aggregates
    ? [line({ ...scan, title: 'Aggregate', start: total, total, rows: 1 }, 8), `  ->  ${line(scan, 0)}`]
    : [line(scan, table.rowBytes)];
  const details = scan.details.map((detail) => `${' '.repeat(aggregates ? 8 : 2)}${detail}`);
  return {
    tag: 'EXPLAIN',
    columns: [{ name: 'QUERY PLAN', type: 'text' }],
    rows: [...lines, ...details].map((text) => [text]),
  };
}
