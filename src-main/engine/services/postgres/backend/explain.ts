import { type Expr, toSql } from 'pgsql-ast-parser';
import { NotSimulated } from '../../../errors.ts';
import { conjuncts } from '../../../sql/from.ts';
import { parseSql } from '../../../sql/parse.ts';
import { planQuery } from '../../../sql/query.ts';
import { Scope } from '../../../sql/scope.ts';
import type { Bytes } from '../../../text/bytes.ts';
import { heapBytes, liveRows, PAGE_BYTES, type Relation } from '../cluster.ts';
import { indexOn, scanMs } from '../scans.ts';
import type { Backend, Outcome } from './backend.ts';
import type { Words } from './words.ts';

/** The planner's own defaults, for a column that it has no statistics on. */
const EQUAL_SHARE = 0.005;
const OTHER_SHARE = 1 / 3;
const ROW_COST = 0.01;
const RANDOM_PAGE_COST = 4;
const FETCH_MS = 0.021;
const PLANNING_MS = 0.094;

interface Step {
  title: Bytes;
  start: number;
  total: number;
  rows: number;
  details: Bytes[];
  ms: number;
  /** The rows that it reads and throws away. */
  removed: number;
}

const equatedColumn = (expr: Expr): string | undefined =>
  expr.type === 'binary' && expr.op === '=' && expr.left.type === 'ref' ? expr.left.name : undefined;

const shown = (exprs: readonly Expr[]): Bytes =>
  exprs.map((expr) => toSql.expr(expr).replace(/\(([\d.]+|'[^']*')\)/g, '$1')).join(' AND ');

/** The share of rows that a condition keeps, from how the column is filled. */
function shareKept(table: Relation, expr: Expr): number {
  const column = table.columns.find(({ name }) => name === equatedColumn(expr));
  const { key, fill } = column ?? {};
  if (!column) return OTHER_SHARE;
  if (key || (fill && 'pattern' in fill)) return 1 / Math.max(1, liveRows(table));
  if (fill && 'between' in fill) return 1 / (fill.between[1] - fill.between[0] + 1);
  const wanted = expr.type === 'binary' && 'value' in expr.right ? expr.right.value : undefined;
  if (fill && 'oneOf' in fill) return fill.oneOf.filter((value) => value === wanted).length / fill.oneOf.length;
  return EQUAL_SHARE;
}

/** Whether EXPLAIN is to run the query. Its other options add nothing here. */
function readOptions(words: Words): boolean {
  const options = words.take('(') ? words.list(() => words.name()) : [];
  if (options.length > 0 && !words.take(')')) throw new NotSimulated('a value for an option of EXPLAIN');
  while (/^(analy[sz]e|verbose)$/.test(words.next)) options.push(words.name());
  return options.some((option) => option.startsWith('analy'));
}

function scanOf(table: Relation, conditions: readonly Expr[]): Step {
  const all = liveRows(table);
  const share = conditions.reduce((left, expr) => left * shareKept(table, expr), 1);
  const index = conditions.map((expr) => indexOn(table, equatedColumn(expr) ?? '')).find(Boolean);
  const indexed = conditions.filter((expr) => index && equatedColumn(expr) === index.columns[0]);
  const filters = conditions.filter((expr) => !indexed.includes(expr));
  const details = filters.length > 0 ? [`Filter: ${shown(filters)}`] : [];
  const rows = index?.primary ? 1 : Math.max(1, Math.round(all * share));
  if (!index) {
    const total = heapBytes(table) / PAGE_BYTES + all * ROW_COST * (1 + filters.length / 4);
    return {
      title: `Seq Scan on ${table.name}`,
      start: 0,
      total,
      rows,
      details,
      ms: scanMs(table),
      removed: filters.length > 0 ? all - rows : 0,
    };
  }
  const total = 0.42 + (1 + rows) * (RANDOM_PAGE_COST + ROW_COST);
  return {
    title: `Index Scan using ${index.name} on ${table.name}`,
    start: 0.42,
    total,
    rows,
    details: [`Index Cond: ${shown(indexed)}`, ...details],
    ms: FETCH_MS * (1 + rows),
    removed: 0,
  };
}

/** Says how a filtered read of one table finds its rows. */
export function explain(backend: Backend, words: Words): Outcome {
  const runs = readOptions(words);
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
  const ms = scan.ms + (scan.start === 0 ? backend.server.daemon.state.scans.waitMs : 0);
  const actual = (rows: number): Bytes =>
    runs ? ` (actual time=${FETCH_MS}..${ms.toFixed(3)} rows=${rows} loops=1)` : '';
  const line = ({ title, start, total, rows }: Step, width: number): Bytes =>
    `${title}  (cost=${start.toFixed(2)}..${total.toFixed(2)} rows=${rows} width=${width})${actual(rows)}`;
  const aggregates = select.columns?.some(
    ({ expr }) => expr.type === 'call' && /^(count|sum|avg|min|max)$/.test(expr.function.name),
  );
  const total = scan.total + (scan.rows * ROW_COST) / 4;
  const lines = aggregates
    ? [line({ ...scan, title: 'Aggregate', start: total, total, rows: 1 }, 8), `  ->  ${line(scan, 0)}`]
    : [line(scan, table.rowBytes)];
  backend.caller.consulted('plan');
  if (runs) backend.takes(ms);
  if (runs && scan.removed > 0) scan.details.push(`Rows Removed by Filter: ${scan.removed}`);
  const times = runs ? [`Planning Time: ${PLANNING_MS} ms`, `Execution Time: ${(ms + FETCH_MS).toFixed(3)} ms`] : [];
  const details = scan.details.map((detail) => `${' '.repeat(aggregates ? 8 : 2)}${detail}`);
  return {
    tag: 'EXPLAIN',
    columns: [{ name: 'QUERY PLAN', type: 'text' }],
    rows: [...lines, ...details, ...times].map((text) => [text]),
  };
}
