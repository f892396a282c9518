import { expect, it } from 'vitest';
import { databaseOf } from '../../../services/shop/database.ts';
import { keyboard } from '../../../testing/keyboard.ts';
import { fleetNamed, sandbox } from '../../../testing/sandbox.ts';

const DB = 'sqlite3 /data/app.db';
const shop = () => sandbox(1, fleetNamed('shop'));

it.each([
  ['', "select 1 == 1, 4.0 / 2, 'Ab' like 'a%', ifnull(null, 'x')", '1|2.0|1|x\n'],
  ['-header', 'select count(*), max(id) as top from sessions', 'count(*)|top\n9417|9417\n'],
  ['-csv', "select 'a b', null, 3", '"a b",,3\n'],
  ['-column -header', "select 1 as id, 'abc' as s", 'id  s  \n--  ---\n1   abc\n'],
  ['-json', 'select id, null as gone from jobs limit 2', '[{"id":1,"gone":null},\n{"id":2,"gone":null}]\n'],
  ['-line', 'select 1 as id', '   id = 1\n'],
  ['', '.tables', 'audit_log  jobs       payments   sessions \n'],
  ['', "select name from sqlite_master where name like 'P%'", 'payments\n'],
  ['', "select datetime('2024-03-01 00:00:10', '-1 minute')", '2024-02-29 23:59:10\n'],
  ['', 'pragma busy_timeout = 50; pragma journal_mode; pragma integrity_check', '50\ndelete\nok\n'],
])('prints %s %s', (flags, sql, stdout) => {
  expect(shop().sh(`${DB} ${flags} "${sql}"`)).toMatchObject({ stdout, stderr: '', status: 0 });
});

it.each([
  ['select * from nope', 'Error: in prepare, no such table: nope', 1],
  ['selec 1', 'near "selec": syntax error', 1],
  ['commit', 'cannot commit - no transaction is active', 1],
  ["insert into jobs (id, type, status) values (1, 'a', 'b')", 'UNIQUE constraint failed: jobs.id (19)', 19],
  ['drop table jobs', 'DROP is refused', 23],
  ['with x as (select 1) delete from jobs', 'DELETE is refused', 23],
  ['vacuum', 'VACUUM is not simulated', 2],
  ['select 1 / 0', 'is not simulated', 2],
  ['select now()', 'now() is not simulated', 2],
  ['pragma journal_mode = wal', 'is not simulated', 2],
  ['.dump', '.dump is not simulated', 2],
])('refuses %s', (sql, message, status) => {
  expect(shop().sh(`${DB} "${sql}"`)).toMatchObject({ stdout: '', stderr: expect.stringContaining(message), status });
});

it('counts the rows that the services add, and its own once they are committed', () => {
  const { sh, host } = shop();
  const insert = "insert into payments (customer_id, amount_cents, method) values (1, 2, 'cash')";
  sh(`${DB} "begin; ${insert}"; ${DB} "${insert}"; sleep 20`);
  expect(sh(`${DB} -readonly "${insert}"`).status).toBe(8);
  expect(sh(`${DB} "select count(*) from payments where id > 184000 and method = 'cash'"`).stdout).toBe('1\n');
  expect(sh(`${DB} 'select count(*) from payments'`).stdout).toBe(`${databaseOf(host).rows.payments}\n`);
  expect(databaseOf(host).rows.payments).toBeGreaterThan(184_310);
});

it('counts overwritten rows as lost', () => {
  const { sh, world } = shop();
  sh(`${DB} 'update payments set amount_cents = 0 where id <= 3'`);
  expect(world.tally.lostRows).toBe(3);
});

it('takes the lock that the services take, until it ends', () => {
  const { sh } = shop();
  const { stdout, stderr } = sh(`sleep 6; { echo 'begin immediate;'; sleep 20; } | ${DB} &
    sleep 1; curl -s localhost:8001/payments; echo
    ${DB} 'select count(*) from sessions' 'begin exclusive'; echo $?
    ${DB} '.timeout 30000' 'begin exclusive; commit'; echo $?`);
  expect(stdout).toMatch(/database is locked.*\n+9417\n5\n0\n$/);
  expect(stderr).toBe('Error: stepping, database is locked (5)\n');
});

it('goes on after an error in a script', () => {
  expect(shop().sh(`printf 'select\\n1;\\nselect x;\\n.mode csv\\nselect 2, 3' | ${DB}`)).toMatchObject({
    stdout: '1\n2,3\n',
    stderr: 'Parse error near line 3: no such column: x\n',
    status: 1,
  });
});

it('prompts until a statement is whole', () => {
  const { terminal, type } = keyboard({ fleet: fleetNamed('shop') });
  type(DB);
  type('select 41');
  expect(terminal.prompt?.text).toBe('   ...> ');
  expect(type('+ 1;')).toContain('42\n');
  type('.quit');
  expect(terminal.prompt?.program).toBe('bash');
});
