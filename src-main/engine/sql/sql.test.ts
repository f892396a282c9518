import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { LimitError, NotSimulated } from '../errors.ts';
import { JOB_WORK } from '../limits.ts';
import { countedTable, NO_EDITS, overlay, readCounted } from './counted.ts';
import { writeCounted } from './counted-writes.ts';
import { execute } from './execute.ts';
import { SqlError } from './model.ts';
import { parseSql } from './parse.ts';
import { render } from './values.ts';

const NOW = Date.UTC(2024, 2, 12, 14);

function open(rows = 400_000) {
  const table = countedTable(
    't',
    [
      { name: 'id', type: 'bigint', key: true },
      { name: 'kind', type: 'text', default: "'new'", fill: { oneOf: ['a', 'b'] } },
      { name: 'total', type: 'numeric(10,2)', fill: { between: [1, 100] } },
    ],
    rows,
    NOW,
  );
  const commit = ({ edits }) => {
    table.edits = overlay(table.edits, edits);
  };
  const database = {
    now: NOW,
    work: 0,
    spend(work) {
      database.work += work;
      if (database.work > JOB_WORK) throw new LimitError('too much work');
    },
    table: ({ name }) => (name === 't' ? readCounted(table) : undefined),
    writableTable: ({ name }) => (name === 't' ? writeCounted(table, NO_EDITS, database, commit) : undefined),
  };
  const run = (text) => {
    database.work = 0;
    const { columns, rows: found, count } = execute(parseSql(text, database.spend), database);
    return columns ? found.map((row) => columns.map((type, at) => render(row[at], type)).join('|')).join(' ') : count;
  };
  return { run, database };
}

it.each([
  ["select 7/2, 7.0*2, 5-1, -1.50, 'a'||1, null = 1, null is distinct from 1", '3|14.0|4|-1.50|a1||t'],
  ["select now() - interval '90 min', now() - '2024-03-11 12:00'", '2024-03-12 12:30:00+00|1 day 02:00:00'],
  ["select 'Abc' ilike 'a_%', 2 in (1, null), 2 = any('{1,2}'), case when 1 > 2 then 'x' else 'y' end", 't||t|y'],
  [
    'select n % 2, count(*), sum(n) from generate_series(1, 5) n group by 1 having count(*) > 1 order by 2',
    '0|2|6 1|3|9',
  ],
  ['select a.id, b.id from t a left join t b on b.id = a.id - 1 where a.id < 3', '1| 2|1'],
  ['select id from t where id < 9 and exists (select 1 from t u where u.id = t.id - 7)', '8'],
  ['with k as (select distinct kind from t where id < 50) select * from k order by kind desc', 'b a'],
  ["select interval '5' minute", '00:05:00'],
  ['select 2 union select 2 union all select 1 order by 1', '1 2'],
  ["select round(2.675, 2), coalesce(null, 3), extract(epoch from interval '1 min')", '2.68|3|60.000000'],
])('answers %s', (text, expected) => {
  expect(open().run(text)).toBe(expected);
});

it.each([
  ['select nope from t', 'column "nope" does not exist'],
  ['select kind, count(*) from t', 'column "t.kind" must appear in the GROUP BY clause'],
  ['select * from t where kind = 1', 'operator does not exist: text = integer'],
  ['insert into t (id) values (1)', 'duplicate key value'],
  ['select row_number() over () from t', 'a window function is not simulated'],
])('refuses %s', (text, message) => {
  expect(() => open().run(text)).toThrow(message);
});

it('counts, looks up and reads the end of a huge table without a scan', () => {
  const { run } = open(1e9);
  expect(run('select count(*), max(id) from t')).toBe('1000000000|1000000000');
  expect(run('select id from t order by id desc limit 2')).toBe('1000000000 999999999');
  expect(run('select id from t where id = 77')).toBe('77');
  expect(() => run('select sum(total) from t')).toThrow(LimitError);
});

it('keeps writes on top of the generated rows', () => {
  const { run } = open();
  expect(run('delete from t where id between 2 and 399999')).toBe(399_998);
  expect(run('insert into t (total) values (1.005) returning *')).toBe('400001|new|1.01');
  expect(run('update t set id = 5 where id = 400000')).toBe(1);
  expect(run('select id from t order by id desc')).toBe('400001 5 1');
  expect(run('select count(*) from t')).toBe('3');
});

it('answers or refuses any expression, and never crashes', async () => {
  const leaf = fc.constantFrom(...`id kind total 0 -1 2.5 null true now() '' 'x' '{1}' '1s'::interval *`.split(' '));
  const names = 'sum min count avg round left substr date_trunc to_char to_timestamp coalesce array_agg any age concat';
  const { expr } = fc.letrec((tie) => ({
    expr: fc.oneof(
      { maxDepth: 3 },
      leaf,
      fc
        .tuple(tie('expr'), fc.constantFrom(...'+ - * / % = < || and like ~ in'.split(' ')), tie('expr'))
        .map((parts) => `(${parts.join(' ')})`),
      fc
        .tuple(fc.constantFrom(...names.split(' ')), fc.array(tie('expr'), { maxLength: 3 }))
        .map(([name, args]) => `${name}(${args})`),
      fc.tuple(tie('expr'), fc.constantFrom('int', 'date', 'text', 'bool', 'int[]')).map((parts) => parts.join('::')),
      tie('expr').map((inner) => `(select ${inner})`),
    ),
  }));
  const forms = [
    'select @ from t order by @',
    'select @ from t group by @',
    'update t set total = @ where @',
    'select @ limit @',
  ];
  await fc.assert(
    fc.property(fc.constantFrom(...forms), expr, expr, (form, a, b) => {
      try {
        open(3).run(form.replace('@', a).replace('@', b));
      } catch (error) {
        if (![SqlError, NotSimulated, LimitError].some((kind) => error instanceof kind)) throw error;
      }
    }),
    { seed: 15, numRuns: 600 },
  );
});

const HUGE = '9'.repeat(400);

it.each([
  'insert into t (id) values (9007199254740993)',
  `insert into t (id) values (${HUGE})`,
  `insert into t (id) values ('-${HUGE}')`,
  `update t set id = id * ${HUGE} where id = 1`,
  `update t set id = ${HUGE} - ${HUGE} where id = 1`,
])('refuses a key that it cannot hold exactly: %#', (text) => {
  expect(() => open().run(text)).toThrow('beyond 2^53');
});
